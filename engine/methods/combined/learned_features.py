"""A term's shortlist for the learned ranker, and each candidate's features."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.combined.transfer import FEATURES, Transfer
from kindof.engine.methods.combined.votes import Votes, align, fuse
from kindof.engine.text.heads import head_word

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


def shortlist(signals: TermSignals, transfer: Transfer, leave_out: int | None = None) -> tuple[list[str], Floats]:
    """The candidates worth ranking, and their (candidates, features) matrix.

    `leave_out` is the term's own row among the labelled terms, while the ranker is trained.
    """
    voted_for, aligned = align(signals.votes)
    blended: Votes = dict(zip(voted_for, fuse(aligned).tolist(), strict=True))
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
    return candidates, np.hstack(features).astype(np.float32)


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
