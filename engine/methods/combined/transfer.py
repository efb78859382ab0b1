"""Carry hypernyms over from labelled terms to a new one, as features for a ranker.

Each feature can leave one labelled term out in closed form. A ranker that is trained on those sees what it will see
on new terms.
"""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats

_KERNELS = ((2.0, 0.3), (6.0, 0.1))  # sharpness and ridge: one broad, one local
_NEAREST_SHARPNESS = 20
_SHARING_SHARPNESS = 3
FEATURES = len(_KERNELS) + 4


class Transfer:
    """Each feature is a weighted sum of the labelled terms' hypernyms. They differ in how the terms are weighted."""

    def __init__(self, terms: Sequence[str], vectors: Floats, hypernyms: Sequence[Sequence[str]]) -> None:
        self.hypernyms = sorted({hypernym for term_hypernyms in hypernyms for hypernym in term_hypernyms})
        self.columns = {hypernym: column for column, hypernym in enumerate(self.hypernyms)}
        self._rows = {term: row for row, term in enumerate(terms)}
        self._vectors = vectors

        self._labels = np.zeros((len(terms), len(self.hypernyms)), np.float32)
        for row, term_hypernyms in enumerate(hypernyms):
            self._labels[row, [self.columns[hypernym] for hypernym in term_hypernyms]] = 1

        cosines = vectors @ vectors.T
        self._inverses = []
        for sharpness, ridge in _KERNELS:
            kernel = np.exp(sharpness * (cosines - 1))
            self._inverses.append(np.linalg.inv(kernel + ridge * np.eye(len(terms))))

    def features(self, vector: Floats, hints: dict[str, float], leave_out: int | None = None) -> Floats:
        """(hypernyms, FEATURES). `hints` are likely hypernyms from other methods, with their strengths."""
        kept = np.ones(len(self._labels), np.float32)
        if leave_out is not None:
            kept[leave_out] = 0
        cosines = self._vectors @ vector

        weights = []
        for (sharpness, _), inverse in zip(_KERNELS, self._inverses, strict=True):  # kernel ridge regression
            if leave_out is None:
                weights.append(inverse @ np.exp(sharpness * (cosines - 1)))
            else:
                weights.append(-inverse[leave_out] / inverse[leave_out, leave_out] * kept)

        nearness = np.exp(_NEAREST_SHARPNESS * cosines) * kept
        weights.append(nearness / max(nearness.sum(), 1e-9))
        weights.append(kept / max(kept.sum(), 1))  # how common each hypernym is
        weights += self._hinted_weights(hints, cosines, kept)
        features: Floats = (np.array(weights, np.float32) @ self._labels).T
        return features

    def _hinted_weights(self, hints: dict[str, float], cosines: Floats, kept: Floats) -> list[Floats]:
        """Terms that share a hinted hypernym, and a hinted hypernym's own labels, suggest what else is true."""
        sharing_a_hint = np.zeros_like(kept)
        being_a_hint = np.zeros_like(kept)
        for hypernym, strength in hints.items():
            if hypernym in self.columns:
                holders = self._labels[:, self.columns[hypernym]] * kept * np.exp(_SHARING_SHARPNESS * cosines)
                sharing_a_hint += strength * holders / (holders.sum() + 1)
            if hypernym in self._rows:
                row = self._rows[hypernym]
                being_a_hint[row] += strength * kept[row]
        return [sharing_a_hint, being_a_hint]
