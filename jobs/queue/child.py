"""The process that runs a lane's stages, one after another, so that they import their libraries only once.

Its worker sends it a line for each stage. It answers with one JSON object a line: progress, and lastly the outcome.
"""

import gc
import json
import sys
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TextIO

from filelock import FileLock

from kindof.engine.errors import KindofError
from kindof.engine.models import devices
from kindof.engine.progress import Progress
from kindof.jobs.queue.cores import ThreadFitter
from kindof.jobs.queue.failures import OUTDATED_JOB, can_retry, explain_error
from kindof.jobs.queue.processes import attach, die, print_to
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.stage import Stage

_ALLOCATIONS_A_COLLECTION = 50_000  # at Python's 700, imports and long lists of words spend much of their time on it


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


def main(state: StateFolder, lane: str) -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    channel = WorkerChannel(attach(when_orphaned=die, on_line=requests.put))
    threads = ThreadFitter()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)

    def report(progress: Progress) -> None:
        channel.send_progress(progress)
        threads.fit()

    while True:
        request = json.loads(requests.get())
        stage = Stage(**request["stage"])
        log = state.log(request["job_id"])
        try:
            print_to(log)
            # A dead worker's stage lingers while it is inside a call that holds the GIL. On a local queue, the lock
            # keeps the next worker's stage from running beside it.
            with nullcontext() if state.shared_url else FileLock(state.stage_lease(lane)):
                function = stage.function()
                if function is None:
                    raise KindofError(OUTDATED_JOB)
                with devices.using(stage.device) as choice:
                    summary = function(state.workspace, report, **stage.arguments)
            print_to(state.log("worker"))  # on Windows, a log that is open could not be deleted with its job
        except BaseException as error:
            with suppress(OSError):  # the disk may be full
                traceback.print_exc()
            channel.send_outcome(explain_error(error, log), can_retry(error))
            die()
        channel.send_outcome(None, summary=f"{summary or ''} {choice.notice}".strip())
        gc.collect()  # the stage's models and open files


if __name__ == "__main__":
    main(StateFolder.of(Path(sys.argv[1])), lane=sys.argv[2])
