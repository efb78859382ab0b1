"""Writes that outlast a power cut, and what to say when the disk refuses a write or a read."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from kindof.engine.errors import KindofError

DISK_FULL = "The disk is full. Free some space, then try again."
# torch, DuckDB, safetensors and SQLite raise types of their own, which only their text gives away.
_FULL_SIGNS = ("no space left on device", "quota exceeded", "disk is full", "not enough space on the", "file too large")
_NO_ROOM = 2**16


def is_full(error: BaseException) -> bool:
    return getattr(error, "errno", None) == errno.ENOSPC or any(sign in str(error).lower() for sign in _FULL_SIGNS)


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Raises KindofError in place of the errors of a full disk or a read-only folder."""
    try:
        yield
    except KindofError:
        raise
    except Exception as error:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        if not os.access(existing, os.W_OK):
            raise KindofError(f"{existing} is read-only. Allow writing to it, or work on a copy.") from error
        if is_full(error) or shutil.disk_usage(existing).free < _NO_ROOM:  # numpy does not say why a write fell short
            raise KindofError(DISK_FULL) from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write `path`, and any files beside it. They take existing files' places only once all are whole."""
    if not path.parent.is_dir():
        raise KindofError(f"There is no folder {path.parent} to write {path.name} into.")
    with writing_to(path.parent), TemporaryDirectory(prefix=".", dir=path.parent) as drafts:
        yield Path(drafts, path.name)
        for written in list(Path(drafts).iterdir()):
            sync(written)
            written.replace(path.with_name(written.name))


def sync(path: Path) -> None:
    """A file's content, or a folder's list of names."""
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    elif sys.platform != "win32":  # where a folder cannot be opened
        descriptor = os.open(path, os.O_RDONLY)
        with suppress(OSError):  # some network file systems decline
            os.fsync(descriptor)
        os.close(descriptor)


def unreadable(folder: Path, error: Exception) -> KindofError:
    return KindofError(
        f"{folder.parent.name}/{folder.name} is damaged or was deleted. "
        f"Build or add it again. If that does not mend it, first delete it on the Data page. ({error})"
    )
