"""Runs a lane's stages in a child process and follows them: the worker's side of `child`."""

import json
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import IO

import psutil

from kindof.engine.progress import Progress
from kindof.jobs.queue import cores
from kindof.jobs.queue.failures import explain_exit
from kindof.jobs.queue.processes import kill, spawn
from kindof.jobs.queue.state import StateFolder
from kindof.jobs.queue.status import StageStatus
from kindof.jobs.queue.tracker import Tracker
from kindof.jobs.stage import Lane, Stage

_TICK_SECONDS = 0.4
_DRAIN_SECONDS = 5  # to read what a child had sent before it ended
_KEPT_SECONDS = 2  # for which a child waits for another stage
_MOST_KEPT_BYTES = 2e9  # a child that holds more between stages is replaced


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


class Runner:
    """One lane of a worker. A child whose stage has succeeded also runs the next, if that comes at once."""

    def __init__(self, state: StateFolder, lane: Lane) -> None:
        self.last_busy = time.monotonic()
        self._state = state
        self._lane = lane
        self._busy = threading.Lock()  # held while a stage runs
        self._child: subprocess.Popen[bytes] | None = None
        self._child_lock = threading.Lock()  # so that no child starts after `close` has looked for one

    @property
    def is_busy(self) -> bool:
        return self._busy.locked()

    def run(
        self, job_id: str, stage: Stage, earlier: StageStatus, tick: Callable[[StageStatus], bool]
    ) -> tuple[StageStatus, str | None]:
        """Returns the stage's last status, and its error if it failed.

        `earlier` is its status from an attempt that was cut off, if there was one. `tick` gets the status a few times a
        second, and returns False to stop the stage.
        """
        tracker = Tracker(earlier)
        with self._busy:
            child = self._ready_child(job_id)
            assert child.stdin and child.stdout
            listener = ChildListener(child.stdout, tracker)
            listener.start()
            try:
                with suppress(OSError):  # the child died at once, which its exit code will explain
                    child.stdin.write(json.dumps({"job_id": job_id, "stage": asdict(stage)}).encode() + b"\n")
                    child.stdin.flush()
                while listener.is_alive() and child.poll() is None and tick(tracker.status):
                    listener.join(_TICK_SECONDS)
            finally:
                self.last_busy = time.monotonic()
                has_succeeded = listener.has_outcome and listener.error is None
                if not has_succeeded or not _is_worth_keeping(child):
                    self._end_child()
                    listener.join(_DRAIN_SECONDS)

        error = listener.error if listener.has_outcome else explain_exit(child.returncode, self._state.log(job_id))
        status = replace(tracker.status, seconds_left=None)
        if error is None:
            return replace(status, state="done", fraction=1.0, summary=listener.summary), None
        return replace(status, state="failed", can_retry=listener.can_retry), error

    def end_idle_child(self) -> None:
        """Give back the memory, on the GPU too, of a child that has no more to do."""
        if time.monotonic() - self.last_busy > _KEPT_SECONDS and self._busy.acquire(blocking=False):
            try:
                self._end_child()
            finally:
                self._busy.release()

    def close(self) -> None:
        """Ends the child, as the worker is about to end. A stage that was running never returns.

        So its job gets no outcome, and the next worker repeats it.
        """
        self._child_lock.acquire()  # never released
        if self._child:
            kill(self._child)

    def _ready_child(self, job_id: str) -> subprocess.Popen[bytes]:
        if self._child and self._child.poll() is not None:  # it was killed while it waited
            self._end_child()
        with self._child_lock:
            if self._child is None:
                arguments = [str(self._state.workspace), self._lane]
                self._child = spawn("kindof.jobs.queue.child", arguments, self._state.log(job_id), cores.ENVIRONMENT)
            return self._child

    def _end_child(self) -> None:
        with self._child_lock:
            child = self._child
            self._child = None
            if child and child.stdin:
                kill(child)
                with suppress(OSError):
                    child.stdin.close()


def _is_worth_keeping(child: subprocess.Popen[bytes]) -> bool:
    try:
        return bool(psutil.Process(child.pid).memory_info().rss < _MOST_KEPT_BYTES)
    except psutil.Error:  # it has just been killed
        return False
