"""Reading weights from a workspace, which may be damaged."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kindof.engine.errors import KindofError
from kindof.engine.store.disk import unreadable


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Names the artifact whose files fail to load. The libraries share no type of error for that."""
    try:
        yield
    except (KindofError, MemoryError):
        raise
    except Exception as error:
        raise unreadable(folder, error) from error
