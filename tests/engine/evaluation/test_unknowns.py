import numpy as np

from kindof.engine.evaluation.tuning import Tuning, tune_on_all
from kindof.engine.evaluation.unknowns import Unknowns


def test_unknown_candidates_are_passed_over_but_only_at_the_top():
    unknowns = Unknowns(np.array([[1, 0, 1, 0, 0], [0, 0, 0, 0, 1]], bool))
    ranks = np.array([[2, 1], [4, 4], [1000, 1000], [0, 0]])
    assert unknowns.condensed(ranks).tolist() == [[1, 1], [2, 4], [998, 999], [0, 0]]
    assert unknowns.judged_shares().tolist() == [[0, 60], [100, 80]]


def test_a_term_gains_nothing_from_an_alpha_that_only_its_own_vote_carried():
    first = np.zeros((12, 2))
    first[:7, 1] = 1  # seven gains are just enough to leave the default
    tuning, held_out_steps = tune_on_all(first, np.array([0, 0.5]), default=0)
    assert tuning == Tuning(0.5, "tuned")
    assert held_out_steps == [0] * 7 + [1] * 5
