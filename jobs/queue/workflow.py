"""A job as a DBOS workflow with one step for each stage, so that recovery skips the stages that had finished."""

import json
import os
import threading
import time
from contextlib import suppress

from dbos import DBOS, DBOSPortableJSONSerializer
from sqlalchemy.exc import OperationalError

from kindof.engine.errors import KindofError
from kindof.jobs.queue.failures import explain_error
from kindof.jobs.queue.leases import Lease
from kindof.jobs.queue.runner import run_stage
from kindof.jobs.queue.state import APPLICATION, PROGRESS, QUEUE, VERSION, WORKFLOW, StateFolder
from kindof.jobs.queue.status import StageStatus, dump_stages, load_stages
from kindof.jobs.stage import Stage

POLL_SECONDS = 0.1
STALL_SECONDS = 10


class Executor:
    def __init__(self, state: StateFolder, lease: Lease, busy: threading.Lock, closing: threading.Event) -> None:
        self.state, self.lease = state, lease
        self.busy = busy  # held while a stage's process exists
        self.closing = closing
        self.last_busy = time.monotonic()

    def launch(self) -> None:
        self.client = self.state.connect()
        # Before the launch, or DBOS takes a second to notice the queue. The first limit keeps a recovered job ahead of
        # later ones; the second holds the next job back until a cancelled one has stopped.
        at_once = None if self.state.shared_url else 1
        self.client.register_queue(
            QUEUE, global_concurrency=at_once, worker_concurrency=1, polling_interval_sec=POLL_SECONDS
        )
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": self.state.url,
                "application_version": VERSION,
                "dbos_system_schema": self.state.schema,
                "executor_id": self.lease.worker_id,
                "serializer": DBOSPortableJSONSerializer(),
                "log_level": "WARNING",
                "enable_otlp": False,
            }
        )

        @DBOS.step(name="stage")
        def step(stages: list[Stage], index: int) -> str | None:
            assert DBOS.workflow_id
            return self._run(DBOS.workflow_id, stages, index)

        @DBOS.workflow(name=WORKFLOW)
        def job(request: str) -> None:
            stages = [Stage(**row) for row in json.loads(request)["stages"]]
            for index in range(len(stages)):
                if (error := step(stages, index)) is not None:
                    raise KindofError(error)

        DBOS.launch()

    def run_until_stalled(self) -> None:
        """A job whose outcome DBOS could not write, as on a full disk, stays running until the next launch."""
        idle_checks = 0
        while idle_checks < STALL_SECONDS:
            checked = time.monotonic()
            time.sleep(1)
            self.lease.recover(self.client)
            idle = not self.busy.locked() and self.last_busy < checked
            stuck = idle and (self._own() or self.client.list_workflows(status="ENQUEUED", limit=1, load_input=False))
            idle_checks = idle_checks + 1 if stuck else 0

    def _run(self, job_id: str, stages: list[Stage], index: int) -> str | None:
        saved = DBOS.get_event(job_id, PROGRESS, timeout_seconds=0)
        statuses = load_stages(saved) if saved else [StageStatus(stage.title) for stage in stages]

        def publish(status: StageStatus) -> None:
            if status != statuses[index]:
                statuses[index] = status
                with suppress(OperationalError):  # progress is not worth failing for
                    DBOS.set_event(PROGRESS, dump_stages(statuses))

        def tick(status: StageStatus) -> bool:
            if self.closing.is_set() or job_id not in self._own():
                return False
            publish(status)
            return True

        with self.busy:
            try:
                status, error = run_stage(self.state, job_id, stages[index], statuses[index], tick)
            except OSError as failure:
                DBOS.logger.exception("A stage could not start")
                return explain_error(failure, self.state.log("worker"))
            finally:
                self.last_busy = time.monotonic()
                if self.closing.is_set():
                    os._exit(0)  # with no outcome recorded, the next worker repeats the stage
        if job_id in self._own():
            publish(status)
        return error and error.encode(errors="backslashreplace").decode()  # file names need not be valid Unicode

    def _own(self) -> list[str]:
        """The running jobs that are neither cancelled nor taken over."""
        running = self.client.list_workflows(status="PENDING", executor_id=self.lease.worker_id, load_input=False)
        return [job.workflow_id for job in running]
