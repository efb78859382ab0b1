"""The worker process. It stands by until it has a lease, then runs one job of each lane at a time."""

import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from kindof.jobs.queue.failures import explain_error
from kindof.jobs.queue.leases import SharedLease, SoleLease
from kindof.jobs.queue.processes import attach
from kindof.jobs.queue.runner import Runner
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.queue.supervisor import DEDICATED, READY
from kindof.jobs.stage import LANES


def main(state: StateFolder, dedicated: bool) -> None:
    runners = {lane: Runner(state, lane) for lane in LANES}

    def close() -> None:
        for runner in runners.values():  # so that nothing outlives the command
            runner.close()
        os._exit(0)

    channel = attach(when_orphaned=close)
    try:
        lease = SharedLease(state, dedicated) if state.shared_url else SoleLease(state)
        from kindof.jobs.queue.workflow import Executor  # imports DBOS, which a worker on standby does not need

        executor = Executor(state, lease, runners)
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
