import numpy as np
import pytest
import torch

from kindof.engine.datasets.gold import Gold, import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.methods import find_method
from kindof.engine.models.pretrained.model_copies import import_folder
from kindof.engine.models.sdsn.network import SDSN, load_networks
from kindof.engine.progress import silent
from kindof.engine.runs.run import Run, ensure_run, run_spec
from kindof.engine.store import tables

SETTINGS = {"vector_dim": 16, "vector_epochs": 5, "steps": 30, "tuning_steps": 10, "folds": 2, "mapping_dim": 16}


def fitted(workspace, corpus, validation, test):
    splits = {"validation": validation, "test": test}
    entries = {split: [Entry(term, "concept", (h,)) for term, h in pairs.items()] for split, pairs in splits.items()}
    store = workspace.library.store
    gold = Gold(import_gold(store, entries))
    spec = run_spec(find_method("sdsn"), corpus.id, gold.id, SETTINGS)
    return Run(store, ensure_run(store, spec, corpus, silent), corpus)


def terms_in(run, table):
    return set(tables.read(run.artifact.folder, f"FROM {table}")["term"])


def test_the_grade_follows_the_published_equations():
    torch.manual_seed(0)
    network = SDSN(4, 6, 3).eval()
    p = {name: value.numpy() for name, value in network.state_dict().items()}
    x1, x2 = np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)

    def layer(name, x):
        return p[f"{name}.weight"] @ x + p[f"{name}.bias"]

    def sigmoid(x):
        return 1 / (1 + np.exp(-x))

    g1, g2 = sigmoid(layer("term_gate", x1)), sigmoid(layer("candidate_gate", x2))
    m1, m2 = np.tanh(layer("term_mapping", x1 * g2)), np.tanh(layer("candidate_mapping", x2 * g1))
    y = 10 * sigmoid(p["slope"] * layer("output", np.tanh(layer("hidden", m1 * m2))))
    assert network.grade(x1 / 2, x2[None] / 2) == pytest.approx(y, abs=1e-5)  # it scales inputs by √4


def test_test_terms_and_the_words_that_stand_for_them_are_never_taught(workspace, corpus):
    run = fitted(workspace, corpus, {"dogs": "animal", "plum": "fruit"}, {"dog": "animal", "big red apple": "fruit"})
    assert terms_in(run, "labelled_terms") == {"plum"}
    assert {"cat", "pear"} <= terms_in(run, "lexicon_terms")
    assert not {"dog", "dogs", "apple", "plum"} & terms_in(run, "lexicon_terms")


def test_the_test_answers_change_no_score(workspace, corpus):
    validation = {"cat": "animal", "plum": "fruit", "van": "vehicle"}
    first, second = (fitted(workspace, corpus, validation, {"dog": answer}) for answer in ("animal", "small tool"))
    for term in ("dog", "cat", "pear"):
        np.testing.assert_array_equal(first.score(term).raw, second.score(term).raw)


def test_a_validation_term_is_scored_without_its_own_answers(workspace, corpus):
    others = {"plum": "fruit", "van": "vehicle", "axe": "tool"}
    first, second = (fitted(workspace, corpus, others | {"cat": h}, {"dog": "animal"}) for h in ("animal", "tool"))
    assert first.score("cat").held_out
    np.testing.assert_array_equal(first.score("cat").raw, second.score("cat").raw)
    assert not np.array_equal(first.score("dog").raw, second.score("dog").raw)


def test_a_phrase_that_only_a_terms_own_answers_supplied_is_not_offered_to_it(built):
    def offered(term):
        return set(built.query(term, "farm", "sdsn", top=1000)["candidate"])

    assert "domestic animal" in offered("cat")
    assert "domestic animal" not in offered("hunting dog")


def test_a_ranker_with_sparse_features_and_encoder_vectors_grades_a_pair_alike_every_way(workspace, corpus, tiny_model):
    store = workspace.library.store
    chosen = {"sparse_features": True, "gating": False, "vector_encoder": import_folder(store, tiny_model).id}
    spec = run_spec(find_method("sdsn"), corpus.id, None, SETTINGS | chosen)
    run = Run(store, ensure_run(store, spec, corpus, silent), corpus)
    rows = run.candidates.rows
    listed = run.score("dog").raw[rows["tool"]]
    assert run.scorer.score_pair("dog", "tool") == pytest.approx(listed, abs=0.02)
    assert run.scorer.reverse(rows["tool"])[rows["dog"]] == pytest.approx(listed, abs=0.02)
    assert run.learnt_from == ["corpus", "pretrained model", "lexicon"]
    (network,) = load_networks(run.artifact.folder)
    assert (network.gating, network.sparse.in_features) == (False, 10)
