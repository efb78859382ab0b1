"""Words listed under each of their contexts, so that a query touches only the words that share one with the term."""

from dataclasses import dataclass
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
        """A `top` of 0 keeps them all. Among equal weights the more frequent context goes first."""
        row = slice(space.indptr[word], space.indptr[word + 1])
        order = np.argsort(-space.data[row], kind="stable")[: top or None]
        return cls(space.indices[row][order], space.data[row][order])

    @property
    def ranks(self) -> Floats:
        return np.arange(1, len(self.contexts) + 1, dtype=np.float32)


@dataclass(frozen=True)
class ContextIndex:
    weights: "csr_array"  # (contexts, words)
    ranks: "csr_array"  # the same entries: the context's rank for the word, from 1
    sums: Floats  # of each word's weights
    sizes: Ints  # how many contexts each word has

    @classmethod
    def of(cls, space: "csr_array", words: Ints, top: int) -> "ContextIndex":
        from scipy.sparse import csc_array

        sizes = np.diff(space.indptr)[words].clip(max=top or None)
        starts = np.append(0, sizes.cumsum()).astype(space.indptr.dtype)
        contexts, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        places = [slice(starts[column], starts[column + 1]) for column in range(len(words))]
        for word, place in zip(words, places, strict=True):
            profile = Profile.of(space, word, top)
            contexts[place], values[place] = profile.contexts, profile.weights
        sums = np.array([values[place].sum() for place in places], np.float32)
        by_word = csc_array((values, contexts, starts), (space.shape[1], len(words)))
        weights = by_word.tocsr()
        for place in places:  # in place, since these are the largest arrays of a build
            by_word.data[place] = np.arange(1, place.stop - place.start + 1)
        return cls(weights, by_word.tocsr(), sums, sizes)

    def save(self, folder: Path) -> None:
        sparse.write(folder, "weights", [self.weights])
        sparse.write(folder, "ranks", [self.ranks])

    @classmethod
    def load(cls, folder: Path, sums: Floats, sizes: Ints) -> "ContextIndex":
        return cls(sparse.load(folder, "weights"), sparse.load(folder, "ranks"), sums, sizes)


def spread(values: Floats, shared: "csr_array") -> Floats:
    """One value for each of the term's contexts, repeated for each entry of `shared`, which has a row for each."""
    return np.repeat(values, np.diff(shared.indptr))


def word_sums(values: Floats, shared: "csr_array") -> Floats:
    """One value for each entry of `shared`, summed by word."""
    from scipy.sparse import csr_array

    # Several times faster than np.bincount, which would copy both arrays to wider types.
    sums: Floats = np.ones(shared.shape[0], np.float32) @ csr_array(
        (values, shared.indices, shared.indptr), shared.shape
    )
    return sums
