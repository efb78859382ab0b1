"""Workers that share a queue through a real PostgreSQL server, each with a state folder as on a machine of its own."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.methods import METHODS
from kindof.jobs.plans import builds
from kindof.jobs.stage import Stage

KINDOF = str(Path(sys.executable).with_name("kindof"))
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs PostgreSQL's server programs")
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--username=kindof", "--auth=trust", "--no-sync")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c fsync=off")
        yield f"postgresql://kindof@127.0.0.1:{port}/kindof"
        run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture
def shared(workspace, postgres, monkeypatch):
    monkeypatch.setenv("KINDOF_QUEUE", postgres)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    return Workspace(workspace.path, progress=False)


@pytest.fixture
def start_worker(shared, tmp_path):
    with ExitStack() as stack:

        def start(machine):
            environment = os.environ | {"KINDOF_STATE": str(tmp_path / machine), "MACHINE": machine}
            process = stack.enter_context(
                subprocess.Popen([KINDOF, "worker", "--workspace", shared.path], env=environment)
            )
            stack.callback(process.kill)
            return process

        yield start


def until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def log(workspace, event):
    """(machine, run) pairs, as `queue_actions.logged_run` wrote them."""
    path = workspace.path / "notes"
    if not path.exists():
        return []
    rows = [line.split() for line in path.read_text().splitlines()]
    return [(machine, run) for logged_event, machine, run in rows if logged_event == event]


def submit_grid(workspace, seeds):
    """Submits a job for each seed. Returns each job's id by the id of its run."""
    corpus_id = workspace.library.resolve("corpora", "farm")
    planned = {}
    for seed in seeds:
        plan = builds.build(workspace.library, corpus_id, ["clarkede"], None, {"candidates": 50 + seed})
        stage = Stage("Run", "queue_actions:logged_run", plan.jobs[0].stages[0].arguments)
        planned[plan.run_ids[0]] = workspace.queue.submit(METHODS["clarkede"].title, [stage])
    return planned


def test_two_workers_split_a_grid_one_is_killed_and_each_run_is_published_once(shared, start_worker):
    planned = submit_grid(shared, range(4))
    workers = {name: start_worker(name) for name in ("a", "b")}
    until(lambda: len(log(shared, "held")) == 2)  # each is about to publish its first run
    interrupted = dict(log(shared, "held"))["a"]
    assert not any(shared.library.store.is_usable("runs", run) for run in planned)
    workers["a"].kill()
    until(lambda: shared.queue.status(planned[interrupted]).state == "waiting")

    (shared.path / "go").touch()
    ended = shared.queue.wait(list(planned.values()), lambda jobs: None)
    assert [job.state for job in ended] == ["done"] * 4
    # The command that waits stood by, since a dedicated worker was alive.
    assert sorted(log(shared, "published")) == [("b", run) for run in sorted(planned)]
    assert shared.query("cat", "farm", list(planned))["run"].nunique() == 4


def test_a_worker_that_loses_its_lease_stops_its_stage_and_the_job_is_run_again(shared, start_worker, postgres):
    ((run, job),) = submit_grid(shared, [0]).items()
    start_worker("a")
    until(lambda: log(shared, "held"))
    with psycopg.connect(postgres, autocommit=True) as connection:
        connection.execute("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'")
    until(lambda: len(log(shared, "held")) == 2)
    (shared.path / "go").touch()
    until(lambda: shared.queue.status(job).state == "done")
    assert log(shared, "published") == [("a", run)]


def test_a_build_runs_its_own_jobs_when_no_worker_is_alive_and_other_workspaces_see_none(shared, tmp_path):
    assert shared.build("farm", "head-words")["method"].tolist() == ["head-words"]
    assert len(shared.queue.jobs()) == 1
    assert Workspace(tmp_path / "other").queue.jobs() == []


def test_a_queue_out_of_reach_is_named_without_its_password(workspace, monkeypatch):
    with socket.socket() as unused:  # bound, so that it is ours, but not listening
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("KINDOF_QUEUE", f"postgresql://me:secret@127.0.0.1:{unused.getsockname()[1]}/kindof")
        with pytest.raises(KindofError, match="KINDOF_QUEUE") as error:
            Workspace(workspace.path).queue.jobs()
    assert "secret" not in str(error.value)
