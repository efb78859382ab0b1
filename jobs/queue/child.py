"""The process that runs one stage. It sends its worker one JSON object a line: progress, and lastly the outcome."""

import json
import os
import sys
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TextIO

from filelock import FileLock

from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress
from kindof.jobs.queue.failures import OUTDATED_JOB, can_retry, explain_error
from kindof.jobs.queue.processes import attach, die
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.stage import Stage

_NICENESS = 10  # so that the dashboard gets the processor first


class WorkerChannel:
    """Messages to the worker. A stage may report from several threads."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()

    def send_progress(self, progress: Progress) -> None:
        self._send({"progress": vars(progress), "time": time.monotonic()})

    def send_outcome(self, error: str | None, can_retry: bool = True, summary: str = "") -> None:
        self._send({"error": error, "can_retry": can_retry, "summary": summary})

    def _send(self, message: dict[str, object]) -> None:
        line = json.dumps(message, default=float)  # for numpy's and torch's scalars
        with self._lock:
            try:
                self._stream.write(line + "\n")
            except OSError:  # the worker is gone
                die()


def main(state: StateFolder, job_id: str) -> None:
    stage = Stage(**json.loads(sys.stdin.buffer.readline()))
    channel = WorkerChannel(attach(when_orphaned=die))
    try:
        if sys.platform != "win32":
            os.nice(_NICENESS)
        # A dead worker's stage lingers while it is inside a call that holds the GIL. On a local queue, the lock keeps
        # the next worker's stage from running beside it.
        with nullcontext() if state.shared_url else FileLock(state.stage_lease):
            function = stage.function()
            if function is None:
                raise KindofError(OUTDATED_JOB)
            summary = function(state.workspace, channel.send_progress, **stage.arguments)
    except BaseException as error:
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
        channel.send_outcome(explain_error(error, state.log(job_id)), can_retry(error))
    else:
        channel.send_outcome(None, summary=summary or "")
    die()  # an orderly exit would spend a second unloading torch


if __name__ == "__main__":
    main(StateFolder.of(Path(sys.argv[1])), job_id=sys.argv[2])
