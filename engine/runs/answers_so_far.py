"""A slow run's kept answers, together with those that still lack a chat model's reply.

The latter are held just long enough for a page to draw them. They are never stored, and the owner is not given one
that was worked out for a visitor.
"""

import time
from collections.abc import Sequence
from typing import NamedTuple

from kindof.engine.errors import RetryableError
from kindof.engine.models.chat import asking
from kindof.engine.runs.kept_answers import KeptAnswer, KeptAnswers
from kindof.engine.store.store import Store

_HELD_SECONDS = 10
_MOST_HELD = 1000


class _Held(NamedTuple):
    answer: KeptAnswer
    lacking: str
    since: float


class AnswersSoFar(KeptAnswers):
    def __init__(self, store: Store, run_id: str) -> None:
        super().__init__(store, run_id)
        self._held: dict[tuple[bool, str], _Held] = {}  # by whether the model could be asked, and the term

    def hold(self, term: str, answer: KeptAnswer, lacking: str) -> None:
        with self._lock:
            self._held[asking.is_allowed(), term] = _Held(answer, lacking, time.monotonic())
            if len(self._held) > _MOST_HELD:
                del self._held[next(iter(self._held))]

    def lacking(self, term: str, answer: KeptAnswer) -> str:
        """Why the term's answer is not final; empty if it is."""
        held = self._held.get((asking.is_allowed(), term))
        return held.lacking if held and held.answer is answer else ""

    def missing(self, terms: Sequence[str]) -> list[str]:
        fresh = self._fresh(terms)
        return [term for term in super().missing(terms) if term not in fresh]

    def find(self, terms: Sequence[str]) -> dict[str, KeptAnswer]:
        return self._fresh(terms) | super().find(terms)

    def store(self, terms: Sequence[str]) -> None:
        """Stores the final answers, and then raises RetryableError if any other is not."""
        final = super().find(terms)
        super().store(list(final))
        for term in terms:
            held = self._held.get((asking.is_allowed(), term))
            if held and term not in final:
                raise RetryableError(held.lacking)

    def _fresh(self, terms: Sequence[str]) -> dict[str, KeptAnswer]:
        earliest = time.monotonic() - _HELD_SECONDS
        held_by_term = {term: self._held.get((asking.is_allowed(), term)) for term in terms}
        return {term: held.answer for term, held in held_by_term.items() if held and held.since > earliest}
