"""Uploaded files wait where the queue's workers can read them, until they are imported.

Each upload has a folder of its own and keeps its name, because the name gives its format and is shown in evidence.
"""

import hashlib
import re
import shutil
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from kindof.jobs.queue.job_queue import JobQueue

KEPT_SECONDS = 24 * 3600  # so that a failed or cancelled import can be resumed
_LONGEST_NAME = 200  # bytes
_FOLDER_DIGITS = 16  # hexadecimal


def stage(queue: JobQueue, upload_id: str, name: str, content: bytes | memoryview) -> Path:
    """Write an upload, unless it is written already, and return its path."""
    folder_name = hashlib.sha256(upload_id.encode()).hexdigest()[:_FOLDER_DIGITS]
    path = queue.state.uploads / folder_name / _safe_name(name)
    if path.exists() and path.stat().st_size == len(content):
        return path

    queue.state.create()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.write_bytes(content)
    except OSError:  # half a file would keep a full disk full
        discard([path])
        raise
    return path


def discard(paths: Iterable[Path]) -> None:
    """Delete uploads with their folders."""
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


def sweep(queue: JobQueue) -> None:
    """Delete old uploads that no active job needs."""
    # A shared queue's uploads lie in the workspace, where the user may keep other files beside them.
    for folder in queue.state.uploads.glob("[0-9a-f]" * _FOLDER_DIGITS):
        with suppress(FileNotFoundError):  # its job has just ended
            age = time.time() - folder.stat().st_mtime
            if age > KEPT_SECONDS and not _is_needed(queue, folder):
                shutil.rmtree(folder)


def _is_needed(queue: JobQueue, folder: Path) -> bool:
    return any(job.active and folder.name in job.uses for job in queue.jobs())


def _safe_name(name: str) -> str:
    """The sender's name for a file, without its folders or odd characters."""
    last_part = PureWindowsPath(name).name  # it splits at both kinds of slash
    plain = re.sub(r"[^\w .()-]", "_", last_part)
    shortened = plain.encode()[-_LONGEST_NAME:].decode(errors="ignore")  # the end holds the format
    return shortened.strip(". ") or "upload"
