"""Votes: the one way in which several runs' answers are combined, by blends, Learned and taxonomies.

A run votes for its top candidates, between 0 and 1. Where its scores are absolute the vote is the score. Otherwise it
falls with the rank, since the scores of different methods do not compare.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kindof.engine.arrays import Floats, Ints

Votes = dict[str, float]  # candidate -> one run's vote for it, best first
DEPTH = 100  # candidates that each run votes for

# Both tables were chosen on validation splits. Stored runs read them, so add to them but change no entry.
_WEIGHTS = {"head-words": 1.0, "patterns": 0.8, "lm-measure": 0.2, "clogp": 0.05, "cloze": 0.5, "wordnet": 1.5}
_HALVING_RANKS = {"cloze": 5}  # how many places down a vote has halved
_USUAL_WEIGHT = 1.0
_USUAL_HALVING_RANK = 3


class Ballot(NamedTuple):
    """One run's answer for one term."""

    scores: dict[str, float]  # of its top candidates, best first; empty if it has no answer
    scored_as: str = ""
    highest: float | None = None  # the top of its scale, if its scores are absolute


def cast(method: str, ballot: Ballot) -> Votes:
    if ballot.highest:
        return {candidate: score / ballot.highest for candidate, score in ballot.scores.items()}
    halving_rank = _HALVING_RANKS.get(method, _USUAL_HALVING_RANK)
    return {candidate: halving_rank / (halving_rank + place) for place, candidate in enumerate(ballot.scores)}


def default_weights(methods: Iterable[str]) -> dict[str, float]:
    return {method: _WEIGHTS.get(method, _USUAL_WEIGHT) for method in methods}


def fuse(votes: Mapping[str, Any], weights: Mapping[str, float] | None = None) -> Any:
    """The weighted sum of each method's votes, which are dense or sparse arrays of one shape."""
    weights = weights or default_weights(votes)
    return sum(weights[method] * method_votes for method, method_votes in votes.items())


def align(votes: Mapping[str, Votes]) -> tuple[list[str], dict[str, Floats]]:
    """The candidates that got any vote, and each method's votes in their order, with 0 for none."""
    candidates = list(dict.fromkeys(candidate for method_votes in votes.values() for candidate in method_votes))
    aligned: dict[str, Floats] = {}
    for method, method_votes in votes.items():
        aligned[method] = np.array([method_votes.get(candidate, 0) for candidate in candidates])
    return candidates, aligned


@dataclass(frozen=True)
class Parts:
    """The votes behind a blend's scores for one term. A user may weigh them differently."""

    rows: Ints  # of the candidate table
    votes: dict[str, Floats]  # method -> its vote for each of `rows`
    weights: dict[str, float]

    def total(self, size: int, changed_weights: Mapping[str, float]) -> Floats:
        """Raw scores for a candidate table of this size. A candidate without a vote is unscored."""
        sums = fuse(self.votes, {**self.weights, **changed_weights})
        raw = np.full(size, np.nan, np.float32)
        raw[self.rows] = np.where(sums > 0, sums, np.nan)
        return raw

    def of(self, row: int, changed_weights: Mapping[str, float]) -> dict[str, float]:
        """What each method adds to the score of the candidate in `row`."""
        weights = {**self.weights, **changed_weights}
        is_candidate = self.rows == row
        return {method: weights[method] * float(votes[is_candidate].sum()) for method, votes in self.votes.items()}
