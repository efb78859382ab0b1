"""Carry hypernyms over from labelled terms to a new one, as features for a ranker.

Each feature can leave one labelled term out in closed form. A ranker that is trained on those sees what it will see
on new terms.
"""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats

_KERNELS = ((2.0, 0.3), (6.0, 0.1))  # sharpness and ridge: one broad, one local
FEATURES = len(_KERNELS) + 4


class Transfer:
    def __init__(self, terms: Sequence[str], vectors: Floats, hypernyms: Sequence[Sequence[str]]) -> None:
        self.names = sorted({name for names in hypernyms for name in names})
        self.columns = {name: column for column, name in enumerate(self.names)}
        self._vectors, self._rows = vectors, {term: row for row, term in enumerate(terms)}
        self._labels = np.zeros((len(terms), len(self.names)), np.float32)
        for row, names in enumerate(hypernyms):
            self._labels[row, [self.columns[name] for name in names]] = 1
        cosines = vectors @ vectors.T
        self._inverses = [
            np.linalg.inv(np.exp(sharp * (cosines - 1)) + ridge * np.eye(len(terms))) for sharp, ridge in _KERNELS
        ]

    def features(self, vector: Floats, hints: dict[str, float], leave_out: int | None = None) -> Floats:
        """(names, FEATURES). `hints` are likely hypernyms from other methods, with their strengths."""
        kept = np.ones(len(self._labels), np.float32)
        if leave_out is not None:
            kept[leave_out] = 0
        cosines = self._vectors @ vector
        weights = []  # each feature is a weighted sum of the labelled terms' hypernyms
        for (sharp, _), inverse in zip(_KERNELS, self._inverses, strict=True):
            if leave_out is None:
                weights.append(inverse @ np.exp(sharp * (cosines - 1)))  # kernel ridge regression
            else:
                weights.append(-inverse[leave_out] / inverse[leave_out, leave_out] * kept)
        nearest = np.exp(20 * cosines) * kept
        weights += [nearest / max(nearest.sum(), 1e-9), kept / max(kept.sum(), 1)]
        # Terms that share a hinted hypernym, and a hinted hypernym's own labels, suggest what else is true.
        sharing, own = np.zeros_like(kept), np.zeros_like(kept)
        for name, strength in hints.items():
            if name in self.columns:
                holders = self._labels[:, self.columns[name]] * kept * np.exp(3 * cosines)
                sharing += strength * holders / (holders.sum() + 1)
            if name in self._rows:
                own[self._rows[name]] += strength * kept[self._rows[name]]
        features: Floats = (np.array([*weights, sharing, own], np.float32) @ self._labels).T
        return features
