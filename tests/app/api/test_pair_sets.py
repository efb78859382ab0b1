"""Pair sets through the Python API and the commands. Jobs run in this process, unless a test is about the queue."""

import json
import pkgutil
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from kindof.app.api import Filters, KindofError, Workspace
from kindof.app.cli.main import cli
from kindof.engine.datasets.lexicon_grades import allowed_beside, ensure_lexicon, load_lexicon
from kindof.engine.progress import silent
from kindof.engine.runs.inspection import scored_pairs
from kindof.engine.workspace import removal
from kindof.jobs.plans import grading

KINDS = {
    "animal": "dog cat horse sheep rabbit tiger wolf camel",
    "tool": "hammer wrench chisel drill shovel spade axe rake",
    "fruit": "apple pear plum cherry mango peach lemon melon",
}
PLACES = {"train": slice(4), "validation": slice(4, 6), "test": slice(6, 8)}
SDSN = {
    "vector_dim": 16,
    "vector_sample": 0,
    "vector_epochs": 5,
    "mapping_dim": 32,
    "dropout": 0.1,
    "batch": 8,
    "epochs": 25,
    "patience": 25,
}


def table_of_pairs(places, yes, no):
    """The kinds at these places, each with every hypernym and with "barn", which is always false."""
    rows = []
    for hypernym, kinds in KINDS.items():
        for kind in kinds.split()[places]:
            for candidate in (*KINDS, "barn"):
                label_and_relation = f"{yes}\thyp" if candidate == hypernym else f"{no}\tnone"
                rows.append(f"{kind}\t{candidate}\t{label_and_relation}")
    return "\n".join(rows)


def add(workspace, folder, name, yes, no, flip_test_labels=False):
    files = {split: folder / f"{name}-{split}.tsv" for split in PLACES}
    for split, file in files.items():
        labels = (no, yes) if flip_test_labels and split == "test" else (yes, no)
        file.write_text(table_of_pairs(PLACES[split], *labels))
    return workspace.pairs.add(name, **files)


def opened(path, report=silent):
    """A workspace whose jobs on pair sets run in this process, and tell `report` of their progress."""

    def carry_out(plan):
        for job in plan.jobs:
            for stage in job.stages:
                pkgutil.resolve_name(stage.action)(workspace.path, report, **stage.arguments)

    workspace = Workspace(path, progress=False)
    workspace.pairs._carry_out = carry_out
    return workspace


@pytest.fixture(scope="module")
def trained(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    workspace = opened(shutil.copytree(built.path, folder / "workspace"))
    add(workspace, folder, "graded", 9, 1.5)
    add(workspace, folder, "labelled", True, False)
    workspace.pairs.train("graded", corpus="farm", seeds=2, settings=SDSN | {"sparse_features": True})
    return workspace


@pytest.fixture
def copy(trained, tmp_path):
    return opened(shutil.copytree(trained.path, tmp_path / "copy"))


def test_sdsn_learns_to_grade_unseen_words(trained):
    (row,) = trained.pairs.evaluate("graded").itertuples()
    assert (row.system, row.seeds, row.coverage, row.pairs, row.learnt_from) == ("sdsn", 2, 100, 24, "corpus, labels")
    assert row.spearman > 0.6  # ties allow 0.75


def test_scoring_gives_what_was_evaluated_and_leaves_unknown_words_unscored(trained):
    graded = trained.pairs.get("graded")
    (result,) = trained.pairs.results(graded, "test")
    frame = trained.pairs.score([*graded.splits["test"].pairs, ("Unicorn", "animal")], "graded")
    np.testing.assert_allclose(frame["score"], [*result.scores.mean(axis=0), np.nan], atol=0.02)
    assert (frame["spread"][:-1] > 0).all()


def test_the_test_labels_change_no_score(copy, tmp_path):
    add(copy, tmp_path, "flipped", 9, 1.5, flip_test_labels=True)
    copy.pairs.train("flipped", corpus="farm", seeds=1, settings=SDSN | {"sparse_features": True})
    first = copy.pairs.results(copy.pairs.get("graded"), "test")[0]
    second = copy.pairs.results(copy.pairs.get("flipped"), "test")[0]
    np.testing.assert_array_equal(first.scores[0], second.scores[0])
    errors = np.abs(second.predicted - second.split.gold)
    assert errors[second.worst_misses(3)].tolist() == sorted(errors, reverse=True)[:3]


def test_an_interrupted_training_keeps_its_finished_seeds(copy):
    def stop_at_second_seed(progress):
        if progress.phase.startswith("Seed 2"):
            raise KeyboardInterrupt

    arguments = {"corpus": "farm", "seeds": 2, "settings": SDSN | {"epochs": 1, "gating": False}}
    with pytest.raises(KeyboardInterrupt):
        opened(copy.path, stop_at_second_seed).pairs.train("graded", **arguments)
    assert copy.pairs.evaluate("graded").set_index("system")["seeds"].to_dict() == {"sdsn": 2, "sdsn 2": 1}
    phases = []
    row = opened(copy.path, lambda progress: phases.append(progress.phase)).pairs.train("graded", **arguments)
    assert {phase[:6] for phase in phases} == {"Seed 2"}
    assert row[["system", "seeds"]].values.tolist() == [["sdsn 2", 2]]


def test_the_lexicon_withholds_the_set_s_pairs_in_either_order_and_on_request_their_words(copy, tmp_path):
    for split, row in {"train": "axe,tool", "validation": "people,group", "test": "animals,dog"}.items():
        (tmp_path / f"{split}.csv").write_text(f"{row},9\n{row}box,0")
    copy.pairs.add("few", **{split: tmp_path / f"{split}.csv" for split in PLACES})
    lexicon = ensure_lexicon(copy.library.store, 1000, silent)
    pairs, gold = load_lexicon(lexicon)
    labels = dict(zip(pairs, gold, strict=True))
    assert (labels["dog", "animal"], labels["animal", "dog"], labels["man", "woman"]) == (10, 0, 0)

    def allowed(withhold_words):
        kept, _ = load_lexicon(lexicon, allowed_beside(copy.pairs.get("few"), withhold_words))
        return set(kept)

    by_pair = allowed(withhold_words=False)
    by_word = allowed(withhold_words=True)
    assert set(labels) - by_pair == {("dog", "animal"), ("animal", "dog"), ("people", "group"), ("group", "people")}
    assert by_word == {pair for pair in labels if not {"dog", "animal", "people", "group"} & set(pair)}


def test_sdsn_on_an_encoder_s_vectors_and_the_lexicon_needs_no_corpus(copy, tiny_model):
    settings = {"vector_encoder": tiny_model, "lexicon": True, "lexicon_words": 1000, "lexicon_epochs": 1, "epochs": 1}
    row = copy.pairs.train("graded", name="as", seeds=1, settings=settings | {"mapping_dim": 8}).iloc[0]
    assert row["learnt_from"] == "pretrained model, lexicon, labels"
    assert copy.pairs.score([("motor van", "vehicle")], "graded", "as")["score"].between(0, 10).all()


def test_the_encoder_fits_its_training_pairs_and_is_loaded_as_it_was_trained(copy, tiny_model):
    settings = {"model": tiny_model, "layers": 1, "rate": 0.003, "epochs": 100, "batch": 16}
    copy.pairs.train("labelled", "encoder", seeds=1, settings=settings)
    train = copy.pairs.get("labelled").splits["train"]
    scores = copy.pairs.score(train.pairs, "labelled")["score"]
    assert scores[train.gold > 0].mean() > scores[train.gold == 0].mean() + 0.5


def test_runs_are_judged_at_their_alpha_and_the_validation_split_s_threshold(copy):
    frame = copy.pairs.evaluate("labelled", corpus="farm").set_index("system")
    assert list(frame.index) == ["lm-measure", "clogp", "sdsn", "candidate only"]
    assert frame.loc["sdsn", "terms_with_labels_seen"] > 0 == frame.loc["clogp", "terms_with_labels_seen"]
    validation = copy.pairs.get("labelled").splits["validation"]
    listed = copy.query(
        sorted({term for term, _ in validation.pairs}),
        "farm",
        "clogp",
        top=1000,
        filters=Filters(merge_inflections=False),
    )
    scores = listed.set_index(["term", "candidate"])["score"][validation.pairs].to_numpy()

    def f1(threshold):
        says_yes = scores >= threshold
        hits = (validation.gold[says_yes] > 0).sum()
        return 2 * hits / (says_yes.sum() + 6)  # six of the validation pairs are true

    best = max(scores, key=f1)
    assert frame.loc["clogp", "threshold"] == pytest.approx(best, abs=1e-4)


def test_a_pair_s_score_is_the_one_in_the_term_s_list(all_runs):
    for name, run in all_runs.items():
        raw = run.score("yellow bus").raw
        best = np.nanargmax(raw)
        (scored,) = scored_pairs(run, [("yellow bus", run.candidates.candidate[best])])
        assert scored.raw == pytest.approx(raw[best], abs=0.05), name


def test_a_plan_holds_only_the_jobs_that_are_left_to_do(copy):
    settings = SDSN | {"sparse_features": True}
    name, finished = copy.pairs.plan_training("graded", corpus="farm", seeds=2, settings=settings)
    _, unfinished = copy.pairs.plan_training("graded", corpus="farm", seeds=3, settings=settings)
    assert (name, finished.jobs) == ("sdsn", [])
    assert [job.title for job in unfinished.jobs] == ["sdsn on graded"]

    copy.pairs.evaluate("graded", corpus="farm", methods="clogp")
    plan = copy.pairs.plan_evaluation(copy.pairs.get("graded"), copy.library.runs())
    assert {job.title for job in plan.jobs} == {"LM-Measure on graded", "SDSN on graded"}


def test_the_candidate_only_baseline_follows_the_majority_of_training_labels(copy, tmp_path):
    (tmp_path / "train.csv").write_text("a,city,yes\nb,city,yes\nc,city,no\nd,song,yes\ne,song,no\nf,peru,no")
    (tmp_path / "test.csv").write_text("g,city,yes\nh,city,no\ni,song,yes\nj,film,yes")
    copy.pairs.add("names", train=tmp_path / "train.csv", validation=tmp_path / "test.csv", test=tmp_path / "test.csv")
    row = copy.pairs.evaluate("names").iloc[0]
    assert row[["precision", "recall", "F1", "coverage"]].tolist() == pytest.approx([1 / 2, 1 / 3, 2 / 5, 75])


def test_a_variant_is_listed_once_and_goes_with_its_seeds_or_its_pair_set(copy):
    library = copy.library
    graded = copy.pairs.get("graded")
    copy.pairs.evaluate("graded", corpus="farm", methods="clogp")
    ((first, size),) = [row for row in removal.disk_use(library) if row[0].spec.kind == "graders"]
    assert size > removal.folder_size(library.store.root / "graders")  # with its vectors and spaces
    assert len(removal.plan_removal(library, first.id, {}).graders) == 2
    removal.remove(library, graded.id, {})
    assert (list(library.names("pairs")), library.catalog.entries("variants")) == (["labelled"], {})
    assert not library.store.all("graders")
    assert not [scores for scores in library.store.all("evaluations") if scores.spec.maker == "pairs"]
    assert len(library.runs()) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "reads a corpus"),
        ({"system": "svm"}, "no system called"),
        ({"corpus": "farm", "settings": {"layers": 2}}, "no setting 'layers'"),
        ({"system": "encoder", "settings": {"template": "{term} {0}"}}, "template needs"),
        ({"corpus": "farm", "seeds": 0}, "at least one seed"),
    ],
)
def test_a_wrong_request_is_refused_before_any_job(trained, monkeypatch, arguments, message):
    monkeypatch.delattr(grading, "make_graders")
    with pytest.raises(KindofError, match=message):
        trained.pairs.train("graded", **arguments)


def test_the_commands_add_train_through_the_queue_evaluate_and_score(copy, trained):
    def run(*arguments):
        result = CliRunner().invoke(cli, ["pairs", *map(str, arguments), "--workspace", str(copy.path)])
        assert result.exit_code == 0, result.exception
        return result.stdout

    files = {split: trained.path.parent / f"labelled-{split}.tsv" for split in PLACES}
    added = run("add", "again", *(f"--{split}={file}" for split, file in files.items()))
    assert "48 train, 24 validation and 24 test pairs, labelled yes or no" in added
    run("train", "again", "--corpus=farm", "--seeds=1", *(f"--set={name}={value}" for name, value in SDSN.items()))
    assert "candidate only" in run("evaluate", "again")
    rows = json.loads(run("score", "again", files["test"], "--format=json"))
    assert [(row["term"], row["candidate"], row["score"] > 5) for row in rows[:2]] == [
        ("wolf", "animal", True),
        ("wolf", "tool", False),
    ]
