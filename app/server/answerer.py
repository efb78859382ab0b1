"""Have slow runs answer in the background, so that no page waits for them.

One thread serves all sessions, a few terms at a time and the shortest request first. An owner's long list goes to a
job instead, which stores its answers. Visitors can store nothing, so theirs last while the server does.
"""

import threading
import time
from dataclasses import dataclass, field
from typing import Literal

from kindof.app.api.workspace import Workspace
from kindof.engine.models.chat import asking
from kindof.engine.runs import preparing
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run

# "explaining" has the lists, but not yet the first answers' sentences. "stopped" is a job that failed or was cancelled.
State = Literal["answering", "explaining", "stopped", "ready"]
_TERMS_AT_A_TIME = 2  # another visitor's single term waits for these
_ABANDONED_SECONDS = 90  # a page that is open asks again well within this, even in a tab that is hidden


@dataclass(frozen=True)
class Question:
    run: Run
    terms: tuple[str, ...]
    filters: Filters
    by_owner: bool
    with_sentences: bool = False  # whether the page shows what supports the first answers

    @property
    def is_long(self) -> bool:
        return len(self.terms) > preparing.FEW_TERMS


@dataclass
class _Request:
    remaining: list[str]
    job_id: str = ""
    is_over: bool = False  # the page may go on, and meets any error itself
    asked_at: float = field(default_factory=time.monotonic)


class Answerer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._requests: dict[Question, _Request] = {}  # oldest first
        self._is_working = False
        self._lock = threading.Lock()

    def state(self, question: Question) -> State:
        """How far the answer is. This starts no work."""
        request = self._requests.get(question)
        if request and request.is_over:
            return "ready"
        with asking.allowed(question.by_owner):
            if preparing.missing_terms(question.run, question.terms, question.filters):
                job_state = self._job_state(request)
                return "stopped" if job_state in ("failed", "cancelled") else "answering"
            if question.with_sentences and preparing.lacks_supports(question.run, question.terms, question.filters):
                return "explaining"
        return "ready"

    def ask(self, question: Question) -> State:
        """Set the work going unless it is under way, and say how far it is."""
        state = self.state(question)
        with self._lock:
            request = self._requests.get(question)
            if request and request.job_id and self._job_state(request) in (None, "done"):
                request = None  # the job was resumed under another id, or its answers have been deleted
            if request:
                request.asked_at = time.monotonic()
            elif state != "ready":
                self._requests[question] = self._new_request(question)
                self._start_working()
        return state

    def terms_left(self, question: Question) -> int:
        """0 unless this thread is to answer them. A job shows its own progress."""
        request = self._requests.get(question)
        return len(request.remaining) if request else 0

    def _new_request(self, question: Question) -> _Request:
        missing = preparing.missing_terms(question.run, question.terms, question.filters)
        if question.by_owner and len(missing) > preparing.FEW_TERMS:
            return _Request([], self._workspace.start_answers(question.run, question.terms, question.filters))
        return _Request(list(question.terms))

    def _job_state(self, request: _Request | None) -> str | None:
        if request is None or not request.job_id:
            return None
        return next((job.state for job in self._workspace.jobs() if job.id == request.job_id), None)

    def _start_working(self) -> None:
        if not self._is_working:
            self._is_working = True
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while chosen := self._next():
            question, request = chosen
            terms = request.remaining[:_TERMS_AT_A_TIME]
            is_last = len(terms) == len(request.remaining)
            try:
                _answer(question, terms)
                # A list's first answers may have left the memory by now. Starting again would never end.
                has_lapsed = is_last and (question.is_long or self.state(question) != "ready")
            except Exception:  # the page meets the same error, and shows it
                request.remaining = []
                request.is_over = True
                continue
            with self._lock:
                request.remaining = request.remaining[len(terms) :]
                request.is_over = has_lapsed
                if is_last and not has_lapsed:
                    del self._requests[question]

    def _next(self) -> tuple[Question, _Request] | None:
        """The request with the least left to do, and among equals the newest. None ends the thread."""
        with self._lock:
            earliest = time.monotonic() - _ABANDONED_SECONDS
            self._requests = {key: request for key, request in self._requests.items() if request.asked_at > earliest}
            waiting = [(question, request) for question, request in self._requests.items() if request.remaining]
            self._is_working = bool(waiting)
            return min(reversed(waiting), key=lambda pair: len(pair[1].remaining), default=None)


def _answer(question: Question, terms: list[str]) -> None:
    with asking.allowed(question.by_owner):
        if question.with_sentences:
            preparing.find_supports(question.run, terms, question.filters)
        else:
            question.run.score_terms(preparing.missing_terms(question.run, terms, question.filters))
