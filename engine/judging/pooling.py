"""Which of the runs' candidates an analyst judges for a term, and in which order they are shown.

First answers come before second ones, since the recommendation rests on them. Within a rank the runs take turns, each
giving its answer at the α in use, and then the others by how much of α's range they hold that rank.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from kindof.engine.arrays import nearest
from kindof.engine.datasets.matching import match_key
from kindof.engine.runs.ranking import Ranking

POOL_SIZE = 10


@dataclass(frozen=True)
class TopLists:
    """One run's top candidates for one term."""

    by_step: Sequence[Sequence[str]]  # a list for each step of α, best first; all are equally long
    step: int  # of the α in use

    @classmethod
    def of(cls, ranking: Ranking, alpha: float) -> "TopLists":
        method = ranking.run.method
        alphas = method.alpha.grid if method.alpha else np.zeros(1)
        places, _ = ranking.tops(alphas, POOL_SIZE)
        return cls(ranking.pool.names[places].tolist(), nearest(alphas, alpha))

    def at_rank(self, rank: int) -> list[str]:
        """The candidates that hold a rank, from 1, at some α: the one at the α in use, then the longest holders."""
        if rank > len(self.by_step[self.step]):
            return []
        steps_held = Counter(candidates[rank - 1] for candidates in self.by_step)
        longest_first = [candidate for candidate, _ in steps_held.most_common()]
        return list(dict.fromkeys([self.by_step[self.step][rank - 1], *longest_first]))


def pool(term: str, runs: Sequence[TopLists]) -> list[str]:
    """At most `POOL_SIZE` candidates, the most needed first. Spellings that the scorer takes for one count as one."""
    # The pool may fill up in the middle of a turn, so the same run must not always come last.
    turns = sorted(range(len(runs)), key=lambda index: _lot(term, str(index)))
    candidate_by_key: dict[str, str] = {}
    for candidate in _by_need([runs[index] for index in turns]):
        candidate_by_key.setdefault(match_key(candidate), candidate)
        if len(candidate_by_key) == POOL_SIZE:
            break
    return list(candidate_by_key.values())


def pool_again(term: str, runs: Sequence[TopLists], judged: Iterable[str]) -> list[str]:
    """What is left to judge of a finished term once the runs have changed. No run's first answer is crowded out."""
    firsts = [candidate for run in runs for candidate in run.at_rank(1)[:1]]
    judged_keys = set(map(match_key, judged))
    candidate_by_key = {match_key(candidate): candidate for candidate in firsts + pool(term, runs)}
    return [candidate for key, candidate in candidate_by_key.items() if key not in judged_keys][:POOL_SIZE]


def shuffled(term: str, candidates: Iterable[str]) -> list[str]:
    """An order that follows from the words alone, so it is always the same, and says nothing of runs or ranks."""
    return sorted(candidates, key=lambda candidate: _lot(term, match_key(candidate)))


def _by_need(runs: Sequence[TopLists]) -> Iterator[str]:
    for rank in range(1, POOL_SIZE + 1):
        for turn in zip_longest(*(run.at_rank(rank) for run in runs)):
            yield from (candidate for candidate in turn if candidate is not None)


def _lot(term: str, name: str) -> bytes:
    return hashlib.sha256(f"{term}\n{name}".encode()).digest()
