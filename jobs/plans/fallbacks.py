"""The nearest run that can be made, when a model cannot be had, a voter fails, or the corpus is not English.

A plan foresees it with the same rules by which its job then finds it, when downloads and voters may still fail.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError, RetryableError
from kindof.engine.methods import find_method
from kindof.engine.methods.base import Method
from kindof.engine.models.pretrained import hub, model_copies
from kindof.engine.models.pretrained.defaults import PINNED
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.method_settings import named_models

# A run's facts, if it is not the one that was asked for
LACKED = "lacked"  # what it did without and why, in sentences
_ASKED_SETTINGS = "asked_settings"  # the values of the settings that had to change

_NOT_ENGLISH = "the corpus is not in English."
_OFFLINE = "offline, nothing is downloaded. Building it again with a network gives the full run."
_NO_DOWNLOAD = "a download failed. Building it again with a network gives the full run."


class _MissingModelError(RetryableError):
    def __init__(self, message: str, reason: str) -> None:
        super().__init__(message)
        self.reason = reason


def lack_of(run: Artifact) -> Facts:
    """Those of a run's facts that say what it lacked. Empty for a full run."""
    return {name: run.facts[name] for name in (LACKED, _ASKED_SETTINGS) if name in run.facts}


def lack_in(made: Spec, asked: Spec, sentences: str) -> Facts:
    """The facts of a run that is made in place of the one that was asked for."""
    changed = {name: value for name, value in asked.settings.items() if made.settings[name] != value}
    return {LACKED: sentences, _ASKED_SETTINGS: changed}


def asked_settings(run: Artifact) -> dict[str, Any]:
    return {**run.spec.settings, **run.facts.get(_ASKED_SETTINGS, {})}


def suits(method: Method, corpus: Corpus, has_gold: bool) -> bool:
    """The lexicon is English, so in another language a method that learns from it needs a gold set, or voters."""
    if corpus.english:
        return True
    if method.needs_english or method.looks_up_lexicon:
        return False
    return has_gold or method.can_lack_voters or "lexicon" not in method.learns_from


def models_of(spec: Spec) -> list[str]:
    """The pretrained models that a run uses itself, each by its name on the hub or its id."""
    method = find_method(spec.maker)
    named = named_models(method.settings, spec.settings)
    return [*named.values(), *method.fixed_models(method.settings(**spec.settings))]


class Fallbacks:
    def __init__(
        self,
        library: Library,
        planned: Sequence[Spec],
        offline: bool,
        fetch: Callable[[str], None],
        make: Callable[[Spec, Spec, Facts], None],
    ) -> None:
        """`fetch` gets a model. `make` is given a planned run, the nearest one, and what that lacks. Both may raise."""
        self.planned = {spec.id: spec for spec in planned}
        self.by_planned_id: dict[str, Spec] = {}  # the nearest runs so far, each after its voters
        self.offline = offline
        self._library = library
        self._fetch = fetch
        self._make = make
        self._failed_download: RetryableError | None = None

    def nearest(self, spec: Spec, is_optional: bool = False) -> Spec:
        """Raises if there is none. `is_optional` is for a voter that its run can do without."""
        if spec.id in self.by_planned_id:
            return self.by_planned_id[spec.id]
        method = find_method(spec.maker)
        lacked: dict[str, list[str]] = defaultdict(list)  # by the reason
        nearest = replace(spec, inputs=self._inputs(spec, lacked))

        lack: Facts = {}
        try:
            self._get_models(nearest, is_needed=not (is_optional or method.without_models))
        except _MissingModelError as error:
            # A model of the user's own choice is never dropped: its name may be misspelt.
            if not method.without_models or not PINNED.keys() >= set(models_of(spec)):
                raise
            lacked[error.reason] += [f"the model {model.rpartition('/')[2]}" for model in models_of(spec)]
            lack[_ASKED_SETTINGS] = {name: spec.settings[name] for name in method.without_models}
            nearest = replace(nearest, settings=spec.settings | method.without_models)

        if lacked:
            lack[LACKED] = " ".join(f"Built without {_listed(parts)}: {reason}" for reason, parts in lacked.items())
        self._make(spec, nearest, lack)
        self.by_planned_id[spec.id] = nearest
        return nearest

    def _inputs(self, spec: Spec, lacked: dict[str, list[str]]) -> dict[str, str]:
        """The run's inputs with the nearest of each planned voter. Those that it must do without go into `lacked`."""
        method = find_method(spec.maker)
        corpus = self._library.corpus(spec.inputs["corpus"])
        inputs = dict(spec.inputs)
        for name, voter_id in voter_ids(spec).items():
            if voter_id not in self.planned:
                continue
            voter = self.planned[voter_id]
            if not method.can_lack_voters:
                inputs[name] = self.nearest(voter).id
                continue

            try:
                if suits(find_method(name), corpus, "gold" in voter.inputs):
                    inputs[name] = self.nearest(voter, is_optional=True).id
                    continue
                reason = _NOT_ENGLISH
            except Exception as error:  # whatever is wrong with one voter, the others still give an answer
                reason = _why_left_out(error)
            del inputs[name]
            lacked[reason].append(find_method(name).title)

        if lacked and not voter_ids(replace(spec, inputs=inputs)):
            raise RetryableError(f"None of the voters of {method.title} could be built: {next(iter(lacked))}")
        return inputs

    def _get_models(self, spec: Spec, is_needed: bool) -> None:
        if self._library.store.is_usable("runs", spec.id):
            return
        for model in models_of(spec):
            if model in PINNED and not is_needed and not self._library.corpus(spec.inputs["corpus"]).english:
                raise _MissingModelError(f"{model} reads only English.", _NOT_ENGLISH)
            if not model_copies.is_at_hand(self._library.store, model):
                self._download(model)

    def _download(self, model: str) -> None:
        if self.offline or hub.is_switched_off():
            raise _MissingModelError(
                f"{model} is no folder and is not on this machine, and the build is offline. "
                "Build again with a network, or give a folder that holds the model.",
                _OFFLINE,
            )
        if self._failed_download and model in PINNED:  # a network that hangs is waited for once
            raise _MissingModelError(str(self._failed_download), _NO_DOWNLOAD)
        try:
            self._fetch(model)
        except RetryableError as error:
            if model not in PINNED:
                raise
            self._failed_download = error
            raise _MissingModelError(str(error), _NO_DOWNLOAD) from error


class Forecast(Fallbacks):
    """What the `wanted` runs will be if every download and voter succeeds. It fetches and makes nothing."""

    def __init__(self, library: Library, planned: Sequence[Spec], offline: bool, wanted: Sequence[Spec]) -> None:
        self.downloads: list[str] = []
        self.lacks: dict[str, str] = {}  # by method
        super().__init__(library, planned, offline or hub.is_switched_off(), self._note_download, self._note_lack)
        for spec in wanted:
            with suppress(RetryableError):  # its job will say why
                self.nearest(spec)
            self.by_planned_id.setdefault(spec.id, spec)

    def expected(self, spec: Spec) -> Spec:
        return self.by_planned_id[spec.id]

    def _note_download(self, model: str) -> None:
        if model not in self.downloads:
            self.downloads.append(model)

    def _note_lack(self, planned: Spec, nearest: Spec, lack: Facts) -> None:
        if lack:
            self.lacks[planned.maker] = lack[LACKED]


def _why_left_out(error: Exception) -> str:
    if isinstance(error, _MissingModelError):
        return error.reason
    if isinstance(error, KindofError):
        return f"building failed. {error}"
    logging.getLogger(__name__).error("A voter failed", exc_info=error)  # goes to the job's log
    return f"building failed with {type(error).__name__}. Build it alone to see why."


def _listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
