"""What pages, commands and Python make of a run that gives probabilities, and is slow."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from kindof.app.api import Filters, Workspace
from kindof.app.cli import printing
from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus import evidence
from kindof.engine.methods.consensus.method import ConsensusScorer
from kindof.engine.runs import inspection
from kindof.engine.runs.ranking import Ranking

# None is in the gold set, whose answers the build has stored.
LONG_LIST = [f"{age} {kind}" for age in ("old", "new") for kind in ("dog", "cat", "horse", "hammer", "bus", "wagon")]
LONG_LIST += ["wolf", "camel", "xyzzyq"]


@pytest.fixture
def run(all_runs):
    return all_runs["consensus"]


def with_probabilities(run, term, filters=Filters(), **probabilities):  # noqa: B008
    rows = [run.candidates.rows[name] for name in probabilities]
    raw = run.candidates.dense(rows, np.array(list(probabilities.values())))
    return Ranking(run, term, filters, replace(run.score("bus"), raw=raw))


def test_only_a_likely_and_informative_answer_that_passes_the_filters_is_confident(run, all_runs):
    assert with_probabilities(run, "red apple", apple=0.9, fruit=0.5).is_confident is True
    assert with_probabilities(run, "red apple", apple=0.9, fruit=0.49).is_confident is False
    assert with_probabilities(run, "plum", Filters(allowed=frozenset(["tool"])), fruit=0.9).is_confident is False
    assert Ranking(all_runs["clogp"], "plum", Filters()).is_confident is None


def test_thin_evidence_is_said_only_of_lists_that_rest_on_occurrences(all_runs):
    thin = {name: Ranking(all_runs[name], "zebra", Filters()).thin for name in ("in-context", "consensus", "cloze")}
    assert thin == {"in-context": True, "consensus": False, "cloze": False}


def test_its_own_slopes_hold_for_pairs_and_for_a_candidate_that_is_filtered_out(run):
    slope = run.score("bus").slopes[run.candidates.rows["vehicle"]]
    pairs = [("bus", "vehicle")]
    assert inspection.alpha_slopes(run, pairs, inspection.scored_pairs(run, pairs)) == pytest.approx([slope])

    removed = inspection.standing(Ranking(run, "bus", Filters(min_count=10**6)), "vehicle", np.array([0.0, 1.0]))
    assert removed.absent_because
    assert removed.adjustments == pytest.approx([0, slope])


def test_a_vote_is_a_place_among_a_voters_first_twenty():
    far = {f"word {place}": 1.0 for place in range(20)} | {"tool": 0.5}
    ballots = {"a": Ballot({"fruit": 2, "tool": 1}), "b": Ballot(far), "c": Ballot({"tool": 1})}
    assert list(evidence.voter_ranks("tool", ballots).items()) == [("c", 1), ("a", 2)]


def test_a_query_gives_the_voters_and_only_on_request_the_sentence(everything, capsys):
    assert "sentence" not in everything.query("bus", "farm", "consensus")
    frame = everything.query(["bus", "xyzzyq"], "farm", "consensus", alpha=0, sentences=True)
    (vehicle,) = frame[frame["candidate"] == "vehicle"].itertuples()
    assert "Patterns" in vehicle.voters
    assert vehicle.sentence in ("A bus is a vehicle.", "Vehicles such as trucks, buses and vans wait.")
    assert vehicle.source.startswith("corpus.txt")
    assert vehicle.score == vehicle.raw_score
    assert not frame.iloc[-1]["confident"]

    printing.candidates(frame[frame["candidate"] == "vehicle"].assign(confident=False))
    printed = capsys.readouterr().out
    assert "Consensus: No confident answer." in printed
    assert vehicle.sentence in printed


def test_a_long_list_is_stored_and_never_scored_again(everything, tmp_path, monkeypatch):
    folder = shutil.copytree(everything.path, tmp_path / "copy")
    first = Workspace(folder, progress=False).query(LONG_LIST, "farm", "consensus", alpha=0.5)

    monkeypatch.delattr(ConsensusScorer, "_score")
    again = Workspace(folder, progress=False).query(LONG_LIST, "farm", "consensus", alpha=0.5)
    pd.testing.assert_frame_equal(again, first)


def test_a_gold_sets_terms_are_not_scored_again_after_its_evaluation(everything, monkeypatch):
    monkeypatch.delattr(ConsensusScorer, "_score")
    frame = Workspace(everything.path, progress=False).query(["dog", "bus"], "farm", "consensus")
    assert set(frame.dropna(subset="candidate")["term"]) == {"dog", "bus"}


def test_mere_voters_answer_only_when_they_are_named(everything, monkeypatch):
    monkeypatch.setattr(everything.library, "mere_voters", lambda corpus_id: {"patterns"})
    chooser = everything.chooser()
    listed = [run.spec.maker for run in chooser.named_runs("farm", (), None)]
    assert listed[0] == "consensus"
    assert "patterns" not in listed
    assert chooser.named_runs("farm", "patterns", None)
