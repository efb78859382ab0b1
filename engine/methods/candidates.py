"""A run's candidate table: the strings that it can offer, with what the filters need to know of each."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.store import tables


@dataclass(frozen=True)
class Candidates:
    candidate: NDArray[Any]  # normalised strings; a scorer's columns come in this order
    count: Ints
    lemma: NDArray[Any]
    lemma_count: Ints  # of singular and plural together
    word_class: Ints

    @classmethod
    def of(cls, corpus: Corpus, strings: Iterable[str]) -> "Candidates":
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
        return cls(**tables.read(folder, f"SELECT {', '.join(field.name for field in fields(cls))} FROM candidates"))

    def columns(self) -> tables.Columns:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.candidate.tolist())}

    def __len__(self) -> int:
        return len(self.candidate)
