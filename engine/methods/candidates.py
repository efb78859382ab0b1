"""A run's candidate table: the strings that it can offer, with what the filters need to know of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.store import tables


@dataclass(frozen=True)
class Candidates:
    """Each field is a column of the stored table, under the same name."""

    candidate: NDArray[Any]  # normalised strings; a term's raw scores come in this order
    count: Ints  # occurrences in the corpus
    lemma: NDArray[Any]
    lemma_count: Ints  # occurrences of singular and plural together
    word_class: Ints  # values of `WordClass`

    @classmethod
    def of(cls, corpus: Corpus, strings: Iterable[str]) -> "Candidates":
        """The table of these strings, in their order and without repeats. They need not occur in the corpus."""
        names = list(dict.fromkeys(strings))
        counts, lemma_counts = corpus.count_forms(names)
        return cls(
            candidate=np.array(names, object),
            count=counts,
            lemma=np.array([corpus.lemma(name) for name in names], object),
            lemma_count=lemma_counts,
            word_class=np.array([corpus.word_class(name) for name in names], np.int8),
        )

    @classmethod
    def load(cls, folder: Path) -> "Candidates":
        """Reads a run's table, less any columns that its method added."""
        column_names = ", ".join(field.name for field in fields(cls))
        return cls(**tables.read(folder, f"SELECT {column_names} FROM candidates"))

    def with_names_whole(self, corpus: Corpus) -> "Candidates":
        """A stored table may have "united state" as the lemma of "united states"."""
        lemmas = self.lemma.copy()
        for row in np.flatnonzero(self.candidate != self.lemma).tolist():
            if corpus.is_plural_name(self.candidate[row], lemmas[row]):
                lemmas[row] = self.candidate[row]
        return replace(self, lemma=lemmas)

    def columns(self) -> tables.Columns:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each candidate's row in the table."""
        return {name: row for row, name in enumerate(self.candidate.tolist())}

    def dense(self, rows: Ints | Sequence[int], scores: ArrayLike) -> Floats:
        """Raw scores for the whole table: `scores` at `rows`, and NaN, for unscored, elsewhere."""
        raw = np.full(len(self), np.nan, np.float32)
        raw[rows] = scores
        return raw

    def __len__(self) -> int:
        return len(self.candidate)
