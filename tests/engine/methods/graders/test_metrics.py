import math
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.engine.methods.graders.metrics import average_precision, best_threshold, figures, spearman

SCORES = np.array([9, 7, 7, 4, 2, math.nan])
TRUTH = np.array([True, False, True, True, False, True])
PAIRS = st.lists(st.tuples(st.integers(-3, 3) | st.just(math.nan), st.sampled_from([0.0, 2.5, 10.0])), min_size=1)
quickly = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def literal_ranks(values):
    """From 1 for the lowest; ties share their mean rank."""
    ranks = []
    for value in values:
        below = sum(other < value for other in values)
        tied = sum(other == value for other in values)
        ranks.append(float(below + (tied + 1) / 2))
    return ranks


@quickly
@given(PAIRS)
def test_spearman_is_the_correlation_of_the_ranks_with_ties_and_unscored_pairs(pairs):
    scores, gold = np.array(pairs).T
    lowest = np.nan_to_num(scores, nan=-99)
    expected = math.nan
    if np.ptp(lowest) and np.ptp(gold):
        expected = statistics.correlation(literal_ranks(lowest), literal_ranks(gold))
    assert spearman(scores, gold) == pytest.approx(expected, nan_ok=True)


@quickly
@given(PAIRS, st.integers(-3, 3))
def test_yes_no_figures_and_the_best_threshold_follow_their_definitions(pairs, threshold):
    scores, gold = np.array(pairs).T
    trues = [score for score, grade in pairs if grade > 0]

    def at(level):
        """Precision, recall and F1 when a score from this level up says yes."""
        said = sum(score >= level for score, _ in pairs)
        hits = sum(score >= level for score in trues)
        return hits / max(said, 1), hits / max(len(trues), 1), 2 * hits / max(said + len(trues), 1)

    precisions = [len(trues) / len(pairs) if math.isnan(score) else at(score)[0] for score in trues]
    expected = [*at(threshold), sum(precisions) / max(len(trues), 1)]
    assert list(figures(scores, gold, False, threshold).values()) == pytest.approx(expected)
    best = max(scores[~np.isnan(scores)], key=lambda level: (at(level)[2], level), default=math.nan)
    assert best_threshold(scores, gold > 0) == pytest.approx(best, nan_ok=True)


@quickly
@given(PAIRS, st.booleans())
def test_figures_are_bounded_and_depend_on_neither_the_order_of_pairs_nor_the_scale_of_scores(pairs, graded):
    scores, gold = np.array(pairs).T
    by_metric = figures(scores, gold, graded, 0)
    assert figures(np.exp(scores[::-1]), gold[::-1], graded, 1) == pytest.approx(by_metric, nan_ok=True)
    assert not any(figure > 1 or figure < (-1 if graded else 0) for figure in by_metric.values())


def test_a_pair_without_a_score_ranks_last():
    assert spearman(np.array([-5, math.nan, 3]), np.array([4.0, 1, 9])) == pytest.approx(1)


@pytest.mark.filterwarnings("error")
def test_constant_scores_have_no_correlation():
    assert math.isnan(spearman(np.ones(3), np.arange(3.0)))
    assert math.isnan(spearman(np.full(3, math.nan), np.arange(3.0)))


def test_precision_recall_and_f1_count_a_score_at_the_threshold_as_yes():
    by_metric = figures(SCORES, 10.0 * TRUTH, False, 7)  # three yeses, two of them right, of four true pairs
    assert [by_metric[name] for name in ("precision", "recall", "F1")] == pytest.approx([2 / 3, 2 / 4, 4 / 7])


def test_average_precision_takes_tied_pairs_together():
    assert average_precision(SCORES, TRUTH) == pytest.approx((1 / 1 + 2 / 3 + 3 / 4 + 4 / 6) / 4)


def test_the_best_threshold_is_a_score_that_some_pair_has():
    assert best_threshold(SCORES, TRUTH) == 4  # F1 is 2/5, 4/7, 6/8 and 6/9; 8/10 would need the unscored pair
    assert math.isnan(best_threshold(np.full(6, math.nan), TRUTH))
