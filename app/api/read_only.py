"""A workspace as visitors hold it. All but the listed reads are refused, so no page can forget to check a write."""

from copy import copy
from typing import Any

from kindof.app.api.workspace import Workspace
from kindof.engine.errors import KindofError

OWNER_ONLY = "Only the owner can change this workspace."
_STORE_READS = (
    *("root", "get", "all", "ids", "unreadable", "has_folder", "is_usable"),
    *("damage", "find", "reading", "record", "sound"),
)


class _Reads:
    def __init__(self, whole: object, *names: str) -> None:
        vars(self).update({name: getattr(whole, name) for name in names if hasattr(whole, name)})

    def __getattr__(self, name: str) -> Any:
        raise KindofError(OWNER_ONLY)


def read_only(workspace: Workspace) -> Workspace:
    """It shares the loaded corpora and models with `workspace`."""
    guarded: Any = Workspace(workspace.path, progress=False)
    guarded.library = copy(workspace.library)
    guarded.library.run = workspace.library.run  # a loaded run keeps its store, and serves the owner too
    guarded.library.store = _Reads(workspace.library.store, *_STORE_READS)
    guarded.library.catalog = _Reads(workspace.library.catalog, "path", "entries", "journal")
    guarded.queue = _Reads(workspace.queue, "jobs")
    return guarded  # type: ignore[no-any-return]
