"""The chance that each listed term is another's parent: a softmax over the list and "none of these".

Its weights start from assets/parent_weights.json, and are fitted to the verdicts so far by Newton's method, which
takes milliseconds. Verdicts also become features: a term tends to have the parent that its placed neighbours have.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof import assets
from kindof.engine.arrays import Bools, Floats, Ints, softmax
from kindof.engine.taxonomy.features import ListFeatures

NONE = "none"  # the name of the weight of "no listed term is the parent"
_WORDNET_WEIGHT = 5.0  # not fitted, since the lists that the weights were fitted on come from WordNet

# How hard each weight is pulled towards its starting value, in verdicts' worth. The weights of the neighbours'
# parents move freely, since analysts' schemes differ.
_STIFFNESS = 12
_NEIGHBOUR_STIFFNESS = 0.3
_NEIGHBOUR_FEATURES = ("placed neighbours", "telling neighbours")

_NEWTON_STEPS = 4
_FITTED_OPTIONS = 60  # how many of a judged term's candidates stand for all of them in the fit
_DECISIVE = 1e4  # a logit that outweighs any real one


@dataclass(frozen=True)
class Judgements:
    """Which parents the verdicts have accepted and rejected, as (terms, terms + 1). The last column is "none"."""

    right: Bools
    wrong: Bools


@dataclass(frozen=True)
class Examples:
    """The judged terms, each with some of its options, as `fit` takes them."""

    features: Floats  # (terms, options, features)
    right: Bools  # (terms, options): the parent is one of these
    offsets: Floats  # (terms, options): the log of how many candidates each option stands for


def chances(features: ListFeatures, judged: Judgements) -> Floats:
    """The chance of each parent, as (terms, terms + 1). The last column is "none". A rejected parent has no chance."""
    columns = all_features(features, judged)
    weights = starting_weights(features.methods)
    scores = logits(columns, weights)

    # All that is known of a term with only rejections is that its parent is one of the other options.
    has_only_rejections = judged.wrong.any(axis=1, keepdims=True) & ~judged.right.any(axis=1, keepdims=True)
    other_options = ~judged.wrong & np.isfinite(scores)
    right = judged.right | (has_only_rejections & other_options)

    if right.any():
        names = [name for name in weights if name in columns or name == NONE]
        start = np.array([weights[name] for name in names])
        stiffness = np.array([_NEIGHBOUR_STIFFNESS if name in _NEIGHBOUR_FEATURES else _STIFFNESS for name in names])
        fitted = fit(examples(columns, right, scores, names, _FITTED_OPTIONS), start, stiffness)
        scores = logits(columns, dict(zip(names, fitted.tolist(), strict=True)))
    return softmax(np.where(judged.wrong, -np.inf, scores))


def starting_weights(methods: Sequence[str]) -> dict[str, float]:
    """The shipped weights that were fitted for the set of methods most like this one, by the name of their feature."""
    weights_by_methods = json.loads(assets.read("parent_weights.json"))  # a key is methods' names, parted by spaces
    nearest = min(weights_by_methods, key=lambda key: len(set(key.split()) ^ set(methods)))
    return {**weights_by_methods[nearest], "wordnet vote": _WORDNET_WEIGHT}


def all_features(features: ListFeatures, judged: Judgements) -> dict[str, Floats]:
    """The list's static features, and the features that come from the accepted links.

    No term's own verdict is in its row, so that weights fitted on judged terms hold for the others.
    """
    accepted = judged.right[:, :-1].astype(np.float32)
    # A link is telling unless the wording gives it away: that "sports car" is a "car" says little about other terms.
    telling = accepted * (features.static["head-words any"] == 0)

    columns = dict(features.static)
    for kind, links in (("placed", accepted), ("telling", telling)):
        linked_terms = np.flatnonzero(links.any(axis=1))
        columns[f"{kind} neighbours"] = np.sqrt(features.nearest(linked_terms) @ links[linked_terms])
        other_children = links.sum(axis=0) - links
        columns[f"{kind} children"] = np.log1p(other_children)
    return columns


def logits(columns: dict[str, Floats], weights: dict[str, float]) -> Floats:
    """The weighted sum of the features, as (terms, terms + 1). No term can be its own parent."""
    size = len(columns["placed children"])
    total = np.zeros((size, size), np.float32)
    for name, weight in weights.items():  # in a fixed order, so that the rounding is always the same
        if name in columns:
            total += np.float32(weight) * columns[name]
    np.fill_diagonal(total, -np.inf)
    return np.column_stack([total, np.full(size, weights[NONE], np.float32)])


def examples(columns: dict[str, Floats], right: Bools, start: Floats, names: Sequence[str], kept: int) -> Examples:
    """The terms that have a right answer, each with `kept` options and the features that `names` lists.

    The options are the right ones, the likeliest by the logits `start`, and an even sample of the rest.
    """
    size = len(right)
    rows = np.flatnonzero(right.any(axis=1))

    # The right options go first, unless they are many, as they are after a mere rejection.
    has_few_right = right[rows].sum(axis=1, keepdims=True) < kept // 2
    priority = start[rows] + np.where(right[rows] & has_few_right, _DECISIVE, 0)
    ranks, stands_for = _sampled_ranks(size, kept)
    options = np.argsort(-priority, axis=1, kind="stable")[:, ranks]

    # Option number `size` is "none". It has a feature of its own, and 0 for all the others.
    is_listed = options < size
    values: list[Bools | Floats] = []
    for name in names:
        if name == NONE:
            values.append(~is_listed)
        else:
            matrix = np.broadcast_to(columns[name], (size, size))
            values.append(matrix[rows[:, None], options % size] * is_listed)

    return Examples(
        features=np.stack(values, axis=-1).astype(np.float32),
        right=right[rows[:, None], options],
        offsets=np.broadcast_to(np.log(stands_for), options.shape),
    )


def _sampled_ranks(size: int, kept: int) -> tuple[Ints, Floats]:
    """Which of `size` ranks to keep, and how many ranks each stands for: half from the top, and half spread below."""
    if size <= kept:
        return np.arange(size), np.ones(size)
    top = kept // 2
    sample = np.linspace(top, size, kept - top, endpoint=False).astype(np.int64)
    ranks = np.append(np.arange(top), sample)
    stands_for = np.append(np.ones(top), np.full(len(sample), (size - top) / len(sample)))
    return ranks, stands_for


def fit(
    judged: Examples, start: Floats, stiffness: Floats | float, steps: int = _NEWTON_STEPS, guess: Floats | None = None
) -> Floats:
    """The weights that maximise the log chance of the right options, less a penalty for leaving `start`.

    The penalty is `stiffness / 2` times the squared distance. Newton's method sets out from `guess`, else from `start`.
    """
    weights = (start if guess is None else guess).astype(np.float64)
    features = judged.features
    feature_count = features.shape[2]

    for _ in range(steps):
        scores = features @ weights.astype(np.float32) + judged.offsets.astype(np.float32)
        predicted = softmax(scores)
        target = softmax(np.where(judged.right, scores, -_DECISIVE))  # the chances, given that a right option holds
        gradient = np.tensordot(target - predicted, features, 2) - stiffness * (weights - start)

        # The curvature is the features' covariance under the predicted chances, summed over the terms.
        means = np.einsum("to,tof->tf", predicted, features)
        deviations = (features - means[:, None]) * np.sqrt(predicted)[..., None]
        deviations = deviations.reshape(-1, feature_count)
        curvature = deviations.T @ deviations + stiffness * np.eye(feature_count)

        step = np.linalg.solve(curvature, gradient)
        weights += step / max(1, np.abs(step).max())  # a full step can overshoot where the chances are extreme
    return weights
