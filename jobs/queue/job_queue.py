"""A workspace's queue of jobs, as the dashboard, the command line and Python use it. Safe to share between threads."""

import hashlib
import json
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.engine.errors import KindofError
from kindof.jobs.queue.state import PROGRESS, QUEUE, VERSION, WORKFLOW, StateFolder
from kindof.jobs.queue.status import JobStatus, StageStatus, State, load_stages
from kindof.jobs.queue.supervisor import Supervisor
from kindof.jobs.stage import Stage

if TYPE_CHECKING:
    from dbos import DBOSClient, WorkflowStatus

MAX_LISTED = 50
POLL_SECONDS = 0.1
_STATES: dict[str, State] = {"ENQUEUED": "waiting", "PENDING": "running", "SUCCESS": "done", "CANCELLED": "cancelled"}


class JobQueue:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace.resolve()
        self.state = StateFolder.of(self.workspace)
        self._lock = threading.Lock()
        self._client: DBOSClient | None = None
        self._supervisor: Supervisor | None = None
        self._worker_users = 0
        self._ended: dict[str, JobStatus] = {}  # these never change, so polling reads each only once

    def submit(self, title: str, stages: Sequence[Stage]) -> str:
        """Returns the new job's id, or that of an active job with the same stages."""
        rows = [asdict(stage) for stage in stages]
        with self._database() as client:
            return client.enqueue(
                {
                    "workflow_name": WORKFLOW,
                    "queue_name": QUEUE,
                    "app_version": VERSION,
                    "workflow_id": uuid.uuid4().hex[:12],
                    "deduplication_id": hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest(),
                    "duplication_policy": "return-existing",
                },
                json.dumps({"title": title, "stages": rows, "created": time.time()}),
            ).get_workflow_id()

    def status(self, job_id: str) -> JobStatus:
        return self._describe(self._row(job_id))

    def jobs(self) -> list[JobStatus]:
        """The latest jobs, newest first."""
        if not (self.state.shared_url or self.state.database.exists()):
            return []
        with self._database() as client:
            rows = client.list_workflows(limit=MAX_LISTED, sort_desc=True)
        return sorted(map(self._describe, rows), key=lambda job: job.created, reverse=True)

    def cancel(self, job_id: str) -> None:
        """Does nothing to a job that has ended."""
        with self._database() as client:
            client.cancel_workflow(job_id)

    def resume(self, job_id: str) -> str:
        """Replaces a failed or cancelled job by a new one. Its stages find their own finished work and checkpoints."""
        row = self._row(job_id)
        job = self._describe(row)
        if job.state not in ("failed", "cancelled"):
            raise KindofError(f'"{job.title}" is {job.state}. Only a failed or cancelled job can be resumed.')
        new_id = self.submit(job.title, _request(row)[1])
        with self._database() as client:
            client.delete_workflow(job_id)
        return new_id

    def wait(self, job_ids: Sequence[str], on_update: Callable[[list[JobStatus]], None]) -> list[JobStatus]:
        """Runs a worker until these jobs have ended, however they end. Ctrl-C cancels them and is raised again."""
        with self._supervised() as supervisor:
            try:
                jobs = [self.status(job_id) for job_id in job_ids]
                on_update(jobs)
                while any(job.active for job in jobs):
                    if failure := supervisor.failure:
                        raise KindofError(f"The background worker could not start. {failure}")
                    time.sleep(POLL_SECONDS)
                    jobs = [self.status(job.id) if job.active else job for job in jobs]
                    on_update(jobs)
            except KeyboardInterrupt:
                for job_id in job_ids:
                    self.cancel(job_id)
                raise
        return jobs

    @contextmanager
    def worker(self) -> Iterator[None]:
        """Jobs run while any process is inside this block. One that is cut off continues under the next worker."""
        with self._supervised():
            yield

    def serve(self, on_trouble: Callable[[str], None]) -> None:
        """Runs a dedicated worker until it is interrupted."""
        self.jobs()  # a queue that cannot be reached is reported at once
        with self._supervised(dedicated=True) as supervisor:
            told = None
            while True:
                time.sleep(1)
                if supervisor.failure and supervisor.failure != told:
                    on_trouble(supervisor.failure)
                told = supervisor.failure

    @contextmanager
    def _supervised(self, dedicated: bool = False) -> Iterator[Supervisor]:
        with self._lock:
            if self._supervisor is None:
                self._supervisor = Supervisor(self.state, dedicated)
                self._supervisor.start()
            supervisor = self._supervisor
            self._worker_users += 1
        try:
            yield supervisor
        finally:
            with self._lock:
                self._worker_users -= 1
                if self._worker_users == 0:
                    self._supervisor = None
                    supervisor.stop()

    @contextmanager
    def _database(self) -> Iterator["DBOSClient"]:
        from sqlalchemy.exc import DBAPIError

        try:
            with self._lock:
                client = self._client = self._client or self.state.connect()
            yield client
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if self.state.shared_url:
                raise KindofError(f"The queue that KINDOF_QUEUE names cannot be used: {cause}") from error
            raise KindofError(
                f"The job queue in {self.state.path} cannot be used: {cause}. Check that its disk has room and can be "
                "written to. If the queue is damaged, delete that folder: it holds no results."
            ) from error

    def _row(self, job_id: str) -> "WorkflowStatus":
        with self._database() as client:
            rows = client.list_workflows(workflow_ids=[job_id])
        if not rows:
            raise KindofError(f"There is no job {job_id}. If it was resumed, it is now listed under a new id.")
        return rows[0]

    def _describe(self, row: "WorkflowStatus") -> JobStatus:
        if ended := self._ended.get(row.workflow_id):
            return ended
        title, stages, created = _request(row)
        with self._database() as client:
            saved = client.get_event(row.workflow_id, PROGRESS, timeout_seconds=0)
        statuses = load_stages(saved) if saved else [StageStatus(stage.title) for stage in stages]
        state = _STATES.get(row.status, "failed")
        if state != "running":  # a stage that was cut off had no chance to say so
            statuses = [replace(s, state=state, seconds_left=None) if s.state == "running" else s for s in statuses]
        error = str(row.error or "The job was interrupted too many times.") if state == "failed" else None
        uses = frozenset(used for stage in stages for used in stage.uses)
        job = JobStatus(row.workflow_id, title, state, statuses, error, created, uses)
        if not job.active:
            self._ended[job.id] = job
        return job


def _request(row: "WorkflowStatus") -> tuple[str, list[Stage], float]:
    assert row.input
    request = json.loads(row.input["args"][0])
    return request["title"], [Stage(**stage) for stage in request["stages"]], request["created"]
