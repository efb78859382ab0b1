"""The worker process. A workspace may have several; the one that holds the lease works and the others stand by."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from kindof.jobs.failures import explain_error
from kindof.jobs.processes import attach
from kindof.jobs.state import StateFolder
from kindof.jobs.supervisor import READY


def main(workspace: Path, state: StateFolder) -> None:
    busy, closing = threading.Lock(), threading.Event()

    def close() -> None:
        closing.set()
        busy.acquire(timeout=2)  # lets a running stage be stopped first, so that nothing outlives the command
        os._exit(0)

    channel = attach(when_orphaned=close)
    lease = FileLock(state.worker_lease)
    try:
        lease.acquire(poll_interval=0.1)  # never released: it must last until this process has no more threads
        from kindof.jobs.workflow import Executor  # standing by needs no DBOS

        executor = Executor(workspace, state, busy, closing)
        executor.launch()
        print(READY, file=channel)
        executor.run_until_stalled()
    except Exception as error:
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
        print(explain_error(error, state.log("worker")), file=channel)
    finally:
        os._exit(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), StateFolder(Path(sys.argv[2])))
