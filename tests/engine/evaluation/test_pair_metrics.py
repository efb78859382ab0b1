import math

import numpy as np
import pytest
from scipy import stats

from kindof.engine.evaluation.pair_metrics import average_precision, best_threshold, figures, spearman

SCORES = np.array([9, 7, 7, 4, 2, math.nan])
TRUTH = np.array([True, False, True, True, False, True])


def test_spearman_matches_scipy_with_ties():
    scores, gold = np.random.default_rng(0).integers(0, 6, (2, 50)).astype(float)
    assert spearman(scores, gold) == pytest.approx(stats.spearmanr(scores, gold).statistic)


def test_a_pair_without_a_score_ranks_last():
    assert spearman(np.array([-5, math.nan, 3]), np.array([4.0, 1, 9])) == pytest.approx(1)


def test_constant_scores_have_no_correlation():
    assert math.isnan(spearman(np.ones(3), np.arange(3.0)))


def test_precision_recall_and_f1_count_a_score_at_the_threshold_as_yes():
    found = figures(SCORES, 10.0 * TRUTH, False, 7)  # three yeses, two of them right, of four true pairs
    assert [found[name] for name in ("precision", "recall", "F1")] == pytest.approx([2 / 3, 2 / 4, 4 / 7])


def test_average_precision_takes_tied_pairs_together():
    assert average_precision(SCORES, TRUTH) == pytest.approx((1 / 1 + 2 / 3 + 3 / 4 + 4 / 6) / 4)


def test_the_best_threshold_is_a_score_that_some_pair_has():
    assert best_threshold(SCORES, TRUTH) == 4  # F1 is 2/5, 4/7, 6/8 and 6/9; 8/10 would need the unscored pair
    assert math.isnan(best_threshold(np.full(6, math.nan), TRUTH))
