"""The process that runs one stage. It sends its worker one JSON object a line: progress, and lastly the outcome."""

import json
import os
import pkgutil
import sys
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from pathlib import Path

from filelock import FileLock

from kindof.engine.progress import Progress
from kindof.jobs.queue.failures import explain_error
from kindof.jobs.queue.processes import attach, die
from kindof.jobs.queue.state import StateFolder


def main(state: StateFolder, job_id: str) -> None:
    stage = json.loads(sys.stdin.buffer.readline())
    channel = attach(when_orphaned=die)
    sending = threading.Lock()

    def send(**message: object) -> None:
        line = json.dumps(message, default=float)  # numpy and torch scalars
        with sending:
            try:
                channel.write(line + "\n")
            except OSError:  # the worker is gone
                die()

    def report(progress: Progress) -> None:
        send(progress=vars(progress), time=time.monotonic())

    try:
        if sys.platform != "win32":
            os.nice(10)  # the dashboard comes first
        # A dead worker's stage lingers if it is inside a call that holds the GIL. The sole worker waits for it.
        with nullcontext() if state.shared_url else FileLock(state.stage_lease):
            pkgutil.resolve_name(stage["action"])(state.workspace, report, **stage["arguments"])
    except BaseException as error:
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
        send(error=explain_error(error, state.log(job_id)))
    else:
        send(error=None)
    die()  # an orderly exit would spend a second unloading torch


if __name__ == "__main__":
    main(StateFolder.of(Path(sys.argv[1])), sys.argv[2])
