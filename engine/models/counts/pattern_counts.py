"""Pattern matches as a sparse matrix of terms by hypernyms, and the topics that an SVD of its PPMI finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.hearst import Match
from kindof.engine.store.tables import TableWriter

_BATCH = 100_000  # matches held in memory
_MAX_TERMS = 1_000_000  # the most often matched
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
_MATCHES = (
    "CREATE TABLE matches (hyponym TEXT, hypernym TEXT, pattern TEXT, weight DOUBLE, start BIGINT, length BIGINT)"
)
# Among equals the first in the text goes first, and the longer before its own end.
_COUNTING = f"""
CREATE TEMP MACRO ends(phrase) AS
    [array_to_string(split(phrase, ' ')[first:], ' ') FOR first IN range(1, len(split(phrase, ' ')) + 1)];
CREATE TEMP VIEW said AS SELECT rowid AS seen, hyponym, weight, unnest(ends(hypernym)) AS y FROM matches;
CREATE TEMP TABLE classes AS
    SELECT y, count(DISTINCT hyponym) AS support,
        row_number() OVER (ORDER BY count(DISTINCT hyponym) DESC, min(seen), len(y) DESC)::INT - 1 AS place
    FROM said WHERE y NOT IN {{vague}} AND NOT list_has_any(split(y, ' ')[:-2], {{idle}})
    GROUP BY y QUALIFY place < {{hypernyms}};
CREATE TEMP TABLE counted AS
    SELECT x, place AS y_place, sum(weight * if(x = hyponym, 1, {_SHORTENED})) AS count, min(seen) AS seen
    FROM (SELECT *, unnest(ends(hyponym)) AS x FROM said JOIN classes USING (y)) WHERE x != y GROUP BY ALL;
CREATE TEMP TABLE phrases AS
    SELECT x, row_number() OVER (ORDER BY round(sum(count), 6) DESC, min(seen), len(x) DESC)::INT - 1 AS place
    FROM counted GROUP BY x QUALIFY place < {_MAX_TERMS};
"""


@dataclass(frozen=True)
class PairCounts:
    terms: list[str]  # the most often matched first
    hypernyms: list[str]
    support: Ints  # of each hypernym: how many different phrases it was said of
    rows: Ints  # of each pair; sorted
    columns: Ints
    counts: Floats

    @classmethod
    def of(cls, writer: TableWriter, matches: Iterable[Match], max_hypernyms: int) -> "PairCounts":
        """A match counts for the shorter ends of both phrases too: a "chronic lung disease" is a "disease".

        The matches go to the table `matches`, and are counted there.
        """
        writer.execute(_MATCHES)
        remaining = iter(matches)
        while batch := list(islice(remaining, _BATCH)):
            writer.append("matches", dict(zip(Match._fields, map(list, zip(*batch, strict=True)), strict=True)))
        writer.execute(_COUNTING.format(vague=_VAGUE.split(), idle=_IDLE.split(), hypernyms=max_hypernyms))
        hypernyms, support = writer.read("SELECT y, support FROM classes ORDER BY place").values()
        terms = writer.read("SELECT x FROM phrases ORDER BY place")["x"]
        pairs = writer.read("SELECT place, y_place, count::FLOAT FROM counted JOIN phrases USING (x) ORDER BY 1, 2")
        return cls(terms.tolist(), hypernyms.tolist(), support, *pairs.values())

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
