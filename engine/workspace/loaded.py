"""What has been loaded from a workspace, kept so that all threads share one copy."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TypeVar

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import ArtifactError
from kindof.engine.runs.run import Run
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store

T = TypeVar("T")
_IDLE_SECONDS = 600  # after which a run gives up its place on the GPU


class _Entry(NamedTuple):
    artifact: Artifact
    depends_on: object
    loaded: Any


class Loaded:
    def __init__(self) -> None:
        self._entries: dict[str, _Entry] = {}  # by the artifact's label
        self._lock = threading.RLock()  # loading a run loads its voters

    def get(self, artifact: Artifact, load: Callable[[], T], depends_on: object = None) -> T:
        """The result of `load`, which runs again only once the artifact or `depends_on` has been replaced."""
        with self._lock:
            entry = self._entries.get(artifact.label)
            # An artifact that was deleted and built again has the same id, but may hold other weights.
            if entry is None or entry.artifact.created != artifact.created or entry.depends_on != depends_on:
                self.release([artifact.label])
                entry = _Entry(artifact, depends_on, load())
                self._entries[artifact.label] = entry
            loaded: T = entry.loaded
            return loaded

    def release(self, labels: Collection[str]) -> None:
        """Forget these artifacts, and give back their memory and the disk behind their mapped files."""
        with self._lock:
            entries = [self._entries.pop(label) for label in labels if label in self._entries]
        _unload([entry.loaded for entry in entries])

    def release_unneeded(self, store: Store) -> None:
        """Release what any process has deleted or replaced. Runs left idle leave the GPU, where builds need room."""
        with self._lock:
            entries = list(self._entries.values())
        self.release([entry.artifact.label for entry in entries if not _is_stored(store, entry.artifact)])

        if _gpu_in_use():
            runs = [entry.loaded for entry in entries if isinstance(entry.loaded, Run)]
            _unload([run for run in runs if run.is_loaded and time.monotonic() - run.last_used > _IDLE_SECONDS])


def _is_stored(store: Store, artifact: Artifact) -> bool:
    try:
        return store.get(artifact.spec.kind, artifact.id).created == artifact.created
    except ArtifactError:
        return False


def _unload(objects: list[Any]) -> None:
    holders = [holder for holder in objects if isinstance(holder, Run | Corpus)]
    if not holders:
        return
    for holder in holders:
        holder.unload()
    gc.collect()  # scorers lie in cycles, through their caches
    if _gpu_in_use():
        sys.modules["torch"].cuda.empty_cache()  # torch keeps freed memory for itself


def _gpu_in_use() -> bool:
    cuda = sys.modules.get("torch.cuda")  # importing torch just to ask would take a second
    return hasattr(cuda, "is_initialized") and bool(cuda and cuda.is_initialized())
