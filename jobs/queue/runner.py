"""Runs one stage in a child process and follows it: the worker's side of `child`."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import IO

from kindof.engine.progress import Progress
from kindof.jobs.queue.failures import explain_exit
from kindof.jobs.queue.processes import kill, spawn
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.queue.status import StageStatus
from kindof.jobs.queue.tracker import Tracker
from kindof.jobs.stage import Stage

_TICK_SECONDS = 0.2
_DRAIN_SECONDS = 5  # to read what a child had sent before it ended


class ChildListener(threading.Thread):
    """Reads a child's messages until its outcome arrives or the child ends."""

    def __init__(self, messages: IO[bytes], tracker: Tracker) -> None:
        super().__init__(daemon=True)
        self.has_outcome = False
        self.error: str | None = None
        self.can_retry = True
        self.summary = ""
        self._messages = messages
        self._tracker = tracker

    def run(self) -> None:
        with self._messages:
            for line in self._messages:
                if not line.endswith(b"\n"):  # the child was killed while writing it
                    return
                message = json.loads(line)
                if "error" in message:
                    self.error = message["error"]
                    self.can_retry = message["can_retry"]
                    self.summary = message["summary"]
                    self.has_outcome = True
                    return
                self._tracker.update(Progress(**message["progress"]), message["time"])


def run_stage(
    state: StateFolder,
    job_id: str,
    stage: Stage,
    earlier: StageStatus,
    tick: Callable[[StageStatus], bool],
) -> tuple[StageStatus, str | None]:
    """Returns the stage's last status, and its error if it failed.

    `earlier` is its status from an attempt that was cut off, if there was one. `tick` gets the status several times a
    second, and returns False to stop the stage.
    """
    log = state.log(job_id)
    process = spawn("kindof.jobs.queue.child", [str(state.workspace), job_id], log)
    assert process.stdin and process.stdout
    tracker = Tracker(earlier)
    listener = ChildListener(process.stdout, tracker)
    listener.start()

    try:
        with suppress(OSError):  # the child died at once, which its exit code will explain
            process.stdin.write(json.dumps(asdict(stage)).encode() + b"\n")
            process.stdin.flush()
        while listener.is_alive() and process.poll() is None and tick(tracker.status):
            listener.join(_TICK_SECONDS)
    finally:
        kill(process)
        listener.join(_DRAIN_SECONDS)
        with suppress(OSError):
            process.stdin.close()

    error = listener.error if listener.has_outcome else explain_exit(process.returncode, log)
    if error is None:
        return replace(tracker.status, state="done", fraction=1.0, seconds_left=None, summary=listener.summary), None
    return replace(tracker.status, state="failed", seconds_left=None, can_retry=listener.can_retry), error
