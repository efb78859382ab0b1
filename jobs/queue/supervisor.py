"""Keeps one worker process alive, starting another whenever it dies."""

import subprocess
import threading

from kindof.jobs.queue.failures import explain_error, explain_exit
from kindof.jobs.queue.processes import kill, spawn
from kindof.jobs.queue.state import StateFolder

READY = "ready"  # a worker's first line once it works; any other is the reason why it cannot
ATTEMPTS = 3
RETRY_SECONDS = 5


class Supervisor:
    def __init__(self, state: StateFolder, dedicated: bool) -> None:
        self.failure: str | None = None  # set while workers keep failing to start
        self._state, self._role = state, "dedicated" if dedicated else "helper"
        self._process: subprocess.Popen[bytes] | None = None
        self._changing = threading.Lock()
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._changing:
            self._stopped.set()
            process = self._process
        if process and process.stdin:
            process.stdin.close()
        self._thread.join(5)
        if process and self._thread.is_alive():
            kill(process)

    def _supervise(self) -> None:
        failures = 0
        # It never gives up, so that a dashboard recovers by itself once, say, the disk has room again.
        while not self._stopped.wait(RETRY_SECONDS if failures >= ATTEMPTS else 0):
            try:
                reason = self._run_worker()
            except OSError as error:
                reason = explain_error(error, self._state.log("worker"))
            failures = failures + 1 if reason else 0
            if failures >= ATTEMPTS:
                self.failure = reason

    def _run_worker(self) -> str | None:
        """Returns when the worker has ended, with the reason if it never got ready."""
        log = self._state.log("worker")
        with self._changing:
            if self._stopped.is_set():
                return None
            self._state.create()
            process = self._process = spawn("kindof.jobs.queue.worker", [str(self._state.workspace), self._role], log)
        with process:
            assert process.stdout
            first_line = process.stdout.readline().decode(errors="replace")
            if ready := first_line.strip() == READY:
                self.failure = None
            rest = process.stdout.read().decode(errors="replace")
        return None if ready else (first_line + rest).strip() or explain_exit(process.returncode, log)
