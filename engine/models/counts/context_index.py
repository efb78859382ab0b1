"""An inverted index from contexts to words, so that a query touches only the words that share one with the term."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.store import sparse

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Profile:
    """One word's contexts, strongest first."""

    contexts: Ints
    weights: Floats

    @classmethod
    def of(cls, space: "csr_array", word: int, top: int) -> "Profile":
        """The word's `top` strongest contexts, or all if `top` is 0. Among equals the more frequent goes first."""
        row = slice(space.indptr[word], space.indptr[word + 1])
        contexts = space.indices[row]
        weights = space.data[row]
        strongest = np.argsort(-weights, kind="stable")[: top or None]
        return cls(contexts[strongest], weights[strongest])

    @property
    def ranks(self) -> Floats:
        return np.arange(1, len(self.contexts) + 1, dtype=np.float32)


@dataclass(frozen=True)
class ContextIndex:
    """The profiles of many words, a column each."""

    weights: "csr_array"  # (contexts, words)
    ranks: "csr_array"  # has the same entries as `weights`: the context's rank in the word's profile, from 1
    sums: Floats  # the total weight of each word's contexts
    sizes: Ints  # how many contexts each word has

    @classmethod
    def of(cls, space: "csr_array", words: Ints, top: int) -> "ContextIndex":
        """Index the `top` strongest contexts of each of `words`, or all if `top` is 0."""
        from scipy.sparse import csc_array

        sizes = np.diff(space.indptr)[words].clip(max=top or None)
        starts = np.append(0, sizes.cumsum()).astype(space.indptr.dtype)
        columns = [slice(start, stop) for start, stop in pairwise(starts)]

        contexts = np.empty(starts[-1], np.int32)
        values = np.empty(starts[-1], np.float32)
        for word, column in zip(words, columns, strict=True):
            profile = Profile.of(space, word, top)
            contexts[column] = profile.contexts
            values[column] = profile.weights
        sums = np.array([values[column].sum() for column in columns], np.float32)

        by_word = csc_array((values, contexts, starts), (space.shape[1], len(words)))
        weights = by_word.tocsr()
        # The ranks overwrite the weights in place, since these are the largest arrays of a build.
        for column in columns:
            by_word.data[column] = np.arange(1, column.stop - column.start + 1)
        ranks = by_word.tocsr()
        return cls(weights, ranks, sums, sizes)

    def save(self, folder: Path) -> None:
        """Write the two matrices. The caller stores `sums` and `sizes`, and passes them to `load`."""
        sparse.write(folder, "weights", [self.weights])
        sparse.write(folder, "ranks", [self.ranks])

    @classmethod
    def load(cls, folder: Path, sums: Floats, sizes: Ints) -> "ContextIndex":
        return cls(sparse.load(folder, "weights"), sparse.load(folder, "ranks"), sums, sizes)


def spread(values: Floats, shared: "csr_array") -> Floats:
    """Turn a value for each of a term's contexts into a value for each entry of `shared`.

    `shared` is (the term's contexts, words): the rows of an index that belong to those contexts.
    """
    return np.repeat(values, np.diff(shared.indptr))


def word_sums(values: Floats, shared: "csr_array") -> Floats:
    """Turn a value for each entry of `shared`, which is (contexts, words), into a sum for each word."""
    from scipy.sparse import csr_array

    # A product with ones is several times faster than np.bincount, which would copy both arrays to wider types.
    matrix = csr_array((values, shared.indices, shared.indptr), shared.shape)
    sums: Floats = np.ones(shared.shape[0], np.float32) @ matrix
    return sums
