"""Uploaded files wait in the queue's folder, outside the workspace, until they are imported."""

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


def stage(queue: JobQueue, upload_id: str, name: str, content: bytes | memoryview) -> Path:
    """Writes each upload once, in a folder of its own, since the name gives its format and stands in evidence."""
    plain = re.sub(r"[^\w .()-]", "_", PureWindowsPath(name).name)
    safe = plain.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "upload"
    path = queue.state.uploads / hashlib.sha256(upload_id.encode()).hexdigest()[:16] / safe
    if not path.exists() or path.stat().st_size != len(content):
        queue.state.create()
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.write_bytes(content)
        except OSError:  # half a file would keep a full disk full
            discard([path])
            raise
    return path


def discard(paths: Iterable[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


def sweep(queue: JobQueue) -> None:
    """Deletes old uploads that no active job needs."""
    for folder in queue.state.uploads.glob("[0-9a-f]" * 16):  # in a workspace, the user may have files beside ours
        with suppress(FileNotFoundError):  # its job has just ended
            old = time.time() - folder.stat().st_mtime > KEPT_SECONDS
            if old and not any(job.active and folder.name in job.uses for job in queue.jobs()):
                shutil.rmtree(folder)
