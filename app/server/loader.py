"""Load runs in the background, so that no page waits for torch, and give back what is no longer needed."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary, WeakSet

from kindof.app.api.workspace import Workspace
from kindof.engine.errors import KindofError
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run

_TIDY_SECONDS = 5
_FIRST_PAGE_SECONDS = 2  # left to the first page, which loading would slow down


class Loader:
    """Loads each run once, for all sessions."""

    def __init__(self) -> None:
        self._threads: WeakKeyDictionary[Run, threading.Thread] = WeakKeyDictionary()
        self._were_loaded: WeakSet[Run] = WeakSet()
        self._lock = threading.Lock()

    def pending(self, runs: Sequence[Run], patience: float = 0) -> frozenset[str]:
        """Start loading these runs, and return the ids of those that are not ready after `patience` seconds each.

        Slow runs get no patience. They load after the others, which would otherwise queue behind their large models.
        """
        quick = {run: self._thread_for(run, []) for run in runs if not run.method.slow}
        slow = {run: self._thread_for(run, list(quick.values())) for run in runs if run.method.slow}
        for thread in quick.values():
            thread.join(patience)
        return frozenset(run.id for run, thread in (quick | slow).items() if thread.is_alive())

    def _thread_for(self, run: Run, after: list[threading.Thread]) -> threading.Thread:
        with self._lock:
            if run.is_loaded:
                self._were_loaded.add(run)
            elif run in self._were_loaded:  # it has been unloaded since
                self._were_loaded.remove(run)
                del self._threads[run]
            if run not in self._threads:
                self._threads[run] = _in_background(partial(_load, after=after), run)
            return self._threads[run]


def prepare_for_first_run() -> None:
    """While the user adds their text, load what a Consensus needs whatever the corpus: torch, and WordNet's nouns."""
    time.sleep(_FIRST_PAGE_SECONDS)
    hierarchy()
    import torch  # noqa: F401


def keep_tidy(workspace: Workspace) -> None:
    """For as long as the server runs, free what was deleted, left idle or abandoned, even if no page is open."""
    while True:
        time.sleep(_TIDY_SECONDS)
        with suppress(KindofError, OSError):  # a page meets the same error, and shows it
            workspace.disk.free_unneeded()


def _load(run: Run, after: list[threading.Thread]) -> None:
    """Ask for all that a first query needs. The run and its corpus keep what they load."""
    for thread in after:
        thread.join()
    with suppress(KindofError):  # the run's column meets the same error, and shows it
        run.pool(Filters())
        run.load()
        run.corpus.inflections("")
        _in_background(_prepare, run)


def _prepare(run: Run) -> None:
    """Load what only some queries need. The run counts as ready meanwhile."""
    with suppress(KindofError):
        run.prepare()


def _in_background(work: Callable[[Run], None], run: Run) -> threading.Thread:
    thread = threading.Thread(target=work, args=(run,), daemon=True)
    thread.start()
    return thread
