"""Precision by the corpus frequency of the hypernym: Fig. 2 of the LM-Measure paper.

A hypernym's precision is the mean, over the terms that have it, of the list's precision down to its rank.
A bin's is the mean over its hypernyms.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.evaluation.results import Evaluation, Scope

BINS = 8


@dataclass(frozen=True)
class Bins:
    """Of equal width in log count."""

    edges: Floats  # (BINS + 1,)

    @classmethod
    def spanning(cls, counts: Iterable[Ints]) -> "Bins":
        seen = np.concatenate([group[group > 0] for group in counts])
        low, high = (seen.min(), seen.max() + 1) if len(seen) else (1, 2)
        return cls(np.geomspace(low, high, BINS + 1))

    def of(self, counts: Ints) -> Ints:
        return np.searchsorted(self.edges[1:-1], counts, side="right")

    @property
    def labels(self) -> list[str]:
        starts = np.ceil(self.edges.round(6)).astype(int).tolist()
        return [f"{low:,}–{high - 1:,}" if high - 1 > low else f"{low:,}" for low, high in pairwise(starts)]


@dataclass(frozen=True)
class HypernymPrecision:
    precision: Floats  # (alphas, BINS), in percent; NaN for an empty bin
    hypernyms: Ints  # (BINS,)
    left_out: int  # hypernyms that the run never ranks


def hypernym_bins(evaluations: Iterable[Evaluation]) -> Bins:
    """They depend on the corpus and the gold set alone, so all runs share them."""
    return Bins.spanning(evaluation.hypernyms["count"] for evaluation in evaluations)


def hypernym_precision(evaluation: Evaluation, scope: Scope, bins: Bins) -> HypernymPrecision:
    pairs = evaluation.hypernyms
    chosen = evaluation.rows(scope)[pairs["term_id"]]
    names, first, group = np.unique(pairs["hypernym"][chosen], return_index=True, return_inverse=True)
    ranked = np.bincount(group, pairs["ranks"][chosen, 0] > 0) > 0
    # Where a term went unanswered, its hypernyms have a precision of zero.
    each = _group_means(np.nan_to_num(pairs["precisions"][chosen]), group, len(names))[ranked]
    bin_of = bins.of(pairs["count"][chosen][first][ranked])
    sizes = np.bincount(bin_of, minlength=BINS)
    return HypernymPrecision(100 * _group_means(each, bin_of, BINS).T, sizes, int((~ranked).sum()))


def _group_means(values: Floats, groups: Ints, size: int) -> Floats:
    sums = np.zeros((size, values.shape[1]))
    np.add.at(sums, groups, values)
    counts = np.bincount(groups, minlength=size)
    return sums / np.where(counts > 0, counts, np.nan)[:, None]
