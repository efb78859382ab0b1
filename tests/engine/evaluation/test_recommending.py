import numpy as np
import pytest

from kindof.engine.evaluation.leads import Lead, share_interval
from kindof.engine.evaluation.recommending import Outcomes, choose_step, later_credit, recommend

MARKS = {"1": 1, "0": 0, "?": np.nan}
ALPHAS = np.array([0, 0.1, 0.2, 0.3])


def first_answers(*steps):
    """A string for each step of α, with a mark for each term."""
    return np.array([[MARKS[mark] for mark in step] for step in steps], float).T


def run(marks, **fields):
    return Outcomes(first_answers(marks), np.zeros(1), None, **fields)


def right(count, of=30):
    return "1" * count + "0" * (of - count)


def test_intervals_are_clopper_and_pearsons():
    assert share_interval(21, 30) == pytest.approx((50.60, 85.27), abs=0.01)
    assert share_interval(0, 30) == pytest.approx((0, 100 * (1 - 0.025 ** (1 / 30))))
    assert share_interval(30, 30) == pytest.approx((100 * 0.025 ** (1 / 30), 100))


@pytest.mark.parametrize(("wins", "verdict"), [(5, "open"), (6, "real")])
def test_a_lead_is_real_from_six_terms_to_none(wins, verdict):
    """Either of two equal runs wins five in a row 1 time in 16, and six in a row 1 time in 32."""
    found = recommend({"weak": run(right(15)), "strong": run(right(15 + wins))})
    assert (found.best.run_id, found.rival.run_id, found.verdict) == ("strong", "weak", verdict)


def test_a_lead_is_real_only_if_it_is_over_every_run():
    scattered = "1" * 9 + "0" * 16 + "1" * 5  # 11 terms to 5
    found = recommend({"best": run(right(20)), "second": run(right(14)), "third": run(scattered)})
    assert (found.verdict, found.rival.run_id) == ("open", "third")


def test_a_smaller_lead_takes_more_terms_to_settle():
    assert Lead(7, 1, 22).terms_to_settle() < Lead(7, 3, 20).terms_to_settle()
    assert Lead(50, 50, 100).terms_to_settle() is None


def test_equal_runs_are_close_only_on_many_terms_and_the_earlier_is_preferred():
    few = recommend({"a": run(right(20)), "b": run(right(20))})
    many = recommend({"b": run(right(70, of=100)), "a": run(right(70, of=100))})
    assert (few.best.run_id, few.verdict) == ("a", "open")
    assert (many.best.run_id, many.verdict) == ("b", "close")


def test_the_figure_of_the_luckiest_of_many_coins_is_a_half():
    counted = []
    expected = []
    for tosses in np.random.default_rng(0).integers(2, size=(60, 10, 30)):
        found = recommend({str(number): run("".join(map(str, coin))) for number, coin in enumerate(tosses)})
        counted.append(100 * found.best.right / 30)
        expected.append(found.expected)
    assert np.mean(counted) > 62
    assert np.mean(expected) == pytest.approx(50, abs=4)


def test_later_answers_choose_between_runs_on_few_terms_but_not_on_many():
    def winner(terms):
        deep = run(right(terms * 14 // 30, of=terms), later=np.full((terms, 1), 0.25))
        return recommend({"shallow": run(right(terms // 2, of=terms)), "deep": deep}).best.run_id

    assert (winner(30), winner(600)) == ("deep", "shallow")


def test_a_second_answer_earns_a_quarter_and_a_third_an_eighth():
    ranks = np.array([[2, 1], [3, 4], [0, 3]])
    assert later_credit(ranks, np.array([0, 0, 2]), 3).tolist() == [[0.375, 0], [0, 0], [0, 0.125]]


def test_alpha_leaves_its_default_only_on_evidence_and_no_further_than_needed():
    assert choose_step(first_answers(right(10), right(10), right(14), right(14)), ALPHAS, 0.1) == 1
    assert choose_step(first_answers(right(10), right(10), right(20), right(20)), ALPHAS, 0.1) == 2


def test_alpha_does_not_move_because_the_default_is_unjudged():
    assert choose_step(first_answers(right(0), "?" * 30, right(20), right(20)), ALPHAS, 0.1) == 1


def test_a_run_neither_wins_nor_silently_loses_by_unjudged_answers():
    found = recommend({"new": run("1" * 10 + "?" * 20), "old": run(right(20))})
    assert (found.best.run_id, found.verdict, found.rival.unjudged) == ("old", "unjudged", 20)


def test_unjudged_answers_that_cannot_matter_leave_a_lead_real():
    assert recommend({"new": run("?" * 5 + "0" * 25), "old": run(right(20))}).verdict == "real"


def test_the_interval_allows_for_unjudged_answers_either_way():
    found = recommend({"only": run("1" * 15 + "?" * 6 + "0" * 9)})
    assert (found.low, found.high) == pytest.approx((share_interval(15, 30)[0], share_interval(21, 30)[1]))


def test_a_run_does_not_win_by_the_terms_that_it_was_trained_on():
    trained = run(right(20), labels_seen=np.arange(30) < 10)
    found = recommend({"trained": trained, "honest": run("0" * 10 + right(15, of=20))})
    assert (found.best.run_id, found.terms, found.terms_left_out) == ("honest", 20, 10)


def test_no_terms_are_lost_to_a_trained_run_that_loses_anyway():
    found = recommend({"trained": run(right(12), labels_seen=np.arange(30) < 10), "honest": run(right(20))})
    assert (found.best.run_id, found.terms, found.rival.labels_seen) == ("honest", 30, 10)


def test_a_run_that_was_trained_on_most_terms_or_is_barred_is_set_aside():
    trained = run(right(30), labels_seen=np.arange(30) < 25)
    circular = run(right(30), barred_because="it is circular")
    found = recommend({"trained": trained, "circular": circular, "honest": run(right(9))})
    assert (found.best.run_id, found.verdict, found.terms) == ("honest", "only run", 30)
    assert dict(found.set_aside) == {"circular": "it is circular", "trained": "it was trained on 25 of these terms"}
