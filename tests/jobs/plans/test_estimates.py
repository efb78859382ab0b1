from types import SimpleNamespace

import pytest

from kindof.engine.methods import PAPER_METHODS
from kindof.engine.models.vectors.word_vectors import VectorSettings, vector_seconds
from kindof.jobs.plans.estimates import estimate


def test_what_is_built_takes_no_time(built, corpus, quick):
    work = estimate(built.library, corpus.id, PAPER_METHODS, built.library.resolve("golds", "kinds"), quick)
    assert (work.seconds, work.built) == (0, ["LM-Measure", "ClogP", "SDSN"])


def test_shared_work_counts_once_and_estimating_changes_nothing(workspace, corpus):
    before = workspace.library.fingerprint()
    work = estimate(workspace.library, corpus.id, ["clogp", "sdsn"], None, {})
    assert list(work.pieces) == ["word vectors", "ClogP", "SDSN", "evaluation"]
    one_run = estimate(workspace.library, corpus.id, ["clogp"], None, {})
    assert work.pieces["evaluation"] == pytest.approx(2 * one_run.pieces["evaluation"])
    assert workspace.library.fingerprint() == before


def test_a_model_that_another_method_has_built_is_not_counted(built, corpus, quick):
    values = {name: value for name, value in quick.items() if name.startswith("vector") and name != "vector_encoder"}
    assert list(estimate(built.library, corpus.id, ["sdsn"], None, values).pieces) == ["SDSN", "evaluation"]


@pytest.mark.parametrize(("words", "epochs", "times_as_long"), [(30e6, 5, 3), (10e6, 10, 2)])
def test_word2vec_is_estimated_in_proportion_to_the_text_and_the_passes_over_it(words, epochs, times_as_long):
    def seconds(words, epochs):
        return vector_seconds(SimpleNamespace(size=words), VectorSettings(vector_epochs=epochs))["word vectors"]

    assert seconds(words, epochs) / seconds(10e6, 5) == pytest.approx(times_as_long, rel=0.05)


def test_each_run_of_a_search_is_counted(built, corpus):
    pieces = estimate(built.library, corpus.id, ["clogp"], None, {"vector_dim": "100,300"}).pieces
    assert pieces["word vectors (vector_dim=300)"] > pieces["word vectors (vector_dim=100)"]
