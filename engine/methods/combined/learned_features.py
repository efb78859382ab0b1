"""A term's shortlist for the learned ranker, and each candidate's features."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.combined.transfer import FEATURES, Transfer
from kindof.engine.methods.combined.votes import Votes, align, fuse
from kindof.engine.text.heads import head_word

START = "consensus"  # the voter whose probabilities the ranker corrects
_LEAST_CHANCE = 1e-3
_SHORTLISTED_BY_VOTES = 70
_SHORTLISTED_BY_LABELS = 70
_HINTS = 10  # of the best-voted candidates, which point to labelled terms that are like this one
_MOST_WORDS = 4  # longer terms are not told apart


@dataclass(frozen=True)
class TermSignals:
    """All that is known of a term without any label."""

    term: str
    vector: Floats
    votes: dict[str, Votes]  # by method


class Shortlist(NamedTuple):
    candidates: list[str]
    features: Floats  # (candidates, features)
    starts: Floats  # the log odds from which the ranker starts


def shortlist(signals: TermSignals, transfer: Transfer, leave_out: int | None = None) -> Shortlist:
    """The candidates worth ranking. `leave_out` is the term's own row among the labelled, while the ranker learns."""
    blended = _blended(signals.votes)
    best_voted = sorted(blended, key=lambda candidate: (-blended[candidate], candidate))[:_SHORTLISTED_BY_VOTES]

    transferred = transfer.features(signals.vector, _hints(best_voted, blended), leave_out)
    promise = transferred.sum(axis=1)
    best_columns = np.argsort(-promise, kind="stable")[:_SHORTLISTED_BY_LABELS]
    best_labelled = [transfer.hypernyms[column] for column in best_columns if promise[column] > 0]

    candidates = [candidate for candidate in dict.fromkeys(best_voted + best_labelled) if candidate != signals.term]

    # A candidate that no label names takes the extra row of zeros.
    label_rows = [transfer.columns.get(candidate, -1) for candidate in candidates]
    from_labels = np.vstack([transferred, np.zeros(FEATURES)])[label_rows]
    from_votes = _vote_features(candidates, [*signals.votes.values(), blended])
    strengths = np.hstack([from_labels, from_votes])

    # What is true of the term as a whole tells the ranker which signals to trust.
    words = set(signals.term.split())
    of_term = [min(len(words), _MOST_WORDS), *strengths.max(axis=0, initial=0)]

    features = [
        strengths,
        np.log(strengths.clip(0) + 0.01),
        _wording_features(candidates, words, blended),
        np.tile(of_term, (len(candidates), 1)),
    ]
    return Shortlist(candidates, np.hstack(features).astype(np.float32), _starts(candidates, signals.votes))


def _blended(votes: dict[str, Votes]) -> Votes:
    if votes.get(START):
        return votes[START]
    voted_for, aligned = align(votes)
    return dict(zip(voted_for, fuse(aligned).tolist(), strict=True))


def _starts(candidates: list[str], votes: dict[str, Votes]) -> Floats:
    """A run that has no Consensus among its voters starts from even odds."""
    if START not in votes:
        return np.zeros(len(candidates), np.float32)
    chances = np.clip([votes[START].get(candidate, 0) for candidate in candidates], _LEAST_CHANCE, 1 - _LEAST_CHANCE)
    return np.asarray(np.log(chances / (1 - chances)), np.float32)


def _hints(best_voted: list[str], blended: Votes) -> dict[str, float]:
    """Likely hypernyms, with strengths that sum to 1."""
    squares = {candidate: blended[candidate] ** 2 for candidate in best_voted[:_HINTS]}
    total = sum(squares.values())
    return {candidate: square / total for candidate, square in squares.items()}


def _vote_features(candidates: list[str], all_votes: list[Votes]) -> Floats:
    rows = [[votes.get(candidate, 0) for votes in all_votes] for candidate in candidates]
    return np.reshape(rows, (len(candidates), len(all_votes)))


def _wording_features(candidates: list[str], term_words: set[str], blended: Votes) -> Floats:
    """Each candidate's number of modifiers, the share of its words that the term has, and its head's vote."""
    rows = []
    for candidate in candidates:
        words = candidate.split()
        shared = len(term_words & set(words)) / len(words)
        head = head_word(candidate)
        rows.append((candidate.count(" "), shared, blended.get(head, 0)))
    return np.reshape(rows, (-1, 3))
