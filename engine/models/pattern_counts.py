"""Pattern matches as a sparse matrix of terms by hypernyms, and the topics that an SVD of its PPMI finds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.text.hearst import Match
from kindof.engine.text.noun_phrases import suffixes

_SHORTENED = 0.25  # what is said of "kidney failure" holds less surely of "failure"
# These fit every pattern and name no class.
_VAGUE = (
    "type kind form sort variety class group family member example subtype variant term part number result cause way "
    "thing name case factor problem feature aspect element area issue effect source"
)
# These say how the writer came upon a class, not which it is: "certain instruments".
_IDLE = (
    "certain various different numerous multiple common rare important major main specific particular new additional "
    "similar related possible potential famous notable well-known unusual"
)


@dataclass(frozen=True)
class PairCounts:
    terms: list[str]  # the most often matched first
    hypernyms: list[str]
    support: Ints  # of each hypernym: how many different phrases it was said of
    rows: Ints  # of each pair; sorted
    columns: Ints
    counts: Floats

    @classmethod
    def of(cls, matches: Sequence[Match], max_hypernyms: int) -> "PairCounts":
        """A match counts for the shorter ends of both phrases too: a "chronic lung disease" is a "disease"."""
        distinct = dict.fromkeys((match.hyponym, y) for match in matches for y in suffixes(match.hypernym))
        vague, idle = set(_VAGUE.split()), set(_IDLE.split())
        classes = (y for _, y in distinct if y not in vague and idle.isdisjoint(y.split(" ")[:-1]))
        support = dict(Counter(classes).most_common(max_hypernyms))
        column = {y: place for place, y in enumerate(support)}
        pairs: dict[tuple[str, int], float] = {}
        totals: dict[str, float] = {}
        for match in matches:
            for x in suffixes(match.hyponym):
                weight = match.weight * (1 if x == match.hyponym else _SHORTENED)
                for y in suffixes(match.hypernym):
                    if y != x and y in column:
                        pairs[x, column[y]] = pairs.get((x, column[y]), 0) + weight
                        totals[x] = totals.get(x, 0) + weight
        row = {x: place for place, x in enumerate(sorted(totals, key=lambda x: -totals[x]))}
        rows, columns = np.array([(row[x], y) for x, y in pairs], np.int32).reshape(-1, 2).T
        order = np.lexsort((columns, rows))
        counts = np.array(list(pairs.values()), np.float32)
        sizes = np.array(list(support.values()), np.int64)
        return cls(list(row), list(support), sizes, rows[order], columns[order], counts[order])

    def ppmi(self) -> Floats:
        """Of each pair: `max(0, log P(x, y) / (P(x) P(y)))`."""
        of_terms, of_hypernyms = (np.bincount(side, self.counts)[side] for side in (self.rows, self.columns))
        weights: Floats = np.log(self.counts * self.counts.sum() / (of_terms * of_hypernyms)).clip(min=0)
        return weights

    def topics(self, rank: int) -> Floats:
        """(hypernyms, rank): the leading right singular vectors. Zeros where the matrix is too small to have them."""
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import svds

        found = np.zeros((len(self.hypernyms), max(rank, 1)), np.float32)
        weights, shape = self.ppmi(), (len(self.terms), len(self.hypernyms))
        if 0 < rank < min(shape) and weights.any():
            start = np.random.default_rng(0).normal(size=min(shape))
            found[:] = svds(csr_array((weights, (self.rows, self.columns)), shape=shape), rank, v0=start)[2].T
        return found
