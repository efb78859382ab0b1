"""Quality by corpus frequency: of the hypernym, as in Fig. 2 of the LM-Measure paper, or of the term.

A hypernym's precision is the mean, over the terms that have it, of the list's precision down to its rank.
A bin's figure is the mean over its hypernyms, or over its terms.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.evaluation.significance import interval

BINS = 8


@dataclass(frozen=True)
class Bins:
    """Of equal width in log count. With `unseen`, one more comes first, for a count of 0."""

    edges: Floats  # (BINS + 1,)
    unseen: bool = False

    @classmethod
    def spanning(cls, counts: Iterable[Ints], unseen: bool = False) -> "Bins":
        seen = np.concatenate([group[group > 0] for group in counts])
        low, high = (seen.min(), seen.max() + 1) if len(seen) else (1, 2)
        return cls(np.geomspace(low, high, BINS + 1).round(6), unseen)

    def of(self, counts: Ints) -> Ints:
        return np.searchsorted(self.edges[1:-1], counts, side="right") + self.unseen * (counts > 0)

    @cached_property
    def labels(self) -> list[str]:
        """A bin that no whole number falls in has none."""
        ranges = [(low, high - 1) for low, high in pairwise(np.ceil(self.edges).astype(int).tolist())]
        named = [f"{low:,}–{high:,}" if high > low else f"{low:,}" * (high == low) for low, high in ranges]
        return ["0"] * self.unseen + named


@dataclass(frozen=True)
class Binned:
    bins: Bins
    members: NDArray[Any]  # hypernyms or terms
    counts: Ints  # of each member in the corpus
    values: Floats  # (members, alphas), in percent
    left_out: int = 0  # hypernyms that the corpus or the run's candidates lack

    @cached_property
    def groups(self) -> list[Ints]:
        """The members of each bin."""
        places = self.bins.of(self.counts)
        return [np.flatnonzero(places == place) for place in range(len(self.bins.labels))]

    @cached_property
    def means(self) -> Floats:
        """(alphas, bins); NaN for an empty bin."""
        return np.column_stack([self.values[group].sum(axis=0) / (len(group) or np.nan) for group in self.groups])

    @cached_property
    def intervals(self) -> Floats:
        """(2, alphas, bins)."""
        return np.stack([interval(self.values[group]) for group in self.groups], axis=-1)


def by_hypernym(evaluations: list[Evaluation], scope: Scope) -> list[Binned]:
    """The bins depend on the corpus and the gold set alone, so runs share them whichever are shown."""
    bins = Bins.spanning(evaluation.hypernyms["count"] for evaluation in evaluations)
    return [_hypernym_precision(evaluation, scope, bins) for evaluation in evaluations]


def by_term(evaluations: list[Evaluation], scope: Scope, metric: str) -> list[Binned]:
    bins = Bins.spanning((evaluation.terms["count"] for evaluation in evaluations), unseen=True)
    return [
        Binned(
            bins, one.terms["term"][one.rows(scope)], one.terms["count"][one.rows(scope)], one.per_term(scope, metric)
        )
        for one in evaluations
    ]


def _hypernym_precision(evaluation: Evaluation, scope: Scope, bins: Bins) -> Binned:
    pairs = evaluation.hypernyms
    chosen = evaluation.rows(scope)[pairs["term_id"]]
    names, first, group = np.unique(pairs["hypernym"][chosen], return_index=True, return_inverse=True)
    ranked = (pairs["is_candidate"] & (pairs["count"] > 0))[chosen][first]
    sums = np.zeros((len(names), len(evaluation.alphas)))
    np.add.at(sums, group, np.nan_to_num(pairs["precisions"][chosen]))  # zero where it was not listed
    precisions = 100 * sums / np.bincount(group)[:, None]
    return Binned(bins, names[ranked], pairs["count"][chosen][first][ranked], precisions[ranked], int((~ranked).sum()))
