"""A job as a DBOS workflow with one step for each stage, so that recovery skips the stages that had finished."""

import time
from collections.abc import Mapping
from contextlib import suppress

from dbos import DBOS, DBOSPortableJSONSerializer
from sqlalchemy.exc import OperationalError

from kindof.engine.errors import KindofError
from kindof.jobs.queue.failures import explain_error
from kindof.jobs.queue.leases import Lease
from kindof.jobs.queue.request import JobRequest
from kindof.jobs.queue.runner import Runner
from kindof.jobs.queue.state import APPLICATION, PROGRESS, VERSION, WORKFLOW, StateFolder
from kindof.jobs.queue.status import StageStatus, dump_stages, load_stages
from kindof.jobs.stage import Lane

_POLL_SECONDS = 0.25
_STALL_SECONDS = 10  # of idling with work to do, after which the worker gives way to a new one


class Executor:
    def __init__(self, state: StateFolder, lease: Lease, runners: Mapping[Lane, Runner]) -> None:
        self._state = state
        self._lease = lease
        self._runners = runners
        self._client = state.connect()

    def launch(self) -> None:
        """Starts DBOS, which runs jobs on threads of its own."""
        # The queues are registered before the launch, or DBOS takes a second to notice them.
        for lane in self._runners:
            self._client.register_queue(
                lane,
                global_concurrency=None if self._state.shared_url else 1,  # keeps a recovered job ahead of later ones
                worker_concurrency=1,  # holds the next job back until a cancelled one has stopped
                polling_interval_sec=_POLL_SECONDS,
            )
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self._state.url,
                "application_version": VERSION,
                "dbos_system_schema": self._state.schema,
                "executor_id": self._lease.worker_id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                "enable_otlp": False,
            }
        )

        @DBOS.step(name="stage")
        def step(request: JobRequest, index: int) -> str | None:
            assert DBOS.workflow_id
            return self._run_stage(DBOS.workflow_id, request, index)

        @DBOS.workflow(name=WORKFLOW)
        def job(request_json: str) -> None:
            request = JobRequest.from_json(request_json)
            for index in range(len(request.stages)):
                error = step(request, index)
                if error is not None:
                    raise KindofError(error)

        DBOS.launch()

    def run_until_stalled(self) -> None:
        """Returns once there has been work for some time, and no stage running.

        If DBOS could not write a job's outcome, as on a full disk, the job stays running until the next launch.
        """
        stalled_seconds = 0
        while stalled_seconds < _STALL_SECONDS:
            last_check = time.monotonic()
            time.sleep(1)
            self._lease.recover(self._client)
            runners = self._runners.values()
            for runner in runners:
                runner.end_idle_child()

            was_idle = all(not runner.is_busy and runner.last_busy < last_check for runner in runners)
            if was_idle and self._has_work():
                stalled_seconds += 1
            else:
                stalled_seconds = 0

    def _run_stage(self, job_id: str, request: JobRequest, index: int) -> str | None:
        """Runs one of the job's stages and publishes its progress. Returns its error, if it failed."""
        statuses = load_stages(DBOS.get_event(job_id, PROGRESS, timeout_seconds=0), request.stages)

        def publish(status: StageStatus) -> None:
            if status != statuses[index]:
                statuses[index] = status
                with suppress(OperationalError):  # progress is not worth failing for
                    DBOS.set_event(PROGRESS, dump_stages(statuses))

        def tick(status: StageStatus) -> bool:
            if job_id not in self._held_job_ids():
                return False
            publish(status)
            return True

        try:
            status, error = self._runners[request.lane].run(job_id, request.stages[index], statuses[index], tick)
        except OSError as failure:
            DBOS.logger.exception("A stage could not start")
            return explain_error(failure, self._state.log("worker"))

        if job_id in self._held_job_ids():
            publish(status)
        if error is None:
            return None
        return error.encode(errors="backslashreplace").decode()  # file names need not be valid Unicode

    def _has_work(self) -> bool:
        if self._held_job_ids():
            return True
        return bool(self._client.list_workflows(status="ENQUEUED", limit=1, load_input=False))

    def _held_job_ids(self) -> list[str]:
        """This worker's running jobs, less any that have been cancelled or taken over."""
        running = self._client.list_workflows(status="PENDING", executor_id=self._lease.worker_id, load_input=False)
        return [job.workflow_id for job in running]
