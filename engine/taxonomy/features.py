"""Why one listed term might be another's parent, as (terms, terms) matrices: a row is a child, a column a parent."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats, Ints, softmax
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.methods.baselines.head_words import readings
from kindof.engine.methods.combined.blend import VOTES
from kindof.engine.taxonomy.signals import Signal
from kindof.engine.text.heads import core

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Named = Iterator[tuple[str, NDArray[Any]]]
_SHORTEST_ENDING = 3  # letters
_ELSEWHERE = 0.1
_SHARPNESS = 20  # with which nearer neighbours count for more


class ListFeatures:
    """`static` needs no verdict. `similarity` says which terms are likely to share a parent."""

    def __init__(self, corpus: Corpus, terms: Sequence[str], signals: Mapping[str, Signal]) -> None:
        self.terms, self.size = list(terms), len(terms)
        self._lemmas, self._signals = list(map(corpus.lemma, terms)), [signals[term] for term in terms]
        self.cast = [
            {**one.votes, "head-words": readings(lemma, corpus)}
            for one, lemma in zip(self._signals, self._lemmas, strict=True)
        ]
        self.counts = [one.count for one in self._signals]
        self.methods = list(self.cast[0])
        names = dict.fromkeys(
            [*self._lemmas, *(name for cast in self.cast for votes in cast.values() for name in votes)]
        )
        self.names, self._columns = list(names), {name: column for column, name in enumerate(names)}
        self._listed = np.array([self._columns[lemma] for lemma in self._lemmas])
        self._votes = {method: self._matrix([cast[method] for cast in self.cast]) for method in self.methods}
        self.blended: csr_array = sum(VOTES[method][0] * votes for method, votes in self._votes.items())
        self._heads = [corpus.lemma(core(lemma).rpartition(" ")[2]) for lemma in self._lemmas]
        self._likeness = dict(self._likenesses())
        self.similarity: Floats = np.mean(list(self._likeness.values()), axis=0)
        np.fill_diagonal(self.similarity, -1)
        self._closeness = softmax(_SHARPNESS * self.similarity)
        self.static = {name: np.asarray(matrix, np.float32) for name, matrix in self._all()}

    def _all(self) -> Named:
        yield from self._likeness.items()
        yield from self._wording()
        counts = np.log1p(self.counts)
        yield "count", counts[None]
        yield "rarer", (counts[:, None] - counts).clip(0, 3)
        yield "unseen", (counts == 0)[None]
        for method, votes in self._votes.items():
            listed = self._off_diagonal(votes[:, self._listed].toarray())
            yield f"{method} vote", listed
            yield f"{method} share", listed / (listed.sum(1, keepdims=True) + 0.02)
            yield f"{method} any", listed > 0
        if "lm-measure" in self.methods and (scores := self._products("lm-measure")).any():
            yield "lm-measure score", (scores - scores.mean(1, keepdims=True)) / (scores.std(1, keepdims=True) + 1e-6)
        yield from self._structure()

    def _wording(self) -> Named:
        longest, inside, ending = np.zeros((3, self.size, self.size), bool)
        rows = {lemma.replace("-", " "): row for row, lemma in enumerate(self._lemmas)}
        for row, lemma in enumerate(self._lemmas):
            text = core(lemma).replace("-", " ")
            words = text.split(" ")
            ends = [end for first in range(len(words)) if rows.get(end := " ".join(words[first:]), row) != row]
            longest[row, [rows[end] for end in ends[:1]]] = True
            parts = (
                " ".join(words[first:last]) for first in range(len(words)) for last in range(first + 1, len(words))
            )
            inside[row, [rows[part] for part in parts if part in rows]] = True
            tails = (words[-1][first:] for first in range(2, len(words[-1]) - _SHORTEST_ENDING + 1))
            ending[row, [rows[tail] for tail in tails if tail in rows]] = True
        yield from {"longest end": longest, "modifier": inside, "ending": ending, "reversed end": longest.T}.items()
        yield "has a head", (longest | ending).T.sum(1).clip(max=5)[None] ** 0.5
        yield "phrase", np.array([" " in lemma for lemma in self._lemmas])[None]

    def _structure(self) -> Named:
        """A parent is voted for by many, and by the term's neighbours. A grandparent is reached in two steps."""
        first = self._off_diagonal(self.blended[:, self._listed].toarray())
        first /= first.sum(1, keepdims=True) + 0.1
        yield "popular", np.log(first.sum(0) + 0.02)[None]
        yield "reversed", first.T
        yield "two steps", first @ first
        yield "neighbours", np.sqrt(self.nearest(np.arange(self.size)) @ first)
        general = np.log(first.sum(0) + 0.5)
        yield "less general", (general[:, None] - general).clip(0)
        yield "general and alike", general * self.similarity

    def nearest(self, among: Ints) -> Floats:
        """(terms, among) weights of each term's closest others. They sum to less where it has closer ones elsewhere."""
        weights = self._closeness[:, among]
        shares: Floats = weights / (weights.sum(1, keepdims=True) + _ELSEWHERE)
        return shares

    def _likenesses(self) -> Named:
        heads = np.unique(self._heads, return_inverse=True)[1]
        yield "same head", (heads[:, None] == heads).astype(np.float32)
        if "clogp" in self.methods:
            yield "cosine", self._products("clogp")
        for method in (one for one in ("lm-measure", "patterns", "cloze") if one in self.methods):
            votes = self._votes[method].sqrt()
            weighted = votes * np.log(self.size / ((votes > 0).sum(0) + 0.5)).clip(0)  # common answers tell little
            products = (weighted @ weighted.T).toarray()
            yield f"{method} answers", products / np.sqrt(np.outer(*[products.diagonal() + 1e-9] * 2))

    def _products(self, method: str) -> Floats:
        """A term that the method cannot read counts as the average one, or as zero for a cosine."""
        known = [row for row, one in enumerate(self._signals) if method in one.sides]
        products = np.zeros((self.size, self.size), np.float32)
        if known:
            as_terms, as_candidates = (
                np.array([self._signals[row].sides[method][side] for row in known]) for side in (0, 1)
            )
            block = as_terms @ as_candidates.T
            products[np.ix_(known, known)] = block - block.mean(1, keepdims=True) * (method != "clogp")
        return products

    def _matrix(self, rows: list[dict[str, float]]) -> "csr_array":
        from scipy.sparse import csr_array

        columns = np.array([self._columns[name] for row in rows for name in row], np.int64)
        votes = np.array([vote for row in rows for vote in row.values()], np.float32)
        return csr_array((votes, columns, np.cumsum([0, *map(len, rows)])), (self.size, len(self.names)))

    @staticmethod
    def _off_diagonal(matrix: Floats) -> Floats:
        np.fill_diagonal(matrix, 0)
        return matrix
