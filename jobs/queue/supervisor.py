"""Keeps one worker process alive, starting another whenever it dies."""

import subprocess
import threading

from kindof.jobs.queue.failures import explain_error, explain_exit
from kindof.jobs.queue.processes import kill, spawn
from kindof.jobs.queue.state import StateFolder

READY = "ready"  # a worker's first line once it works; any other first line is the reason why it cannot
DEDICATED = "dedicated"  # the role of `kindof worker`'s process
_QUICK_ATTEMPTS = 3  # after this many failed starts in a row, the failure is reported and the attempts slow down
_RETRY_SECONDS = 5
_STOP_SECONDS = 5  # for a worker to end by itself, before it is killed


class Supervisor:
    def __init__(self, state: StateFolder, dedicated: bool) -> None:
        self.failure: str | None = None  # the reason, while workers keep failing to start
        self._state = state
        self._role = DEDICATED if dedicated else "helper"
        self._process: subprocess.Popen[bytes] | None = None
        self._process_lock = threading.Lock()  # so that no worker starts after `stop` has looked for one
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        with self._process_lock:
            self._stopped.set()
            process = self._process
        if process and process.stdin:
            process.stdin.close()  # tells the worker to end
        self._thread.join(_STOP_SECONDS)
        if process and self._thread.is_alive():
            kill(process)

    def _supervise(self) -> None:
        """It never gives up, so that a dashboard recovers by itself once, say, the disk has room again."""
        failed_starts = 0
        while not self._stopped.is_set():
            try:
                reason = self._run_worker()
            except OSError as error:
                reason = explain_error(error, self._state.log("worker"))

            failed_starts = failed_starts + 1 if reason else 0
            if failed_starts >= _QUICK_ATTEMPTS:
                self.failure = reason
                self._stopped.wait(_RETRY_SECONDS)

    def _run_worker(self) -> str | None:
        """Returns when the worker has ended, with the reason if it never got ready."""
        log = self._state.log("worker")
        with self._process_lock:
            if self._stopped.is_set():
                return None
            self._state.create()
            process = spawn("kindof.jobs.queue.worker", [str(self._state.workspace), self._role], log)
            self._process = process

        with process:
            assert process.stdout
            first_line = process.stdout.readline().decode(errors="replace")
            got_ready = first_line.strip() == READY
            if got_ready:
                self.failure = None
            rest = process.stdout.read().decode(errors="replace")  # blocks until the worker ends

        if got_ready:
            return None
        return (first_line + rest).strip() or explain_exit(process.returncode, log)
