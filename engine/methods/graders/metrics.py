"""Metrics of scores for pairs. A pair without a score (NaN) ranks below all others, and counts as a no."""

import math

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints

GRADED_METRICS = ("spearman",)
YES_NO_METRICS = ("precision", "recall", "F1", "AP")


def figures(scores: Floats, gold: Floats, graded: bool, threshold: float) -> dict[str, float]:
    if graded:
        return {"spearman": spearman(scores, gold)}
    truth, said = gold > 0, scores >= threshold
    hits, yeses, trues = (int(flags.sum()) for flags in (said & truth, said, truth))
    values = (_ratio(hits, yeses), _ratio(hits, trues), _ratio(2 * hits, yeses + trues))
    return dict(zip(YES_NO_METRICS, (*values, average_precision(scores, truth)), strict=True))


def ranks(scores: Floats) -> Floats:
    """From 1 for the lowest. Ties share their mean rank."""
    _, groups, sizes = np.unique(_filled(scores), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - (sizes - 1) / 2)[groups])


def spearman(scores: Floats, gold: Floats) -> float:
    """The correlation of the ranks; NaN if either side is constant."""
    first, second = (ranks(values) - (len(values) + 1) / 2 for values in (scores, gold))
    spread = math.sqrt((first @ first) * (second @ second))
    return float(first @ second / spread) if spread else math.nan


def average_precision(scores: Floats, truth: Bools) -> float:
    """`Σ (R_n - R_n-1) P_n` over the thresholds, so that tied pairs enter together."""
    _, said, hits = _cuts(scores, truth)
    return _ratio(float((np.diff(hits, prepend=0) * hits / said).sum()), int(truth.sum()))


def best_threshold(scores: Floats, truth: Bools) -> float:
    """The score from which saying yes gives the best F1; the highest of equally good ones."""
    levels, said, hits = _cuts(scores, truth)
    f1 = np.where(np.isfinite(levels), 2 * hits / (said + truth.sum()), -1)
    return float(levels[f1.argmax()]) if f1.max() >= 0 else math.nan


def _cuts(scores: Floats, truth: Bools) -> tuple[Floats, Ints, Ints]:
    """Each distinct score, highest first, with the number of pairs and of true pairs that reach it."""
    levels, groups = np.unique(-_filled(scores), return_inverse=True)
    return -levels, np.cumsum(np.bincount(groups)), np.cumsum(np.bincount(groups[truth], minlength=len(levels)))


def _filled(scores: Floats) -> Floats:
    return np.where(np.isnan(scores), -np.inf, scores)


def _ratio(part: float, whole: int) -> float:
    return part / whole if whole else 0.0
