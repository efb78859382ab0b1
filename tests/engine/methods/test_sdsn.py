import shutil

import numpy as np
import pytest

from kindof.app.api import Workspace
from kindof.engine.datasets.gold import Gold, import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.labels import Labels
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods import find_method
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.models.pretrained.model_copies import import_folder
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.models.sdsn.network import load_networks
from kindof.engine.models.sdsn.ranker_examples import Examples, Source
from kindof.engine.models.sdsn.ranker_inputs import TruePair, gather_ranker_inputs
from kindof.engine.models.sdsn.settings import GraderSettings, RankerSettings
from kindof.engine.progress import silent
from kindof.engine.runs.filters import NO_FILTERS
from kindof.engine.runs.inspection import standing
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import ensure_run, run_spec
from kindof.engine.store import tables

SETTINGS = {"vector_dim": 16, "vector_epochs": 5, "steps": 30, "tuning_steps": 10, "folds": 2, "mapping_dim": 16}
SETTINGS |= {"vector_encoder": "", "lexicon_nouns": 1500}


def build(workspace, corpus, gold_id, settings):
    spec = run_spec(find_method("sdsn"), corpus.id, gold_id, settings)
    artifact = ensure_run(workspace.library.store, spec, corpus, silent)
    return workspace.library.run(artifact.id)


def fitted(workspace, corpus, validation, test):
    """A run built with a gold set whose splits are dicts of term -> hypernym."""
    entries = {}
    for split, pairs in {"validation": validation, "test": test}.items():
        entries[split] = [Entry(term, "concept", (hypernym,)) for term, hypernym in pairs.items()]
    gold = import_gold(workspace.library.store, entries)
    return build(workspace, corpus, gold.id, SETTINGS)


def terms_in(run, table):
    return set(tables.read(run.artifact.folder, f"FROM {table}")["term"])


def test_test_terms_and_the_words_that_stand_for_them_are_never_taught(workspace, corpus):
    run = fitted(workspace, corpus, {"dogs": "animal", "plum": "fruit"}, {"dog": "animal", "big red apple": "fruit"})
    assert terms_in(run, "labelled_terms") == {"plum"}
    assert {"cat", "pear"} <= terms_in(run, "lexicon_terms")
    assert not {"dog", "dogs", "apple", "plum"} & terms_in(run, "lexicon_terms")


def test_the_test_answers_change_no_score(workspace, corpus):
    validation = {"cat": "animal", "plum": "fruit", "van": "vehicle"}
    first = fitted(workspace, corpus, validation, {"dog": "animal"})
    second = fitted(workspace, corpus, validation, {"dog": "small tool"})
    for term in ("dog", "cat", "pear"):
        np.testing.assert_array_equal(first.score(term).raw, second.score(term).raw)


def test_a_validation_term_is_scored_without_its_own_answers(workspace, corpus):
    others = {"plum": "fruit", "van": "vehicle", "axe": "tool"}
    first = fitted(workspace, corpus, {**others, "cat": "animal"}, {"dog": "animal"})
    second = fitted(workspace, corpus, {**others, "cat": "tool"}, {"dog": "animal"})
    assert first.score("cat").held_out
    np.testing.assert_array_equal(first.score("cat").raw, second.score("cat").raw)
    assert not np.array_equal(first.score("dog").raw, second.score("dog").raw)


def test_a_phrase_that_only_a_terms_own_answers_supplied_is_not_offered_to_it(built):
    def offered(term):
        return set(built.query(term, "farm", "sdsn", top=1000)["candidate"])

    assert "domestic animal" in offered("cat")
    assert "domestic animal" not in offered("hunting dog")


def test_a_batch_of_pairs_gets_the_scores_of_each_term_s_list(runs):
    run = runs["sdsn"]
    terms = ["cat", "hunting dog", "dog", "hammer", "apple", "truck"]  # a test term, and validation terms
    pairs = [(term, candidate) for candidate in ("animal", "domestic animal", "tool") for term in terms]
    listed = [run.score(term).raw[run.candidates.rows[candidate]] for term, candidate in pairs]

    scores = run.scorer.score_pairs(pairs)
    np.testing.assert_allclose(scores, listed, atol=0.02)
    assert np.isnan(scores[pairs.index(("hunting dog", "domestic animal"))])


def test_in_a_batch_of_pairs_a_word_stands_in_for_a_new_phrase_and_unknown_words_have_no_score(runs):
    scorer = runs["sdsn"].scorer
    scores = scorer.score_pairs([("qzxv", "tool"), ("cat", "rusty tool"), ("cat", "qzxv"), ("cat", "tool")])
    assert np.isnan(scores).tolist() == [True, False, True, False]
    assert scores[1] == pytest.approx(scores[3], abs=0.02)
    assert len(scorer.score_pairs([])) == 0


def test_a_ranker_with_sparse_features_and_encoder_vectors_grades_a_pair_alike_every_way(workspace, corpus, tiny_model):
    encoder = import_folder(workspace.library.store, tiny_model)
    settings = {**SETTINGS, "sparse_features": True, "gating": False, "vector_encoder": encoder.id}
    run = build(workspace, corpus, None, settings)

    rows = run.candidates.rows
    listed = run.score("dog").raw[rows["tool"]]
    assert run.scorer.score_pairs([("dog", "tool")])[0] == pytest.approx(listed, abs=0.02)
    assert run.scorer.reverse(rows["tool"])[rows["dog"]] == pytest.approx(listed, abs=0.02)
    assert run.learnt_from == ["corpus", "pretrained model", "lexicon"]
    (network,) = load_networks(run.artifact.folder)
    assert (network.gating, network.sparse.in_features) == (False, 10)


def test_a_shortlist_has_the_best_candidates_with_their_full_grades_and_any_other_can_be_asked_about(workspace, corpus):
    whole = build(workspace, corpus, None, {**SETTINGS, "shortlist": 0}).score("dog").raw
    run = build(workspace, corpus, None, {**SETTINGS, "shortlist": 20})
    short = run.score("dog").raw
    is_listed = ~np.isnan(short)
    assert is_listed.sum() == 20 < len(whole) / 3
    assert is_listed[np.argsort(-whole)[:5]].all()
    np.testing.assert_allclose(short[is_listed], whole[is_listed], atol=0.05)

    worst = int(whole.argmin())
    found = standing(Ranking(run, "dog", NO_FILTERS), run.candidates.candidate[worst], np.zeros(1))
    assert found.raw == pytest.approx(whole[worst], abs=0.05)
    assert "shortlist" in found.absent_because


def test_a_gold_set_s_terms_are_scored_without_the_encoder_as_they_would_be_with_it(encoded, monkeypatch):
    run, _ = encoded
    (expected,) = run.scorer.score_pairs([("pit-bull terrier", "tool")])
    monkeypatch.delattr(Transformer, "embed_each")
    (scores,) = run.scorer.score_terms(["pit-bull terrier"])
    assert scores.raw[run.candidates.rows["tool"]] == pytest.approx(expected, abs=0.05)


@pytest.fixture(scope="module")
def encoded(built, corpus, tiny_model, tmp_path_factory):
    """A run on an encoder's vectors, with what it learnt from."""
    workspace = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("encoded") / "copy"), progress=False)
    store = workspace.library.store
    validation = [Entry("plum", "concept", ("stone fruit",)), Entry("red apple", "concept", ("fruit",))]
    test = [Entry(term, "concept", ("organism",)) for term in ("lorry", "wolves", "animal", "pit-bull terrier")]
    gold = import_gold(store, {"validation": validation, "test": test})
    settings = {**SETTINGS, "vector_encoder": import_folder(store, tiny_model).id}
    run = build(workspace, corpus, gold.id, settings)
    return run, gather_ranker_inputs(store, corpus, Gold(gold), RankerSettings(**settings), silent)


@pytest.mark.parametrize("term", ["red apple", "unicorn", "xyzzyq dog", "anti-aardvarks"])
def test_an_encoder_reads_the_whole_term_even_if_the_corpus_lacks_it(encoded, term):
    run, _ = encoded
    scores = run.score(term)
    assert scores.scored_as == term
    assert run.scorer.score_pairs([(term, "tool")])[0] == pytest.approx(
        scores.raw[run.candidates.rows["tool"]], abs=0.05
    )


@pytest.mark.parametrize("term", ["xyzzyq", "xyzzyq qzxv", "the xyzzyq", "xyzzyq-b", "42"])
def test_an_encoder_leaves_a_string_without_a_known_word_unanswered(encoded, term):
    run, _ = encoded
    with pytest.raises(UnanswerableError):
        run.score(term)


def test_with_an_encoder_it_learns_from_nouns_that_the_corpus_lacks(encoded, corpus):
    run, _ = encoded
    assert "citrus" in terms_in(run, "lexicon_terms") - set(corpus.ids)
    assert run.score("plum").held_out


def test_no_example_from_wordnet_true_or_false_has_a_gold_term_as_its_term(encoded):
    _, inputs = encoded
    batches = Examples(inputs, seed=0).draw([Source(inputs.lexicon_pairs, 1, 1)], steps=200)
    terms = {inputs.texts[row] for row in np.unique(batches.terms)}
    assert {"dog", "tool"} <= terms
    assert not {"plum", "lorry", "wolf", "animal", "pit bull terrier"} & terms
    assert "animal" in {inputs.texts[row] for row in batches.candidates[batches.truth]}


def test_siblings_and_hyponyms_are_among_the_false_examples(encoded):
    _, inputs = encoded
    row_of = {text: row for row, text in enumerate(inputs.texts)}
    pair = TruePair(row_of["apple"], row_of["fruit"], 1)
    batches = Examples(inputs, seed=0).draw([Source([pair], 1, 1)], steps=5)
    false_candidates = {inputs.texts[row] for row in batches.candidates[~batches.truth]}
    assert {"citrus", "eating apple"} <= false_candidates  # the corpus has neither


def test_another_spelling_of_a_gold_term_is_withheld(workspace, corpus):
    splits = {"validation": [Entry("plum", "concept", ("fruit",))], "test": [Entry("tumours", "concept", ("growth",))]}
    labels = Labels(Gold(import_gold(workspace.library.store, splits)), corpus, 0, folds=2, seed=0)
    assert labels.is_withheld_from_lexicon("tumor")
    assert not labels.is_withheld_from_lexicon("brain tumor")


def test_only_the_ranker_has_an_encoder_by_default_and_a_vector_file_takes_its_place():
    assert RankerSettings().vector_encoder == SENTENCE_ENCODER
    assert RankerSettings(vectors="glove").vector_encoder == ""
    assert GraderSettings().vector_encoder == ""
    with pytest.raises(KindofError, match="one source"):
        RankerSettings(vectors="glove", vector_encoder="another")
