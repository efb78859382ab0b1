import os
import time

import pytest

from kindof.engine.errors import KindofError
from kindof.engine.progress import silent
from kindof.jobs.plans import imports
from kindof.jobs.queue import uploads
from kindof.jobs.queue.job_queue import JobQueue


@pytest.fixture
def queue(tmp_path):
    return JobQueue(tmp_path)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../notes.txt", "notes.txt"),
        ("C:\\Users\\ann\\Bericht März.csv.gz", "Bericht März.csv.gz"),
        ("..", "upload"),
        ("a\0b?.txt", "a_b_.txt"),
        ("é" * 300 + ".csv", "é" * 98 + ".csv"),
    ],
)
def test_an_upload_stays_in_its_own_folder_and_keeps_its_format(queue, name, safe):
    path = uploads.stage(queue, "../one", name, b"text")
    assert path.name == safe
    assert path.parent.parent == queue.state.uploads
    assert path.read_bytes() == b"text"


def test_old_uploads_are_swept_unless_a_job_waits_for_them(queue):
    old, needed, new = (uploads.stage(queue, upload, "v.txt", b"dog 1 2") for upload in "abc")
    for path in (old, needed):
        os.utime(path.parent, (0, 0))
    job = imports.vectors_job("mine", needed, "utf-8")
    queue.submit(job.title, job.stages)
    uploads.sweep(queue)
    assert [path.exists() for path in (old, needed, new)] == [False, True, True]


def test_an_import_deletes_its_upload_and_can_be_repeated(queue):
    files = [str(uploads.stage(queue, "a", "v.txt", b"dog 1 2"))]
    for _ in range(2):
        imports.add_vectors(queue.workspace, silent, files, "mine", "utf-8")
    assert list(queue.state.uploads.iterdir()) == []
    with pytest.raises(KindofError, match="Upload them again"):
        imports.add_vectors(queue.workspace, silent, files, "other", "utf-8")


def test_an_hour_old_upload_is_kept_only_for_a_job_that_can_resume(queue):
    abandoned, cancelled, in_use = (uploads.stage(queue, upload, "v.txt", b"dog 1 2") for upload in "abc")
    job = imports.vectors_job("mine", cancelled, "utf-8")
    queue.cancel(queue.submit(job.title, job.stages))
    for path in (abandoned, cancelled, in_use):
        os.utime(path.parent, (time.time() - 3600,) * 2)
    uploads.stage(queue, "c", "v.txt", b"dog 1 2")  # its form is drawn again
    uploads.sweep(queue)
    assert [path.exists() for path in (abandoned, cancelled, in_use)] == [False, True, True]

    os.utime(cancelled.parent, (0, 0))
    uploads.sweep(queue)
    assert not cancelled.exists() and queue.jobs() == []
