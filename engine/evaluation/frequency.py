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
_EDGE_DECIMALS = 6  # edges are rounded, so that one that should be 8 is not 8.000000001


@dataclass(frozen=True)
class Bins:
    """Ranges of corpus counts, of equal width in log count. Each includes its lower edge and not its upper one."""

    edges: Floats  # (BINS + 1,)
    unseen: bool = False  # one more bin comes first, for a count of 0

    @classmethod
    def spanning(cls, counts: Iterable[Ints], unseen: bool = False) -> "Bins":
        """Bins from the lowest count above 0 to the highest, over several arrays of counts."""
        all_counts = np.concatenate(list(counts))
        seen = all_counts[all_counts > 0]
        if len(seen) == 0:
            seen = np.array([1])
        edges = np.geomspace(seen.min(), seen.max() + 1, BINS + 1)
        return cls(edges.round(_EDGE_DECIMALS), unseen)

    def of(self, counts: Ints) -> Ints:
        """The index of each count's bin."""
        indexes = np.searchsorted(self.edges[1:-1], counts, side="right")
        if self.unseen:
            indexes[counts > 0] += 1
        return indexes

    @cached_property
    def labels(self) -> list[str]:
        """The counts in each bin, such as "8–15". Empty for a bin that no whole number falls in."""
        labels = ["0"] if self.unseen else []
        whole_edges = np.ceil(self.edges).astype(int).tolist()
        for lowest, next_lowest in pairwise(whole_edges):
            highest = next_lowest - 1
            if highest > lowest:
                labels.append(f"{lowest:,}–{highest:,}")
            elif highest == lowest:
                labels.append(f"{lowest:,}")
            else:
                labels.append("")
        return labels


@dataclass(frozen=True)
class Binned:
    """One run's figure for each hypernym or term, grouped by how often the corpus has it."""

    bins: Bins
    members: NDArray[Any]  # hypernyms or terms
    counts: Ints  # of each member in the corpus
    values: Floats  # (members, alphas), in percent
    left_out: int = 0  # hypernyms that the corpus or the run's candidates lack

    @cached_property
    def groups(self) -> list[Ints]:
        """For each bin, the indexes of its members."""
        bin_of_member = self.bins.of(self.counts)
        return [np.flatnonzero(bin_of_member == index) for index in range(len(self.bins.labels))]

    @cached_property
    def means(self) -> Floats:
        """The mean of each bin's members, as (alphas, bins). NaN for an empty bin."""
        alpha_count = self.values.shape[1]
        means = np.full((alpha_count, len(self.groups)), np.nan)
        for index, group in enumerate(self.groups):
            if len(group):
                means[:, index] = self.values[group].mean(axis=0)
        return means

    @cached_property
    def intervals(self) -> Floats:
        """The low and high ends of each mean's 95% interval, as (2, alphas, bins)."""
        return np.stack([interval(self.values[group]) for group in self.groups], axis=-1)


def by_hypernym(evaluations: list[Evaluation], scope: Scope) -> list[Binned]:
    """Each run's precision, binned by the hypernym's count.

    The bins depend on the corpus and the gold set alone, so they stay the same whichever runs are shown.
    """
    bins = Bins.spanning(evaluation.hypernyms["count"] for evaluation in evaluations)
    return [_binned_hypernyms(evaluation, scope, bins) for evaluation in evaluations]


def by_term(evaluations: list[Evaluation], scope: Scope, metric: str) -> list[Binned]:
    """Each run's metric, binned by the term's count."""
    bins = Bins.spanning((evaluation.terms["count"] for evaluation in evaluations), unseen=True)
    return [_binned_terms(evaluation, scope, metric, bins) for evaluation in evaluations]


def _binned_terms(evaluation: Evaluation, scope: Scope, metric: str, bins: Bins) -> Binned:
    in_scope = evaluation.rows(scope)
    terms = evaluation.terms["term"][in_scope]
    counts = evaluation.terms["count"][in_scope]
    return Binned(bins, terms, counts, evaluation.per_term(scope, metric))


def _binned_hypernyms(evaluation: Evaluation, scope: Scope, bins: Bins) -> Binned:
    # The table has a row for each pair of a term and a gold hypernym, so a hypernym may be in many rows.
    in_scope = evaluation.rows(scope)[evaluation.hypernyms["term_id"]]
    pairs = {name: column[in_scope] for name, column in evaluation.hypernyms.items()}
    hypernyms, first_pair, hypernym_of_pair = np.unique(pairs["hypernym"], return_index=True, return_inverse=True)

    pair_precisions = np.nan_to_num(pairs["precisions"])  # zero where the run did not list the hypernym
    pair_precisions = evaluation.held_out(pair_precisions, pairs["term_id"], scope)
    sums = np.zeros((len(hypernyms), len(evaluation.alphas)))
    np.add.at(sums, hypernym_of_pair, pair_precisions)
    terms_per_hypernym = np.bincount(hypernym_of_pair)
    precisions = 100 * sums / terms_per_hypernym[:, None]

    counts = pairs["count"][first_pair]
    kept = pairs["is_candidate"][first_pair] & (counts > 0)
    return Binned(bins, hypernyms[kept], counts[kept], precisions[kept], left_out=int((~kept).sum()))
