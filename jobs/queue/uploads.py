"""Uploaded files wait where the queue's workers can read them, until they are imported.

Each upload has a folder of its own and keeps its name, because the name gives its format and is shown in evidence.
"""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath, PureWindowsPath

from kindof.engine.store import layout
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.queue.status import JobStatus

ABANDONED_SECONDS = 15 * 60  # since its form was last used
KEPT_SECONDS = 24 * 3600  # so that a failed or cancelled import can be resumed
_LONGEST_NAME = 200  # bytes
_HIDDEN = (".", "~$", "$RECYCLE", "Icon\r")  # how the names of hidden and system files start
_FOLDER_DIGITS = 16  # hexadecimal


def stage(queue: JobQueue, upload_id: str, name: str, content: bytes | memoryview) -> Path:
    """Write an upload, unless it is written already, and return its path."""
    path = _folder_of(queue, upload_id) / _safe_name(name)
    _write(queue, path.parent, {path: content})
    return path


def stage_folders(queue: JobQueue, upload_id: str, files: Mapping[str, bytes | memoryview]) -> list[Path]:
    """Write uploaded folders, whose files are given by their paths on the sender's machine. Returns the folders."""
    folder = _folder_of(queue, upload_id)
    contents: dict[Path, bytes | memoryview] = {}
    for name, content in files.items():
        parts = PurePosixPath(name).parts
        if any(part.startswith(_HIDDEN) for part in parts[1:]):  # a safe name would no longer be passed over
            continue
        path = folder.joinpath(*map(_safe_name, parts))
        while path in contents:  # the names differed only in odd characters
            path = path.with_name(f"_{path.name}")
        contents[path] = content
    _write(queue, folder, contents)
    return sorted({folder / path.relative_to(folder).parts[0] for path in contents})


def discard(paths: Iterable[Path]) -> None:
    """Delete uploads with their folders."""
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


def folders(queue: JobQueue) -> list[Path]:
    """The folder of each upload. A job that needs one has the folder's name among its `uses`."""
    # A shared queue's uploads lie in the workspace, where the user may keep other files beside them.
    return sorted(queue.state.uploads.glob("[0-9a-f]" * _FOLDER_DIGITS))


def delete(queue: JobQueue, folder: Path) -> None:
    """Delete an upload unless an active job needs it. Other jobs that need it can no longer resume, and go too."""
    jobs = _jobs_using(queue, folder)
    if any(job.active for job in jobs):
        return
    shutil.rmtree(folder, ignore_errors=True)  # its job may just have done so
    for job in jobs:
        if job.can_resume:
            queue.dismiss(job.id)


def sweep(queue: JobQueue) -> None:
    """Delete abandoned uploads. A form that is still open writes its file again when it is next used."""
    for folder in folders(queue):
        with suppress(FileNotFoundError):  # its job has just ended
            age = time.time() - folder.stat().st_mtime
            if age <= ABANDONED_SECONDS:
                continue
            if age > KEPT_SECONDS or not any(job.can_resume for job in _jobs_using(queue, folder)):
                delete(queue, folder)


def _folder_of(queue: JobQueue, upload_id: str) -> Path:
    return queue.state.uploads / hashlib.sha256(upload_id.encode()).hexdigest()[:_FOLDER_DIGITS]


def _write(queue: JobQueue, folder: Path, contents: Mapping[Path, bytes | memoryview]) -> None:
    """Write what is not written yet of one upload, and mark it as in use."""
    missing = [path for path, content in contents.items() if not path.exists() or path.stat().st_size != len(content)]
    if missing:
        queue.state.create()
        if queue.state.shared_url:  # its uploads lie in the workspace
            layout.create(queue.workspace)
    try:
        for path in missing:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents[path])
    except OSError:  # half an upload would keep a full disk full
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if contents:
        os.utime(folder)


def _jobs_using(queue: JobQueue, folder: Path) -> list[JobStatus]:
    return [job for job in queue.jobs() if folder.name in job.uses]


def _safe_name(name: str) -> str:
    """The sender's name for a file, without its folders or odd characters."""
    last_part = PureWindowsPath(name).name  # it splits at both kinds of slash
    plain = re.sub(r"[^\w .()-]", "_", last_part)
    shortened = plain.encode()[-_LONGEST_NAME:].decode(errors="ignore")  # the end holds the format
    return shortened.strip(". ") or "upload"
