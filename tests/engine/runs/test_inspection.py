import numpy as np
import pytest

from kindof.engine.methods import lm_measure
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run


def test_contributions_average_to_the_score(runs):
    run = runs["lm-measure"]
    row = run.candidates.rows["animal"]
    positions, contributions, total = run.scorer.contributions("cat", row)
    assert len(positions) == total == run.corpus.count(["cat"])[0]
    assert contributions.mean() == pytest.approx(run.score("cat").raw[row], abs=0.01)  # bf16 rounds each context


def test_evidence_marks_the_blank_in_the_original_sentence_and_says_when_it_is_sampled(
    built, runs, samples, monkeypatch
):
    monkeypatch.setattr(lm_measure, "_MAX_BLANKS_READ", 20)
    run = Run(built.library.store, runs["lm-measure"].artifact, runs["lm-measure"].corpus)
    ranking = Ranking(run, "nasa", Filters())
    found = inspection.evidence(ranking, inspection.standing(ranking, "Paris", np.zeros(1)))
    assert "a random 20 of" in found.summary
    most, least = found.quotes.values()
    assert most[0][0] > least[0][0]
    lines = (samples / "corpus.txt").read_text().splitlines()
    assert all(q.marked == "NASA" and q.before + q.marked + q.after in lines for _, q in most + least)


def test_a_standing_is_the_candidates_place_in_the_list(runs):
    ranking = Ranking(runs["clogp"], "cat", Filters())
    third = ranking.top(0.2, 3)[-1]
    found = inspection.standing(ranking, third.spelling.upper(), np.array([0, 0.2]))
    assert (found.ranks[1], found.raw + found.adjustments[1]) == (3, pytest.approx(third.score))


@pytest.mark.parametrize(
    ("candidate", "reason"),
    [("ripens", "noun filter"), ("in", "stop word filter"), ("cats", "term itself"), ("unicorn", "not among")],
)
def test_a_candidate_that_is_not_listed_says_why(runs, candidate, reason):
    found = inspection.standing(Ranking(runs["clogp"], "cat", Filters()), candidate, np.zeros(1))
    assert reason in found.absent_because
    assert found.ranks[0] == 0


def test_the_kinds_of_a_candidate_are_the_terms_that_rank_it_highest(runs):
    found = inspection.kinds(runs["lm-measure"], "tools", Filters(), 0, 8)
    assert {kind.term for kind in found[:5]} <= {
        "hammer",
        "wrench",
        "chisel",
        "drill",
        "shovel",
        "spade",
        "axe",
        "rake",
    }
    assert [kind.rank for kind in found] == sorted(kind.rank for kind in found)
    for kind in found:
        assert Ranking(runs["lm-measure"], kind.term, Filters()).top(0, kind.rank)[-1].candidate == "tool"
