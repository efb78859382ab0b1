"""A term's shortlist for the learned ranker, and each candidate's features."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Input
from kindof.engine.methods.combined.blend import VOTES, votes
from kindof.engine.methods.combined.transfer import FEATURES, Transfer

_FROM_VOTES, _FROM_LABELS = 70, 70
_HINTS = 10


@dataclass(frozen=True)
class Signals:
    """All that is known of a term without any label."""

    term: str
    vector: Floats
    cast: dict[str, dict[str, float]]  # method -> candidate -> vote

    @classmethod
    def of(cls, term: str, vector: Floats, inputs: dict[str, Input]) -> "Signals":
        return cls(term, vector, {name: votes(name, run, term) for name, run in inputs.items()})


def shortlist(signals: Signals, transfer: Transfer, leave_out: int | None = None) -> tuple[list[str], Floats]:
    """Candidates, and their (candidates, features) matrix."""
    blended: dict[str, float] = {}
    for method, given in signals.cast.items():
        for name, vote in given.items():
            blended[name] = blended.get(name, 0) + VOTES[method][0] * vote
    voted = sorted(blended, key=lambda name: (-blended[name], name))[:_FROM_VOTES]
    hints = {name: blended[name] ** 2 for name in voted[:_HINTS]}
    hints = {name: strength / sum(hints.values()) for name, strength in hints.items()}
    carried = transfer.features(signals.vector, hints, leave_out)
    promise = carried.sum(axis=1)
    best = [
        transfer.names[column] for column in np.argsort(-promise, kind="stable")[:_FROM_LABELS] if promise[column] > 0
    ]
    names = [name for name in dict.fromkeys(voted + best) if name != signals.term]

    from_labels = np.vstack([carried, np.zeros(FEATURES)])[[transfer.columns.get(name, -1) for name in names]]
    from_votes = np.array([[given.get(name, 0) for given in (*signals.cast.values(), blended)] for name in names])
    from_votes = from_votes.reshape(len(names), len(signals.cast) + 1)
    words = set(signals.term.split())
    shape = [
        (name.count(" "), len(words & set(name.split())) / len(name.split()), blended.get(name.rpartition(" ")[2], 0))
        for name in names
    ]
    # What is true of the term as a whole tells the ranker which signals to trust.
    whole = [min(len(words), 4), *from_labels.max(axis=0, initial=0), *from_votes.max(axis=0, initial=0)]
    strengths = np.hstack([from_labels, from_votes])
    columns = [strengths, np.log(strengths.clip(0) + 0.01), np.reshape(shape, (-1, 3)), np.tile(whole, (len(names), 1))]
    return names, np.hstack(columns).astype(np.float32)
