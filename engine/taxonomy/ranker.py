"""The chance that each listed term is another's parent: a softmax over the list and "none of these".

Its weights start from those in assets/, and are fitted to the verdicts so far by Newton's method, which takes
milliseconds. Verdicts also become features: a term tends to have the parent that its placed neighbours have.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof import assets
from kindof.engine.arrays import Bools, Floats, softmax
from kindof.engine.taxonomy.features import ListFeatures

NONE = "none"  # the weight of "no listed term is the parent"
_STIFFNESS = 12  # of the pull towards the starting weights, in verdicts' worth
_LOOSENESS = 0.3  # the same for the parents of placed neighbours, since analysts' schemes differ
_FROM_NEIGHBOURS = ("placed neighbours", "telling neighbours")
_WORDNET = 5.0  # not fitted, since the lists that the weights were fitted on come from WordNet
_NEWTON_STEPS = 4
_CONTENDERS = 60  # of a judged term's candidates, which stand for all in the fit


@dataclass(frozen=True)
class Judgements:
    """(terms, terms + 1); the last column is "none of these"."""

    right: Bools
    wrong: Bools


@dataclass(frozen=True)
class Examples:
    features: Floats  # (terms, options, features)
    right: Bools  # (terms, options): the parent is one of these
    offsets: Floats  # (terms, options): the log of how many candidates each stands for


def starting_weights(methods: Sequence[str]) -> dict[str, float]:
    """Those fitted for the most similar set of methods."""
    sets = json.loads(assets.read("parent_weights.json"))
    nearest = min(sets, key=lambda names: len(set(names.split()) ^ set(methods)))
    return {**sets[nearest], "wordnet vote": _WORDNET}


def all_features(features: ListFeatures, judged: Judgements) -> dict[str, Floats]:
    """No term's own verdict is in its row, so that weights fitted on judged terms hold for the others."""
    right = judged.right[:, :-1].astype(np.float32)
    # That "sports car" is a "car" says little about where other terms go.
    telling = right * (features.static["head-words any"] == 0)
    columns = dict(features.static)
    for name, links in {"placed": right, "telling": telling}.items():
        placed, children = np.flatnonzero(links.any(axis=1)), links.sum(0) - links
        columns[f"{name} neighbours"] = np.sqrt(features.nearest(placed) @ links[placed])
        columns[f"{name} children"] = np.log1p(children)
    return columns


def logits(columns: dict[str, Floats], weights: dict[str, float]) -> Floats:
    size = len(columns["placed children"])
    total = np.zeros((size, size), np.float32)
    for name in filter(columns.__contains__, weights):  # a set's order, and so the rounding, would vary
        total += np.float32(weights[name]) * columns[name]
    np.fill_diagonal(total, -np.inf)
    return np.column_stack([total, np.full(size, weights[NONE], np.float32)])


def examples(columns: dict[str, Floats], right: Bools, start: Floats, names: Sequence[str], kept: int) -> Examples:
    """The rows that have a right answer, each with `kept` options: the right and likeliest, and a sample."""
    rows, size = np.flatnonzero(right.any(axis=1)), len(right)
    promise = start[rows] + np.where(right[rows] & (right[rows].sum(1, keepdims=True) < kept // 2), 1e4, 0)
    best = min(kept, size) if size <= kept else kept // 2
    sample = np.linspace(best, size, min(kept, size) - best, endpoint=False).astype(np.int64)
    options = np.argsort(-promise, axis=1, kind="stable")[:, [*range(best), *sample]]
    stands_for = np.append(np.ones(best), np.full(len(sample), (size - best) / max(len(sample), 1)))
    listed = options < size
    features = [
        np.broadcast_to(columns[name], (size, size))[rows[:, None], options % size] * listed
        if name != NONE
        else ~listed
        for name in names
    ]
    return Examples(
        np.stack(features, -1).astype(np.float32),
        right[rows[:, None], options],
        np.broadcast_to(np.log(stands_for), options.shape),
    )


def fit(
    found: Examples, start: Floats, stiffness: Floats | float, steps: int = _NEWTON_STEPS, guess: Floats | None = None
) -> Floats:
    """Maximise the log chance of the right options, less `stiffness / 2` times the squared distance from `start`."""
    weights, (_, _, size) = (start if guess is None else guess).astype(np.float64), found.features.shape
    for _ in range(steps):
        scores = found.features @ weights.astype(np.float32) + found.offsets.astype(np.float32)
        chances, wanted = softmax(scores), softmax(np.where(found.right, scores, -1e4))
        means = np.einsum("to,tof->tf", chances, found.features)
        slope = np.tensordot(wanted - chances, found.features, 2) - stiffness * (weights - start)
        spread = ((found.features - means[:, None]) * np.sqrt(chances)[..., None]).reshape(-1, size)
        step = np.linalg.solve(spread.T @ spread + stiffness * np.eye(size), slope)
        weights += step / max(1, np.abs(step).max())  # a full step can overshoot where the chances are extreme
    return weights


def chances(features: ListFeatures, judged: Judgements) -> Floats:
    """(terms, terms + 1). What was rejected has none."""
    columns, weights = all_features(features, judged), starting_weights(features.methods)
    scores, names = logits(columns, weights), [name for name in weights if name in columns or name == NONE]
    only_rejected = judged.wrong.any(axis=1, keepdims=True) & ~judged.right.any(axis=1, keepdims=True)
    right = judged.right | (only_rejected & ~judged.wrong & np.isfinite(scores))
    if right.any():
        found = examples(columns, right, scores, names, _CONTENDERS)
        fitted = fit(
            found,
            np.array([weights[name] for name in names]),
            np.array([_LOOSENESS if name in _FROM_NEIGHBOURS else _STIFFNESS for name in names]),
        )
        scores = logits(columns, dict(zip(names, fitted.tolist(), strict=True)))
    return softmax(np.where(judged.wrong, -np.inf, scores))
