"""Writes that outlast a power cut, and what to say when the disk refuses a write or a read."""

import errno
import os
import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from kindof.engine.errors import ArtifactError, KindofError, RetryableError

DISK_FULL = "The disk is full. Free some space, then try again."
# torch, DuckDB, safetensors and SQLite raise types of their own, which only their text gives away.
_FULL_SIGNS = ("no space left on device", "quota exceeded", "disk is full", "not enough space on the", "file too large")
_NO_ROOM_BYTES = 2**16
_WAITS_FOR_OPEN_FILES = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2)  # seconds


def is_full(error: BaseException) -> bool:
    if getattr(error, "errno", None) == errno.ENOSPC:
        return True
    message = str(error).lower()
    return any(sign in message for sign in _FULL_SIGNS)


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
            raise RetryableError(f"{existing} is read-only. Allow writing to it, or work on a copy.") from error
        # numpy does not say why a write fell short, so the free space is looked at too.
        if is_full(error) or shutil.disk_usage(existing).free < _NO_ROOM_BYTES:
            raise RetryableError(DISK_FULL) from error
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Where to write `path`, and any files beside it. They take existing files' places only once all are whole."""
    if not path.parent.is_dir():
        raise KindofError(f"There is no folder {path.parent} to write {path.name} into.")
    # Not `tempfile`'s folder. On Windows that one tries names without end where writing is forbidden,
    # and its files stay private to the writer after they have moved.
    drafts = path.with_name(f".{uuid.uuid4().hex[:12]}")
    with writing_to(path.parent):
        drafts.mkdir()
        try:
            yield drafts / path.name
            for written in list(drafts.iterdir()):
                sync(written)
                move(written, path.with_name(written.name))
        finally:
            shutil.rmtree(drafts, ignore_errors=True)


def move(source: Path, target: Path) -> None:
    """Rename a file, over any other, or a folder. Windows refuses while a virus scanner or an indexer has it open."""
    for seconds in _WAITS_FOR_OPEN_FILES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(seconds)
    source.replace(target)


def sync(path: Path) -> None:
    """Flush a file's content, or a folder's list of names, to the disk."""
    if path.is_file():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    elif sys.platform != "win32":  # where a folder cannot be opened
        descriptor = os.open(path, os.O_RDONLY)
        with suppress(OSError):  # some network file systems decline
            os.fsync(descriptor)
        os.close(descriptor)


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Raises ArtifactError if a library cannot load an artifact's files, as when someone has written them by hand.

    The libraries share no type of error for that.
    """
    try:
        yield
    except (KindofError, MemoryError):
        raise
    except Exception as error:
        raise unreadable(folder, error) from error


def unreadable(folder: Path, error: Exception) -> ArtifactError:
    return ArtifactError(
        f"{folder.parent.name}/{folder.name} is damaged or was deleted. "
        f"Build or add it again. If that does not mend it, first delete it on the Data page. ({error})"
    )


def cache_folder() -> Path:
    """The user's folder for what can be made again. No workspace can supply its content."""
    return Path(os.environ.get("KINDOF_CACHE") or platformdirs.user_cache_dir("kindof")).resolve()


def user_folder() -> Path:
    """The user's folder for queues, tokens and chosen addresses. No workspace can supply its content."""
    return Path(os.environ.get("KINDOF_STATE") or platformdirs.user_state_path("kindof", appauthor=False)).resolve()
