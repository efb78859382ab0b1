"""The one way to a chat model's reply: the kept one, or else a new one, if it may be asked for here and now."""

import logging
import threading
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError, PendingError
from kindof.engine.models.chat import addresses, asking, prompt
from kindof.engine.models.chat.replies import KeptReplies
from kindof.engine.settings import setting
from kindof.engine.store.artifacts import Artifact

TITLE = "Chat model"
VERSION = 1  # of the prompt and of how a reply is read
_REST_SECONDS = 10  # after a failure. A page asks many times, and must not wait out a dead server at each
_FAILURES_TO_REST = 3  # terms that failed lately, after which the others wait too


@dataclass(frozen=True)
class Settings:
    model: str = setting("", "a model on the hub or its folder; with an address, the server's name for it", model=True)
    address: str = setting("", "an OpenAI-compatible address, such as http://localhost:11434/v1; empty to run it here")
    sentences: int = setting(3, "how many of a term's definitions and sentences it is given", high=9)
    longest_reply: int = setting(100, "tokens; 0 sets no limit and no temperature, as reasoning models need")
    timeout: float = setting(60.0, "seconds to wait for a server's reply", low=0.01, high=3600)

    def __post_init__(self) -> None:
        if self.address:
            addresses.check(self.address)


def notice(settings: Settings) -> str:
    """What is sent, and where. Empty for a model on this machine."""
    if not settings.address:
        return ""
    texts = "and no sentence"
    if settings.sentences:
        texts = f"and up to {settings.sentences} of its definitions and sentences from the corpus"
    return (
        f"{TITLE} sends text to {settings.address}: each new term that you ask about or evaluate on, "
        f"with the corpus's subject {texts}."
    )


class _Model(Protocol):
    def reply(self, question: prompt.Question) -> str: ...


class Chat:
    def __init__(
        self, workspace: Path, corpus: Corpus, settings: Settings, local_model: Artifact | None, patience: float
    ) -> None:
        """`patience` is for how many seconds a failing request is tried again."""
        self._workspace = workspace
        self._corpus = corpus
        self._settings = settings
        self._local_model = local_model
        self._patience = patience
        asked_with: dict[str, object] = {
            "version": VERSION,
            "address": settings.address.rstrip("/"),
            "model": settings.model,
            "sentences": settings.sentences,
            "longest_reply": settings.longest_reply,
        }
        self._kept = KeptReplies(workspace, corpus.id, asked_with)
        self._failures: dict[str, tuple[float, str]] = {}  # by term: when, and why
        self._lock = threading.Lock()  # two pages that ask for one term send it once

    def reply(self, term: str) -> str:
        """Raises PendingError if none is kept and none can be had now."""
        reply = self._kept.get(term)
        if reply is not None:
            return reply
        self._require_leave()
        with self._lock:
            reply = self._kept.get(term)
            return self._ask(term) if reply is None else reply

    @property
    def is_resting(self) -> bool:
        """Whether so many terms have just failed that no other is tried for now."""
        return len(self._failures) >= _FAILURES_TO_REST

    def _require_leave(self) -> None:
        if not asking.is_allowed():
            raise PendingError("The chat model has not been asked about this term. Only the owner can ask it.")
        address = self._settings.address
        if address and not addresses.is_chosen(self._workspace, address):
            raise PendingError(
                f"Nothing was sent, since you have not chosen {address} for this workspace on this machine. "
                f"If you trust it, build {TITLE} with that address, or set {addresses.ADDRESS_VARIABLE} to it."
            )

    def _ask(self, term: str) -> str:
        self._require_rest_over(term)
        try:
            self._kept.prepare()
            question = prompt.question(self._corpus, term, self._settings.sentences)
            reply = self._kept.keep(term, self._model.reply(question))
        except KindofError as error:
            self._failures[term] = (time.monotonic(), str(error))
            raise PendingError(str(error)) from error
        self._failures.clear()
        return reply

    def _require_rest_over(self, term: str) -> None:
        if not self._failures:
            return
        failed_at, reason = max(self._failures.values())
        if time.monotonic() - failed_at > _REST_SECONDS:
            self._failures.clear()
        elif term in self._failures or self.is_resting:
            raise PendingError(reason)

    @cached_property
    def _model(self) -> _Model:
        """Made for the first new question, so that kept replies need neither torch nor the network."""
        settings = self._settings
        if self._local_model:
            from kindof.engine.models.chat.local import LocalModel

            return LocalModel(self._local_model, settings.longest_reply)

        from kindof.engine.models.chat.server import Server

        server = Server(settings.address, settings.model, settings.longest_reply, settings.timeout, self._patience)
        logging.getLogger("kindof").warning(notice(settings))  # on standard error, unless a program says otherwise
        return server
