"""Metrics of scores for a pair set. A pair without a score (NaN) ranks below all others, and counts as a no.

scipy.stats takes half a second to load, so it is imported on first use.
"""

import math
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints

GRADED_METRICS = ("spearman",)
YES_NO_METRICS = ("precision", "recall", "F1", "AP")


class _Cuts(NamedTuple):
    """What saying yes from each distinct score up would give, for the highest score first."""

    thresholds: Floats  # the last is -inf if any pair has no score
    yeses: Ints
    hits: Ints  # the yeses that are right


def figures(scores: Floats, gold: Floats, graded: bool, threshold: float) -> dict[str, float]:
    """Each of GRADED_METRICS or of YES_NO_METRICS. For the latter, a score from `threshold` up says yes."""
    if graded:
        return {"spearman": spearman(scores, gold)}

    truth = gold > 0
    says_yes = scores >= threshold
    trues = int(truth.sum())
    yeses = int(says_yes.sum())
    hits = int((says_yes & truth).sum())
    return {
        "precision": _ratio(hits, yeses),
        "recall": _ratio(hits, trues),
        "F1": _ratio(2 * hits, yeses + trues),
        "AP": average_precision(scores, truth),
    }


def ranks(scores: Floats) -> Floats:
    """Each score's rank, from 1 for the lowest. Ties share their mean rank."""
    from scipy import stats

    return np.asarray(stats.rankdata(_unscored_lowest(scores)), np.float64)


def spearman(scores: Floats, gold: Floats) -> float:
    """The correlation of the ranks; NaN if either side is constant."""
    from scipy import stats

    scores = _unscored_lowest(scores)  # one NaN would make scipy's result NaN
    if _is_constant(scores) or _is_constant(gold):
        return math.nan  # as scipy gives, but without its warning
    return float(stats.spearmanr(scores, gold).statistic)


def average_precision(scores: Floats, truth: Bools) -> float:
    """`Σ (R_n - R_n-1) P_n` over the thresholds, so that tied pairs enter together."""
    cuts = _cuts(scores, truth)
    new_hits = np.diff(cuts.hits, prepend=0)
    precision_sum = float((new_hits * cuts.hits / cuts.yeses).sum())
    return _ratio(precision_sum, int(truth.sum()))


def best_threshold(scores: Floats, truth: Bools) -> float:
    """The score from which saying yes gives the best F1, and the highest of equally good ones. NaN without scores."""
    cuts = _cuts(scores, truth)
    is_score = np.isfinite(cuts.thresholds)
    if not is_score.any():
        return math.nan
    f1 = 2 * cuts.hits / (cuts.yeses + truth.sum())
    return float(cuts.thresholds[is_score][f1[is_score].argmax()])


def _cuts(scores: Floats, truth: Bools) -> _Cuts:
    negated, groups = np.unique(-_unscored_lowest(scores), return_inverse=True)
    pairs_at_score = np.bincount(groups)
    trues_at_score = np.bincount(groups[truth], minlength=len(negated))
    return _Cuts(-negated, np.cumsum(pairs_at_score), np.cumsum(trues_at_score))


def _unscored_lowest(scores: Floats) -> Floats:
    return np.where(np.isnan(scores), -np.inf, scores)


def _is_constant(values: Floats) -> bool:
    return len(np.unique(values)) < 2


def _ratio(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
