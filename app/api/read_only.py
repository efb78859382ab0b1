"""A workspace as visitors hold it. All but the listed reads are refused, so no page can forget to check a write."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from kindof.app.api.workspace import Workspace
from kindof.engine.errors import KindofError

OWNER_ONLY = "Only the owner can change this workspace."
_STORE_READS = ("root", "get", "all", "ids", "unreadable", "has_folder", "is_usable")
_CATALOG_READS = ("path", "entries", "journal", "journal_after")
_QUEUE_READS = ("jobs",)


class _OnlyReads:
    """Stands in for an object. It passes on the attributes in `reads`, and refuses all others."""

    def __init__(self, original: object, reads: Sequence[str]) -> None:
        for name in reads:
            setattr(self, name, getattr(original, name))

    def __getattr__(self, name: str) -> Any:
        raise KindofError(OWNER_ONLY)


def read_only(workspace: Workspace) -> Workspace:
    """Guard a workspace for visitors.

    Args:
        workspace: The owner's workspace.

    Returns:
        A workspace on the same folder, whose store, catalog and queue raise KindofError at any write. It shares the
        loaded corpora and models with the owner's.
    """
    library: Any = copy(workspace.library)
    library.store = _OnlyReads(workspace.library.store, _STORE_READS)
    library.catalog = _OnlyReads(workspace.library.catalog, _CATALOG_READS)
    # A loaded run keeps the store that it was loaded with, and serves the owner too. So the owner's library loads it.
    library.run = workspace.library.run
    queue: Any = _OnlyReads(workspace.queue, _QUEUE_READS)

    guarded = Workspace(workspace.path, progress=False)
    guarded.library = library
    guarded.queue = queue
    return guarded
