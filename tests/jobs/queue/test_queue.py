"""The queue with real workers and stages."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from kindof.engine.errors import KindofError
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.stage import LANGUAGE_LANE, Stage

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

TRAIN = Stage("Train", "queue_actions:train", {})
CLIENT = """
import sys
from pathlib import Path
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.stage import Stage

queue = JobQueue(Path(sys.argv[1]))
(job,) = queue.wait([queue.submit("Build", [Stage("Train", "queue_actions:train", {})])], lambda jobs: None)
print(job.id, job.state)
"""


@pytest.fixture
def queue(tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_STATE", str(tmp_path / "state"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    (tmp_path / "workspace").mkdir()
    return JobQueue(tmp_path / "workspace")


@pytest.fixture
def client(queue):
    """Another command, which has submitted a job and waits for it."""
    command = [sys.executable, "-c", CLIENT, str(queue.workspace)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            until(queue.jobs)
            yield process
        finally:
            process.kill()


def note(text):
    return Stage(text, "queue_actions:note", {"text": text})


def notes(queue):
    return (queue.workspace / "notes").read_text().splitlines()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def finish(queue, *job_ids):
    (queue.workspace / "go").touch()
    deadline = time.monotonic() + 60

    def on_update(jobs):
        assert time.monotonic() < deadline, jobs

    return queue.wait(job_ids, on_update)


def halfway(queue, job_id):
    """Waits for training to pause, and returns the pids of the worker, the stage and the stage's own child."""
    until(lambda: any(stage.fraction == 0.5 for stage in queue.status(job_id).stages))
    return [int(pid) for pid in (queue.workspace / "pids").read_text().split()]


def alive(*pids):
    for pid in map(int, pids):
        with suppress(ProcessLookupError, FileNotFoundError):
            os.kill(pid, 0)
            # In a container, nothing may ever reap a dead orphan.
            if sys.platform != "linux" or ") Z " not in Path(f"/proc/{pid}/stat").read_text():
                return True
    return False


def test_listing_an_unused_queue_creates_nothing_and_loads_no_dbos(queue, tmp_path):
    script = (
        "import sys, pathlib; from kindof.jobs.queue.job_queue import JobQueue; "
        "print(JobQueue(pathlib.Path()).jobs(), 'dbos' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[] False"
    assert not (tmp_path / "state").exists()


def test_progress_and_time_remaining_arrive_despite_stray_prints(queue):
    job_id = queue.submit("Build", [note("before"), TRAIN, note("after")])
    assert queue.status(job_id).state == "waiting"
    with queue.worker():
        halfway(queue, job_id)
        job = queue.status(job_id)
        assert job.active
        assert [stage.state for stage in job.stages] == ["done", "running", "waiting"]
        assert job.stages[1].phase == "Training"
        assert job.stages[1].seconds_left is not None
        (job,) = finish(queue, job_id)
    assert (job.state, job.error, job.active) == ("done", None, False)
    assert [point.training_loss for point in job.stages[1].losses] == [1 / step for step in range(1, 11)]
    assert job.stages[1].losses[-1].held_out_loss == 2.0


def test_jobs_run_in_the_order_of_submission_and_are_listed_newest_first(queue):
    job_ids = [queue.submit(letter, [note(letter)]) for letter in "abcdef"]
    finish(queue, *job_ids)
    assert notes(queue) == list("abcdef")
    assert [job.title for job in queue.jobs()] == list("fedcba")


@posix_only
def test_the_main_lane_goes_on_beside_a_language_model_and_after_its_resumption(queue):
    with queue.worker():
        training = queue.submit("Build", [TRAIN], LANGUAGE_LANE)
        behind = queue.submit("Behind", [note("behind")], LANGUAGE_LANE)
        halfway(queue, training)
        beside = queue.submit("Beside", [note("beside")])
        until(lambda: queue.status(beside).state == "done")
        assert queue.status(behind).state == "waiting"

        queue.cancel(training)
        resumed = queue.resume(training)
        until(lambda: "train from 5" in notes(queue))
        again = queue.submit("Again", [note("again")])
        until(lambda: queue.status(again).state == "done")
        finish(queue, resumed)
    assert notes(queue) == ["train from 0", "beside", "behind", "train from 5", "again"]


@posix_only
def test_stages_share_a_process_until_one_fails_or_none_is_left_and_keep_their_own_logs(queue):
    first, second, third = (Stage(text, "queue_actions:note_process", {"text": text}) for text in "abc")
    failing = Stage("Fail", "queue_actions:fail", {"how": "bug"})
    job_ids = [queue.submit("Build", [first, second, failing]), queue.submit("Later", [third])]
    with queue.worker():
        finish(queue, *job_ids)
        pids = notes(queue)
        until(lambda: not alive(*pids))
    assert pids[0] == pids[1] != pids[2]
    assert queue.state.log(job_ids[0]).read_text().startswith("a\nb\nTraceback")
    assert queue.state.log(job_ids[1]).read_text() == "c\n"


def test_the_same_stages_are_queued_again_only_after_their_job_has_ended(queue):
    first = queue.submit("Build", [note("a")])
    assert queue.submit("Build again", [note("a")]) == first
    queue.cancel(first)
    assert queue.submit("Build", [note("a")]) != first


def test_a_failure_ends_the_job_and_is_explained(queue):
    causes = [Stage("Fail", "queue_actions:fail", {"how": how}) for how in ("user", "memory", "disk", "bug")]
    causes.append(Stage("Vanish", "queue_actions:vanish", {}))
    job_ids = [queue.submit("Build", [cause, note("never")]) for cause in causes]
    jobs = finish(queue, *job_ids)
    for job in jobs:
        assert job.state == "failed"
        assert [stage.state for stage in job.stages] == ["failed", "waiting"]
    user, memory, disk, bug, vanished = jobs
    assert user.error == "Line 3 of terms.csv is empty."
    assert "not enough memory" in memory.error
    assert "disk is full" in disk.error
    assert "stopped unexpectedly" in vanished.error
    log = queue.state.log(bug.id)
    assert bug.error.startswith("ValueError: bad shape")
    assert str(log) in bug.error
    assert "Traceback" in log.read_text()


def test_a_job_whose_function_has_moved_says_to_ask_for_it_again(queue):
    moved = ["kindof.jobs.actions:make_run", "kindof.gone.actions:make_run", "queue_actions:gone"]
    job_ids = [queue.submit("Build", [Stage("Train", action, {})]) for action in moved]
    for job in finish(queue, *job_ids):
        assert job.state == "failed"
        assert "Ask for it again" in job.error
        assert "traceback" not in job.error


def test_a_bug_in_importing_a_stages_module_is_not_taken_for_a_move(queue, tmp_path, monkeypatch):
    (tmp_path / "lacks_a_module.py").write_text("import lacks")  # a name with which its own begins
    (tmp_path / "lacks_an_attribute.py").write_text("import os\nos.nothing")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    actions = ["lacks_a_module:train", "lacks_an_attribute:train"]
    job_ids = [queue.submit("Build", [Stage("Train", action, {})]) for action in actions]
    without_module, without_attribute = finish(queue, *job_ids)
    assert without_module.error.startswith("ModuleNotFoundError: No module named 'lacks' (the traceback is in")
    assert without_attribute.error.startswith("AttributeError: module 'os' has no attribute 'nothing'")


@posix_only
def test_a_cancelled_job_stops_and_resumes_from_its_checkpoint(queue):
    with queue.worker():
        job_id = queue.submit("Build", [TRAIN, note("after")])
        _, stage, helper = halfway(queue, job_id)
        assert os.getpriority(os.PRIO_PROCESS, stage) == os.nice(0)  # or other programs would starve it
        with pytest.raises(KindofError, match="is running"):
            queue.resume(job_id)
        queue.cancel(job_id)
        until(lambda: not alive(stage, helper))
        assert [stage.state for stage in queue.status(job_id).stages] == ["cancelled", "waiting"]
        (job,) = finish(queue, queue.resume(job_id))
    assert job.state == "done"
    assert notes(queue) == ["train from 0", "train from 5", "after"]
    assert queue.jobs() == [job]
    with pytest.raises(KindofError, match="no job"):
        queue.status(job_id)


@posix_only
def test_a_killed_stage_fails_its_job_in_plain_words(queue):
    with queue.worker():
        job_id = queue.submit("Build", [TRAIN])
        _, stage, helper = halfway(queue, job_id)
        os.kill(stage, signal.SIGKILL)
        (job,) = finish(queue, job_id)
        until(lambda: not alive(helper))
    assert "was killed" in job.error


@posix_only
def test_a_killed_worker_is_replaced_and_its_job_continues_ahead_of_later_ones(queue):
    with queue.worker():
        job_ids = [queue.submit("Build", [note("before"), TRAIN]), queue.submit("Later", [note("later")])]
        pids = halfway(queue, job_ids[0])
        os.kill(pids[0], signal.SIGKILL)
        until(lambda: not alive(*pids))
        job, _ = finish(queue, *job_ids)
    assert notes(queue) == ["before", "train from 0", "train from 5", "later"]
    assert len(job.stages[1].losses) == 10
    assert not alive(*(queue.workspace / "pids").read_text().split())


@posix_only
def test_leaving_the_worker_block_stops_everything_and_keeps_the_job(queue):
    with queue.worker():
        job_id = queue.submit("Build", [TRAIN])
        worker, stage, _ = halfway(queue, job_id)
    assert not alive(worker, stage)
    assert finish(queue, job_id)[0].state == "done"
    assert notes(queue) == ["train from 0", "train from 5"]


def test_two_clients_share_one_run_of_the_same_job(queue, client):
    with queue.worker():
        job_id = queue.submit("Build", [TRAIN])
        halfway(queue, job_id)
        finish(queue, job_id)
    assert client.communicate(timeout=60) == (f"{job_id} done\n", "")
    assert notes(queue) == ["train from 0"]


@posix_only
def test_a_standby_takes_over_when_the_working_command_is_killed(queue, client):
    job_id = queue.jobs()[0].id
    pids = halfway(queue, job_id)
    with queue.worker():
        client.kill()
        until(lambda: not alive(*pids))
        assert finish(queue, job_id)[0].state == "done"
    assert notes(queue) == ["train from 0", "train from 5"]


@posix_only
def test_ctrl_c_cancels_the_awaited_jobs_only(queue):
    awaited = queue.submit("Build", [TRAIN])
    other = queue.submit("Other", [TRAIN, note("other")])

    def interrupt(jobs):
        if jobs[0].stages[0].fraction == 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        queue.wait([awaited], interrupt)
    assert queue.status(awaited).state == "cancelled"
    assert queue.status(other).active


def test_waiting_fails_with_the_reason_when_no_worker_can_start(queue, tmp_path, monkeypatch):
    job_id = queue.submit("Build", [note("a")])
    (tmp_path / "dbos.py").write_text("raise ImportError('a broken installation')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(KindofError, match=r"could not start.*a broken installation"):
        finish(queue, job_id)


def test_a_damaged_queue_says_how_to_mend_it(queue):
    queue.state.create()
    queue.state.database.write_text("not a database " * 100)
    with pytest.raises(KindofError, match="delete that folder"):
        queue.jobs()
