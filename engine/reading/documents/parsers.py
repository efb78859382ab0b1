"""Reads documents in parallel, each in a process that can hang or crash without harm to the import.

They are plain subprocesses, since multiprocessing would run the user's script again in each of them.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from kindof.engine import limits
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.formats import Document

_MOST_PROCESSES = 8
_COMMAND = [sys.executable, "-P", "-m", "kindof.engine.reading.documents.parsing"]

Outcome = list[Block] | str  # its prose, or the reason why it has none


class Parsers:
    """A thread for each process. Neither starts before there is a document for it."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
        self.count = min(cores, _MOST_PROCESSES)
        self._threads = ThreadPoolExecutor(self.count)
        self._processes: dict[int, subprocess.Popen[bytes]] = {}  # by thread
        self._lock = threading.Lock()
        self._is_closed = False

    def submit(self, document: Document) -> Future[Outcome]:
        return self._threads.submit(self._read, document)

    def close(self) -> None:
        """Stop at once, even in the middle of a document."""
        with self._lock:
            self._is_closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _end(process)

    def _read(self, document: Document) -> Outcome:
        thread = threading.get_ident()
        with self._lock:
            if self._is_closed:
                return []
            if thread not in self._processes:
                self._processes[thread] = _start()
            process = self._processes[thread]
        assert process.stdin and process.stdout

        seconds = limits.DOCUMENT_SECONDS + limits.DOCUMENT_SECONDS_PER_MEGABYTE * len(document.content) / 10**6
        started = time.monotonic()
        try:
            pickle.dump((document, seconds), process.stdin)
            process.stdin.flush()
            answer: Outcome | ImportError = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with self._lock:
                _end(self._processes.pop(thread))
            if time.monotonic() - started >= seconds:
                return f"Reading it took over {seconds:.0f} seconds. Split it, or export it again."
            return "It crashed the parser, so it is damaged or too large. Split it, or export it again."
        if isinstance(answer, ImportError):
            raise answer
        return answer


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        _COMMAND,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},  # a script may have added to it
    )


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # closes its pipes, and waits for it
        pass
