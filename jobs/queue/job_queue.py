"""A workspace's queue of jobs, as the dashboard, the command line and Python use it. Safe to share between threads."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.engine.errors import KindofError
from kindof.jobs.queue.request import JobRequest
from kindof.jobs.queue.state import PROGRESS, VERSION, WORKFLOW, StateFolder
from kindof.jobs.queue.status import JobStatus, State, load_stages
from kindof.jobs.queue.supervisor import Supervisor
from kindof.jobs.stage import MAIN_LANE, Lane, Stage

if TYPE_CHECKING:
    from dbos import DBOSClient, EnqueueOptions, WorkflowStatus

_MAX_LISTED = 50
_POLL_SECONDS = 0.25
_ID_LENGTH = 12
# DBOS's statuses. Any other is a failure.
_STATES: dict[str, State] = {"ENQUEUED": "waiting", "PENDING": "running", "SUCCESS": "done", "CANCELLED": "cancelled"}


class JobQueue:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace.resolve()
        self.state = StateFolder.of(self.workspace)
        self._lock = threading.Lock()
        self._client: DBOSClient | None = None
        self._supervisor: Supervisor | None = None
        self._worker_users = 0  # how many blocks of this process need the worker
        self._ended_jobs: dict[str, JobStatus] = {}  # these never change, so polling reads each only once

    def submit(self, title: str, stages: Sequence[Stage], lane: Lane = MAIN_LANE) -> str:
        """Returns the new job's id, or the id of an active job with the same stages."""
        request = JobRequest(title, list(stages), created=time.time(), lane=lane)
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": lane,
            "app_version": VERSION,
            "workflow_id": uuid.uuid4().hex[:_ID_LENGTH],  # fresh, since DBOS never reruns a finished id
            "deduplication_id": request.stages_hash(),
            "duplication_policy": "return-existing",
        }
        with self._database() as client:
            return client.enqueue(options, request.to_json()).get_workflow_id()

    def status(self, job_id: str) -> JobStatus:
        return self._job_status(self._workflow(job_id))

    def jobs(self) -> list[JobStatus]:
        """The latest jobs, newest first."""
        if not self.state.shared_url and not self.state.database.exists():  # spares creating it, and importing DBOS
            return []
        with self._database() as client:
            workflows = client.list_workflows(limit=_MAX_LISTED, sort_desc=True)
        jobs = [self._job_status(workflow) for workflow in workflows]
        return sorted(jobs, key=lambda job: job.created, reverse=True)

    def cancel(self, job_id: str) -> None:
        """Does nothing to a job that has ended."""
        with self._database() as client:
            client.cancel_workflow(job_id)

    def resume(self, job_id: str) -> str:
        """Replaces a failed or cancelled job by a new one. Its stages find their own finished work and checkpoints."""
        workflow = self._workflow(job_id)
        job = self._job_status(workflow)
        if job.state not in ("failed", "cancelled"):
            raise KindofError(f'"{job.title}" is {job.state}. Only a failed or cancelled job can be resumed.')

        if not job.can_resume:
            raise KindofError(f'"{job.title}" would fail in the same way again. {job.error}')
        request = _request(workflow)
        new_id = self.submit(job.title, request.stages, request.lane)
        self.dismiss(job_id)
        return new_id

    def dismiss(self, job_id: str) -> None:
        """Forget a job that has ended, with its log. Does nothing to one that is active or already gone."""
        with self._database() as client:
            for workflow in client.list_workflows(workflow_ids=[job_id]):
                if not self._job_status(workflow).active:
                    client.delete_workflow(job_id)
                    self.state.log(job_id).unlink(missing_ok=True)

    def wait(self, job_ids: Sequence[str], on_update: Callable[[list[JobStatus]], None]) -> list[JobStatus]:
        """Runs a worker until these jobs have ended, however they end. Ctrl-C cancels them and is raised again."""
        with self._supervised() as supervisor:
            try:
                jobs = [self.status(job_id) for job_id in job_ids]
                on_update(jobs)
                while any(job.active for job in jobs):
                    failure = supervisor.failure
                    if failure:
                        raise KindofError(f"The background worker could not start. {failure}")
                    time.sleep(_POLL_SECONDS)
                    jobs = self._updated(jobs)
                    on_update(jobs)
            except KeyboardInterrupt:
                for job_id in job_ids:
                    self.cancel(job_id)
                raise
        return jobs

    @contextmanager
    def worker(self) -> Iterator[None]:
        """Jobs run while any process is inside this block. A job that is cut off continues under the next worker."""
        with self._supervised():
            yield

    def serve(self, on_trouble: Callable[[str], None]) -> None:
        """Runs a dedicated worker until it is interrupted. `on_trouble` gets each new reason why it cannot start."""
        self.jobs()  # a queue that cannot be reached is reported at once
        with self._supervised(dedicated=True) as supervisor:
            last_failure = None
            while True:
                time.sleep(1)
                failure = supervisor.failure
                if failure and failure != last_failure:
                    on_trouble(failure)
                last_failure = failure

    @contextmanager
    def _supervised(self, dedicated: bool = False) -> Iterator[Supervisor]:
        """This process's one supervisor. The first block to enter starts it, and the last to leave stops it."""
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
        """Connects on first use, and puts the database's errors within the block into the user's words."""
        from sqlalchemy.exc import DBAPIError

        try:
            with self._lock:
                if self._client is None:
                    self._client = self.state.connect()
            yield self._client
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if self.state.shared_url:
                raise KindofError(f"The queue that KINDOF_QUEUE names cannot be used: {cause}") from error
            raise KindofError(
                f"The job queue in {self.state.path} cannot be used: {cause}. Check that its disk has room and can be "
                "written to. If the queue is damaged, delete that folder: it holds no results."
            ) from error

    def _updated(self, jobs: list[JobStatus]) -> list[JobStatus]:
        """One query finds the jobs that are still waiting. Those have not changed, however many they are."""
        with self._database() as client:
            queued = client.list_workflows(status="ENQUEUED", load_input=False, load_output=False)
        unchanged = {job.id for job in jobs if job.state == "waiting"} & {workflow.workflow_id for workflow in queued}
        return [self.status(job.id) if job.active and job.id not in unchanged else job for job in jobs]

    def _workflow(self, job_id: str) -> "WorkflowStatus":
        with self._database() as client:
            workflows = client.list_workflows(workflow_ids=[job_id])
        if not workflows:
            raise KindofError(f"There is no job {job_id}. If it was resumed, it is now listed under a new id.")
        return workflows[0]

    def _job_status(self, workflow: "WorkflowStatus") -> JobStatus:
        job_id = workflow.workflow_id
        if job_id in self._ended_jobs:
            return self._ended_jobs[job_id]

        request = _request(workflow)
        state = _STATES.get(workflow.status, "failed")
        with self._database() as client:
            stages = load_stages(client.get_event(job_id, PROGRESS, timeout_seconds=0), request.stages)
        for index, stage in enumerate(stages):
            if stage.state == "running" and state != "running":  # it was cut off, and had no chance to say so
                stages[index] = replace(stage, state=state, seconds_left=None)

        error = None
        if state == "failed":
            error = str(workflow.error or "The job was interrupted too many times.")
        uses = frozenset(used for stage in request.stages for used in stage.uses)

        job = JobStatus(job_id, request.title, state, stages, error, request.created, uses)
        if not job.active:
            self._ended_jobs[job_id] = job
        return job


def _request(workflow: "WorkflowStatus") -> JobRequest:
    assert workflow.input
    return JobRequest.from_json(workflow.input["args"][0])
