"""Runs one stage in a child process and follows it: the worker's side of `child`."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace

from kindof.engine.progress import Progress
from kindof.jobs.queue.failures import explain_exit
from kindof.jobs.queue.processes import kill, spawn
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.queue.status import StageStatus
from kindof.jobs.queue.tracker import Tracker
from kindof.jobs.stage import Stage

TICK_SECONDS = 0.2


def run_stage(
    state: StateFolder,
    job_id: str,
    stage: Stage,
    earlier: StageStatus,
    tick: Callable[[StageStatus], bool],
) -> tuple[StageStatus, str | None]:
    """Returns the last status and the error, if any. `tick` sees the status often, and returns False to stop."""
    tracker = Tracker(earlier)
    outcome: list[str | None] = []
    process = spawn("kindof.jobs.queue.child", [str(state.workspace), job_id], state.log(job_id))
    assert process.stdin and process.stdout
    orders, answers = process.stdin, process.stdout

    def listen() -> None:
        with answers:
            for line in answers:
                if not line.endswith(b"\n"):  # killed in mid-sentence
                    return
                message = json.loads(line)
                if "error" in message:
                    outcome.append(message["error"])
                    return
                tracker.update(Progress(**message["progress"]), message["time"])

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    try:
        with suppress(OSError):  # it died at once, which its exit code will explain
            orders.write(json.dumps(asdict(stage)).encode() + b"\n")
            orders.flush()
        while listener.is_alive() and process.poll() is None and tick(tracker.status):
            listener.join(TICK_SECONDS)
    finally:
        kill(process)
        listener.join(5)
        with suppress(OSError):
            orders.close()
    error = outcome[0] if outcome else explain_exit(process.returncode, state.log(job_id))
    if error is None:
        return replace(tracker.status, state="done", fraction=1.0, seconds_left=None), None
    return replace(tracker.status, state="failed", seconds_left=None), error
