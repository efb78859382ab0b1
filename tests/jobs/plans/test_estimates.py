from types import SimpleNamespace

import pytest

from kindof.engine.models.vectors.word_vectors import VectorSettings, vector_seconds
from kindof.jobs.plans.estimates import estimate


def test_what_is_built_takes_no_time(built, corpus, quick):
    work = estimate(built.library, corpus.id, [], built.library.resolve("golds", "kinds"), quick)
    assert (work.seconds, work.built) == (0, ["LM-Measure", "ClogP", "SDSN"])


def test_shared_work_counts_once_and_estimating_changes_nothing(workspace, corpus):
    before = workspace.library.fingerprint()
    work = estimate(workspace.library, corpus.id, ["clogp", "sdsn"], None, {})
    assert list(work.pieces) == ["word vectors", "ClogP", "SDSN", "evaluation"]
    assert work.pieces["evaluation"] == pytest.approx(2 * 27 * 0.02)
    assert workspace.library.fingerprint() == before


def test_a_model_that_another_method_has_built_is_not_counted(built, corpus, quick):
    values = {name: value for name, value in quick.items() if name.startswith("vector")}
    assert list(estimate(built.library, corpus.id, ["sdsn"], None, values).pieces) == ["SDSN", "evaluation"]


def test_word2vec_is_estimated_near_its_measured_time():
    assert vector_seconds(SimpleNamespace(size=16_300_000), VectorSettings()) == {
        "word vectors": pytest.approx(243, rel=0.05)
    }


def test_each_run_of_a_search_is_counted(built, corpus):
    pieces = estimate(built.library, corpus.id, ["clogp"], None, {"vector_dim": "100,300"}).pieces
    assert pieces["word vectors (vector_dim=300)"] > pieces["word vectors (vector_dim=100)"]
