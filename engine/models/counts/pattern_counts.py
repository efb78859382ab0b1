"""Pattern matches as a sparse matrix of terms by hypernyms, and the topics that an SVD of its PPMI finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.hearst import Match
from kindof.engine.store.tables import TableWriter
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.phrases import VAGUE_MODIFIERS

_BATCH = 100_000  # matches held in memory
_MAX_TERMS = 1_000_000  # the most often matched are kept
_SUFFIX_WEIGHT = 0.25  # what is said of "kidney failure" holds less surely of "failure"

# Nouns that fit every pattern and name no class
_VAGUE_NOUNS = (
    "type kind form sort variety class group family member example subtype variant term part number result cause way "
    "thing name case factor problem feature aspect element area issue effect source fact key"
)

# A tail is the number of words after a phrase's head: 1 in "hepatitis b".
_CREATE_MATCHES = """
CREATE TABLE matches (
    hyponym TEXT, hypernym TEXT, pattern TEXT, weight DOUBLE, start BIGINT, length BIGINT,
    hyponym_tail BIGINT, hypernym_tail BIGINT
)
"""
# x is a term and y a hypernym. Ties go to the phrase that is matched first, and then to the longer.
_COUNT_MATCHES = """
-- "chronic lung disease", "lung disease", "disease". Each keeps the head.
CREATE TEMP MACRO suffixes(phrase, tail) AS
    [array_to_string(split(phrase, ' ')[first:], ' ') FOR first IN range(1, len(split(phrase, ' ')) - tail + 1)];

CREATE TEMP VIEW suffix_matches AS
    SELECT rowid AS match_number, hyponym, hyponym_tail, weight, unnest(suffixes(hypernym, hypernym_tail)) AS y
    FROM matches;

CREATE TEMP TABLE kept_hypernyms AS
    SELECT
        y,
        count(DISTINCT hyponym) AS support,
        row_number() OVER (ORDER BY count(DISTINCT hyponym) DESC, min(match_number), len(y) DESC)::INT - 1 AS y_index
    FROM suffix_matches
    WHERE y NOT IN {vague_nouns}
        AND split(y, ' ')[-1] NOT IN ('example', 'exception', 'thing')  -- no modifier makes a class of these
        AND NOT list_has_any(split(y, ' ')[:-2], {vague_modifiers})  -- the slice is all but the last word
    GROUP BY y
    QUALIFY y_index < {max_hypernyms};

CREATE TEMP TABLE pair_counts AS
    SELECT
        x,
        y_index,
        sum(weight * if(x = hyponym, 1, {suffix_weight})) AS count,
        min(match_number) AS first_match
    FROM (SELECT *, unnest(suffixes(hyponym, hyponym_tail)) AS x FROM suffix_matches JOIN kept_hypernyms USING (y))
    WHERE x != y
    GROUP BY ALL;

CREATE TEMP TABLE kept_terms AS
    SELECT
        x,
        row_number() OVER (ORDER BY round(sum(count), 6) DESC, min(first_match), len(x) DESC)::INT - 1 AS x_index
    FROM pair_counts
    GROUP BY x
    QUALIFY x_index < {max_terms};
"""
_SELECT_PAIRS = """
SELECT x_index, y_index, count::FLOAT AS count FROM pair_counts JOIN kept_terms USING (x) ORDER BY x_index, y_index
"""


@dataclass(frozen=True)
class PairCounts:
    """A sparse (terms, hypernyms) matrix. `rows`, `columns` and `counts` have an entry for each pair, sorted by row."""

    terms: list[str]  # the most often matched first
    hypernyms: list[str]
    support: Ints  # for each hypernym, how many different phrases it was said of
    rows: Ints
    columns: Ints
    counts: Floats

    @classmethod
    def of(cls, writer: TableWriter, matches: Iterable[Match], max_hypernyms: int) -> "PairCounts":
        """Store the matches in the table `matches`, and count them there.

        A match counts for the suffixes of both its phrases too: a "chronic lung disease" is a "disease".
        """
        _store_matches(writer, matches)
        counting = _COUNT_MATCHES.format(
            vague_nouns=_VAGUE_NOUNS.split(),
            vague_modifiers=VAGUE_MODIFIERS.split(),
            suffix_weight=_SUFFIX_WEIGHT,
            max_hypernyms=max_hypernyms,
            max_terms=_MAX_TERMS,
        )
        writer.execute(counting)

        hypernyms = writer.read("SELECT y, support FROM kept_hypernyms ORDER BY y_index")
        terms = writer.read("SELECT x FROM kept_terms ORDER BY x_index")
        pairs = writer.read(_SELECT_PAIRS)
        return cls(
            terms=terms["x"].tolist(),
            hypernyms=hypernyms["y"].tolist(),
            support=hypernyms["support"],
            rows=pairs["x_index"],
            columns=pairs["y_index"],
            counts=pairs["count"],
        )

    def ppmi(self) -> Floats:
        """Each pair's `max(0, log P(x, y) / (P(x) P(y)))`."""
        term_totals = np.bincount(self.rows, self.counts)[self.rows]
        hypernym_totals = np.bincount(self.columns, self.counts)[self.columns]
        pmi: Floats = np.log(self.counts * self.counts.sum() / (term_totals * hypernym_totals))
        return pmi.clip(min=0)

    def topics(self, rank: int) -> Floats:
        """(hypernyms, rank): the leading right singular vectors, or zeros if the matrix is too small to have them."""
        from scipy.sparse import csr_array
        from scipy.sparse.linalg import svds

        topics = np.zeros((len(self.hypernyms), max(rank, 1)), np.float32)
        weights = self.ppmi()
        shape = (len(self.terms), len(self.hypernyms))
        if 0 < rank < min(shape) and weights.any():
            matrix = csr_array((weights, (self.rows, self.columns)), shape=shape)
            fixed_start = np.random.default_rng(0).normal(size=min(shape))  # so that the result repeats
            _, _, right_vectors = svds(matrix, rank, v0=fixed_start)
            topics[:] = right_vectors.T
        return topics


def _store_matches(writer: TableWriter, matches: Iterable[Match]) -> None:
    writer.execute(_CREATE_MATCHES)
    remaining = iter(matches)
    while batch := list(islice(remaining, _BATCH)):
        columns: dict[str, list[Any]] = {}
        for index, field in enumerate(Match._fields):
            columns[field] = [match[index] for match in batch]
        for side in ("hyponym", "hypernym"):
            columns[f"{side}_tail"] = [phrase.count(" ") - up_to_head(phrase).count(" ") for phrase in columns[side]]
        writer.append("matches", columns)
