"""Head words, WordNet, Cloze, and the methods that build on them."""

import shutil

import numpy as np
import pytest
import torch

from kindof.app.api import Filters, KindofError, Workspace
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.combined.transfer import Transfer
from kindof.engine.methods.masked import cloze, prompting
from kindof.engine.models.pretrained import model_copies
from kindof.engine.progress import silent
from kindof.engine.runs.ranking import Ranking
from kindof.engine.store.store import Store


def listed(run, term, filters=Filters(), top=15):  # noqa: B008
    return {row.candidate: row.score for row in Ranking(run, term, filters).top(0, top)}


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("old hammer", ["hammer"]),
        ("hammers of the workshop", ["hammer"]),
        ("truck type 2", ["truck"]),
        ("big motor vehicle", ["vehicle", "motor vehicle"]),
        ("motor road vehicle", ["vehicle", "motor vehicle"]),
        ("sledgehammer", ["hammer"]),
    ],
)
def test_head_words(all_runs, term, expected):
    assert list(listed(all_runs["head-words"], term)) == expected


def test_wordnet_gives_the_nearest_first_and_is_circular_on_its_own_links(everything, all_runs):
    names = list(listed(all_runs["wordnet"], "beagle", top=100))
    assert names[0] == "hound"
    assert names.index("dog") < names.index("animal")
    assert "entity" not in names
    assert "beagle" in listed(all_runs["wordnet"], "sleepy beagle")
    rows = everything.evaluate("farm", "listed", ["wordnet", "blend", "blend-wordnet", "learned"])
    assert list(rows["circular"]) == [True, False, True, True]
    assert "lexicon" not in rows["learnt_from"][1]


def test_cloze_scores_are_mean_log_probabilities_and_phrases_follow_the_chain_rule(all_runs, tiny_model, monkeypatch):
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(tiny_model), AutoModelForMaskedLM.from_pretrained(tiny_model)

    def chance(prompt, *words):
        ids = tokenizer(prompt.format(term="wild zebra", mask="[MASK]", head="vehicle"), return_tensors="pt")[
            "input_ids"
        ]
        with torch.no_grad():
            shares = model(ids).logits[ids == tokenizer.mask_token_id].softmax(-1)[0]
        return float(shares[tokenizer.convert_tokens_to_ids(words)].sum())

    monkeypatch.setattr(prompting, "_HEADS_WITH_MODIFIERS", 1000)
    scores = listed(all_runs["cloze"], "wild zebra", top=1000)
    vehicle = np.mean([np.log(chance(prompt, "vehicle", "vehicles")) for prompt in cloze._PROMPTS])
    assert scores["vehicle"] == pytest.approx(vehicle, abs=0.1)  # bf16 rounds
    assert scores["motor vehicle"] == pytest.approx(vehicle + np.log(chance(cloze._MODIFIER_PROMPT, "motor")), abs=0.2)
    assert listed(all_runs["cloze"], "[MASK] " + "cat " * 60)


def test_without_the_hub_the_message_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(KindofError, match="give a folder"):
        model_copies.ensure(Store(tmp_path), "nobody/no-model", silent)
    assert Store(tmp_path).all("models") == []


def test_a_models_folder_leaves_no_path_in_the_workspace(everything, tiny_model):
    assert not any(str(tiny_model) in record.read_text() for record in everything.path.rglob("record.json"))


def test_a_blend_is_the_weighted_sum_of_votes_and_weights_can_be_changed(everything, all_runs):
    run, allowed = all_runs["blend-corpus"], everything.gold_filters("listed")
    documented = {"lm-measure": (0.2, 3), "clogp": (0.05, 3), "head-words": (1.0, 0), "patterns": (0.8, 3)}
    expected = {}
    for name in run.method.needs:
        weight, half = documented[name]
        alpha = all_runs[name].method.alpha
        for row in Ranking(all_runs[name], "yellow bus", allowed).top(alpha.default if alpha else 0, 100):
            expected[row.candidate] = expected.get(row.candidate, 0) + weight * (
                half / (half + row.rank - 1) if half else row.score
            )
    assert listed(run, "yellow bus") == pytest.approx(expected)
    only_heads = Filters(weights=tuple((name, 2.0 * (name == "head-words")) for name in run.method.needs))
    assert listed(run, "yellow bus", only_heads) == {"bus": 2}
    with pytest.raises(UnanswerableError):
        listed(run, "qzxv")


def test_leaving_a_term_out_in_closed_form_equals_training_without_it():
    random = np.random.default_rng(0)
    vectors = random.normal(size=(8, 5))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    terms, labels = list("abcdefgh"), [["x", "y"], ["x"], ["y", "z"], ["z"], ["x", "z"], ["y"], ["x", "y"], ["z"]]
    hints = {"x": 0.5, "a": 0.3, "b": 0.2}
    without = Transfer(terms[1:], vectors[1:], labels[1:]).features(vectors[0], hints)
    np.testing.assert_allclose(Transfer(terms, vectors, labels).features(vectors[0], hints, 0), without, atol=1e-5)


def test_test_answers_change_no_ranking_and_a_validation_terms_own_answers_do_not_reach_it(
    everything, all_runs, build_here, samples, tmp_path
):
    workspace = Workspace(shutil.copytree(everything.path, tmp_path / "copy"), progress=False)

    def rebuilt(name, validation, test, *blends):
        (tmp_path / "validation.tsv").write_text(validation)
        (tmp_path / "test.tsv").write_text(test)
        files = {"validation": tmp_path / "validation.tsv", "test": tmp_path / "test.tsv"}
        workspace.add_gold(name, **files, candidates=samples / "candidates.txt")
        return build_here(workspace, [*blends, "learned"], name)

    validation, test = ((samples / f"{split}.tsv").read_text() for split in ("validation", "test"))
    all_barns = "".join(f"{line.split(chr(9))[0]}\tbarn\n" for line in test.splitlines())
    other_test = rebuilt("other test", validation, all_barns, "blend", "blend-corpus", "blend-wordnet")
    for name, run in all_runs.items():
        term = "yellow bus" if name == "definitions" else "red apple"  # the text defines no apple
        assert listed(other_test[name], term) == listed(run, term)
    assert other_test["learned"].id != all_runs["learned"].id

    changed = rebuilt("other validation", validation.replace("horse\tanimal", "horse\tbarn"), test)["learned"]
    assert listed(changed, "horse") == listed(all_runs["learned"], "horse")
    assert listed(changed, "cat") != listed(all_runs["learned"], "cat")


def test_learned_needs_a_gold_set(workspace):
    with pytest.raises(KindofError, match="--gold"):
        workspace.build("farm", "learned")
