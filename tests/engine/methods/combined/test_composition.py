"""Runs that build on runs: to any depth, with the voters that they recorded, a batch at a time."""

from dataclasses import replace

import numpy as np
import pytest

from kindof.app.api import Filters, Workspace
from kindof.engine.methods import METHODS
from kindof.engine.methods.combined import votes
from kindof.engine.runs import inspection
from kindof.engine.runs.ranking import rank_terms
from kindof.jobs.plans import builds
from kindof.jobs.plans.plan import Plan


@pytest.fixture
def nested(monkeypatch):
    """The blend "outer" has ClogP and the blend "inner", which has head words and WordNet."""
    for name, needs in {"inner": ("head-words", "wordnet"), "outer": ("inner", "clogp")}.items():
        monkeypatch.setitem(METHODS, name, replace(METHODS["blend"], name=name, title=name, needs=needs))


def test_votes_are_scores_on_a_scale_and_otherwise_fall_with_the_rank():
    top = {"tool": 8.0, "device": 5.0, "thing": 2.0}
    assert votes.cast("sdsn", votes.Ballot(top, highest=10)) == {"tool": 0.8, "device": 0.5, "thing": 0.2}
    assert votes.cast("clogp", votes.Ballot(top)) == {"tool": 1, "device": 3 / 4, "thing": 3 / 5}


def test_fused_votes_are_a_weighted_sum_in_which_no_vote_counts_as_zero():
    candidates, aligned = votes.align({"a": {"tool": 1, "device": 0.5}, "b": {"thing": 1, "tool": 0.25}})
    assert candidates == ["tool", "device", "thing"]
    assert votes.fuse(aligned, {"a": 2, "b": 4}).tolist() == [3, 1, 4]


def test_needs_are_built_to_any_depth_even_by_the_last_job_alone(nested, jobs_run_here, workspace, corpus):
    plan = builds.build(workspace.library, corpus.id, ["outer"], None, {})
    assert [job.title for job in plan.jobs] == [
        f"{title} on farm" for title in ("Head words", "WordNet", "inner", "outer")
    ]
    workspace.carry_out(Plan([], plan.jobs[-1:]))

    assert "hammer" in list(workspace.query("old hammer", "farm", "outer", top=3)["candidate"])
    assert workspace.runs().set_index("method")["learnt_from"]["outer"] == "corpus, lexicon"


def test_a_nested_run_built_without_a_gold_set_is_evaluated_by_twins_at_every_depth(
    nested, jobs_run_here, samples, tmp_path
):
    workspace = Workspace(tmp_path, progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build("farm", "outer", settings={"vector_dim": 8})
    workspace.add_gold("kinds", validation=samples / "validation.tsv", test=samples / "test.tsv", from_wordnet=True)

    row = workspace.evaluate("farm", "kinds", "outer").iloc[0]
    assert row["circular"]  # WordNet votes two levels down
    store = workspace.library.store
    outer = store.get("runs", row["run"]).spec
    inner = store.get("runs", outer.inputs["inner"]).spec
    head_words = store.get("runs", inner.inputs["head-words"]).spec
    assert all("gold" in spec.inputs for spec in (outer, inner, head_words))


@pytest.mark.parametrize("name", ["blend", "learned"])
@pytest.mark.parametrize("needs", [("sdsn", "patterns", "clogp", "lm-measure", "head-words", "cloze"), ("clogp",)])
def test_a_stored_run_keeps_its_voters_when_its_method_gets_others(everything, name, needs, monkeypatch):
    before = everything.query(["old hammer", "cat"], "farm", name)
    assert before["rank"].notna().all()
    monkeypatch.setitem(METHODS, name, replace(METHODS[name], needs=needs))
    assert Workspace(everything.path).query(["old hammer", "cat"], "farm", name).equals(before)


def test_a_voter_gets_the_terms_and_pairs_as_one_batch(everything, all_runs, monkeypatch):
    library = Workspace(everything.path).library
    blend = library.run(all_runs["blend"].id)
    cloze = library.run(blend.artifact.spec.inputs["cloze"]).scorer
    batches = []
    score_terms = cloze.score_terms
    monkeypatch.setattr(cloze, "score_terms", lambda terms: batches.append(list(terms)) or score_terms(terms))

    list(rank_terms(blend, ["Old hammers", "wild zebra"], Filters()))
    pairs = [("red bus", "bus"), ("fat cat", "cat"), ("red bus", "qzxv")]
    scores = np.array([scored.raw for scored in inspection.scored_pairs(blend, pairs)])
    assert batches == [["old hammer", "wild zebra"], ["red bus", "fat cat"]]
    assert (scores[:2] >= 1).all()  # a head's vote is 1, with the weight 1
    assert np.isnan(scores[2])
