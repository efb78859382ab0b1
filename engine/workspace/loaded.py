"""What has been loaded from a workspace, kept so that all threads share one copy."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from kindof.engine.store.artifacts import Artifact

T = TypeVar("T")


class Loaded:
    def __init__(self) -> None:
        self._versions: dict[str, object] = {}  # by the artifact's label, as is the next
        self._objects: dict[str, Any] = {}
        self._lock = threading.RLock()  # loading a run loads its voters

    def get(self, artifact: Artifact, load: Callable[[], T], depends_on: object = None) -> T:
        """The result of `load`, which runs again only once the artifact or `depends_on` has been replaced."""
        # An artifact that was deleted and built again has the same id, but may hold other weights.
        version = (artifact.created, depends_on)
        with self._lock:
            if self._versions.get(artifact.label) != version:
                self._objects[artifact.label] = load()
                self._versions[artifact.label] = version
            loaded: T = self._objects[artifact.label]
            return loaded

    def forget(self, artifact: Artifact) -> None:
        """Its memory, and the disk behind its mapped files, are given back once nothing else holds it."""
        with self._lock:
            self._versions.pop(artifact.label, None)
            self._objects.pop(artifact.label, None)
