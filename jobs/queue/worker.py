"""The worker process. It stands by until it has a lease, then runs one job at a time."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path

from kindof.jobs.queue.failures import explain_error
from kindof.jobs.queue.leases import SharedLease, SoleLease
from kindof.jobs.queue.processes import attach
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.queue.supervisor import DEDICATED, READY

_CLOSING_SECONDS = 2  # for a running stage to be stopped, so that nothing outlives the command


def main(state: StateFolder, dedicated: bool) -> None:
    busy = threading.Lock()  # held while a stage's process exists
    closing = threading.Event()

    def close() -> None:
        closing.set()
        busy.acquire(timeout=_CLOSING_SECONDS)
        os._exit(0)

    channel = attach(when_orphaned=close)
    try:
        lease = SharedLease(state, dedicated) if state.shared_url else SoleLease(state)
        from kindof.jobs.queue.workflow import Executor  # imports DBOS, which a worker on standby does not need

        executor = Executor(state, lease, busy, closing)
        executor.launch()
        print(READY, file=channel)
        executor.run_until_stalled()
    except Exception as error:
        with suppress(OSError):  # the disk may be full
            traceback.print_exc()
        print(explain_error(error, state.log("worker")), file=channel)
    finally:
        os._exit(1)  # the supervisor starts another


if __name__ == "__main__":
    main(StateFolder.of(Path(sys.argv[1])), dedicated=sys.argv[2] == DEDICATED)
