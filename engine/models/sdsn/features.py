"""SDSN's sparse distributional features (+SDF): five figures of a pair in each of two PPMI spaces.

They are the cosine, the weighted cosine in both directions, and the share of each word's contexts that the other has.
The weighted cosine towards w scales a context f in both vectors by `0.5 + 0.5 (1 - rank_w(f) / (|F_w| + 1))` if they
share it, and by 0.5 if not. So all five need only the shared contexts, and each vector's length.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.models.counts import ppmi
from kindof.engine.models.counts.cooccurrences import Contexts
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact, Store

FEATURES = 10
SPACES: dict[str, Contexts] = {"window space": "window", "offset space": "offset"}  # by their role among the models
_BLOCK = 2048  # pairs at a time


class Space:
    """Each word's strongest contexts. Row -1 is empty, and stands for any word that the space lacks."""

    def __init__(self, matrix: sparse.csr_array, contexts: int) -> None:
        self.height = matrix.shape[0]
        rows = np.repeat(np.arange(self.height), np.diff(matrix.indptr))
        ranks = np.empty(matrix.nnz, np.int32)
        for start, end in zip(matrix.indptr[:-1].tolist(), matrix.indptr[1:].tolist(), strict=True):
            order = np.lexsort((matrix.indices[start:end], -matrix.data[start:end]))
            ranks[start + order] = np.arange(1, end - start + 1)
        kept = ranks <= contexts
        rows, self._values = rows[kept], matrix.data[kept]
        self._sizes = np.bincount(rows, minlength=self.height + 1)
        self._squares = np.bincount(rows, self._values**2, self.height + 1)
        self._weights = (1 - 0.5 * ranks[kept] / (self._sizes[rows] + 1)).astype(np.float32)
        # Entries hold their own place, from 1, so that sparse products say which entries two words share.
        places = np.arange(1, len(rows) + 1, dtype=np.int32)
        self._places = sparse.csr_array((places, (rows, matrix.indices[kept])), (self.height + 1, matrix.shape[1]))

    def of_pairs(self, terms: Ints, candidates: Ints) -> Floats:
        """(pairs, 5)"""
        v, w = self._places[terms], self._places[candidates]
        in_v, in_w = v.multiply(w.astype(bool)), w.multiply(v.astype(bool))
        owners = np.repeat(np.arange(len(terms)), np.diff(in_v.indptr))
        return self._figures(terms, candidates, owners, in_v.data - 1, in_w.data - 1)

    def against_all(self, word: int) -> Floats:
        """(rows, 5) for one term. Going by context, it visits only the entries that are shared."""
        own = self._places[[word]]
        shared, rows = self._by_context[:, own.indices], np.arange(self.height + 1)
        in_v = np.repeat(own.data, np.diff(shared.indptr))
        return self._figures(np.full_like(rows, word), rows, shared.indices, in_v - 1, shared.data - 1)

    @cached_property
    def _by_context(self) -> Any:
        return self._places.tocsc()

    def _figures(self, terms: Ints, candidates: Ints, owners: Ints, in_v: Ints, in_w: Ints) -> Floats:
        """A shared context is the entries `in_v` and `in_w` of the pair `owners`."""
        v, w = self._values[in_v], self._values[in_w]

        def total(values: Floats | None) -> Any:
            return np.bincount(owners, values, len(terms))

        def cosine(scale: Any) -> Floats:
            """Shared contexts are scaled by √scale, and the others by 0.5."""
            v_square = 0.25 * self._squares[terms] + total((scale - 0.25) * v * v)
            w_square = 0.25 * self._squares[candidates] + total((scale - 0.25) * w * w)
            return np.asarray(total(scale * v * w) / np.maximum(np.sqrt(v_square * w_square), 1e-9))

        cosines = [cosine(scale) for scale in (0.25, self._weights[in_w] ** 2, self._weights[in_v] ** 2)]
        shares = [total(None) / np.maximum(self._sizes[words], 1) for words in (terms, candidates)]
        return np.stack([*cosines, *shares], 1).astype(np.float32)


def ensure_spaces(store: Store, corpus: Corpus, report: Report) -> dict[str, Artifact]:
    return {role: ppmi.ensure_space(store, corpus, contexts, report) for role, contexts in SPACES.items()}


class SparseFeatures:
    def __init__(self, corpus: Corpus, models: Mapping[str, Artifact], contexts: int) -> None:
        self._corpus = corpus
        self._spaces = [Space(ppmi.load_space(models[role]), contexts) for role in SPACES]
        self._height = min(space.height for space in self._spaces)

    def rows(self, texts: Sequence[str]) -> Ints:
        """The word that stands for each text, or -1."""
        found = {text: stand_in_or_none(text, self._corpus, self._height) for text in set(texts)}
        return np.array([found[text] or -1 for text in texts], np.int64)

    def of_pairs(self, terms: Ints, candidates: Ints) -> Floats:
        """(pairs, FEATURES)"""
        distinct, places = np.unique(np.stack([terms, candidates]), axis=1, return_inverse=True)
        blocks = np.array_split(distinct, 1 + distinct.shape[1] // _BLOCK, axis=1)
        return np.vstack([np.hstack([space.of_pairs(*block) for space in self._spaces]) for block in blocks])[places]

    def of_term(self, term: int, candidates: Ints) -> Floats:
        return np.hstack([space.against_all(term)[candidates] for space in self._spaces])

    def of_candidate(self, terms: Ints, candidate: int) -> Floats:
        return self.of_term(candidate, terms)[:, [0, 2, 1, 4, 3, 5, 7, 6, 9, 8]]  # the directions swap
