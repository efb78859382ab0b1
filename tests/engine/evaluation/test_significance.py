import numpy as np
import pytest
from scipy import stats

from kindof.engine.evaluation.significance import interval, paired_test


def test_the_interval_is_close_to_the_normal_one():
    values = np.random.default_rng(1).normal(20, 10, 400)
    assert interval(values) == pytest.approx(stats.norm.interval(0.95, values.mean(), stats.sem(values)), abs=0.15)


def test_the_paired_test_agrees_with_the_exact_sign_test():
    first = np.array([1.0] * 14 + [0] * 6 + [1] * 5)
    second = np.array([0.0] * 14 + [1] * 6 + [1] * 5)
    test = paired_test(first, second)
    assert (test.wins, test.ties, test.losses, test.difference) == (14, 5, 6, 8 / 25)
    assert test.p_value == pytest.approx(stats.binomtest(14, 20).pvalue, abs=0.015)
    assert paired_test(first, first).p_value == 1


def test_the_reachable_score_loses_only_what_the_candidates_lack(workspace, jobs_run_here):
    # Of 14 terms, one has no answer. "bus" gets P@1 right, and then one of its two hypernyms.
    expected = (12 * 100 + (100 + 14 * 50) / 15) / 14
    row = workspace.evaluate("farm", "kinds", "clogp", scorer="semeval").iloc[0]
    assert row["best_reachable_MAP"] == pytest.approx(expected)
