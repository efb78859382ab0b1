"""Child processes that cannot outlive their parent.

The parent holds the child's standard input open, and the system closes it however the parent dies. The child answers
on its standard output; whatever else it prints goes to a log.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO

_STDIN = 0
_STDOUT = 1
_STDERR = 2
_PYTHON_OPTIONS = (
    "-P",  # a file in the current folder must not shadow a module
    "-u",  # the log is complete even if the process is killed
    "-Xfaulthandler",  # a crash leaves a traceback
)


def spawn(module: str, arguments: list[str], log: Path, defaults: Mapping[str, str] = {}) -> subprocess.Popen[bytes]:
    """Runs a module, which must call `attach`, in a new Python process. `defaults` are for its environment."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBOS_")}
    with log.open("ab") as log_file:
        return subprocess.Popen(
            [sys.executable, *_PYTHON_OPTIONS, "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log_file,
            env={**defaults, **environment},
            # A process group of its own keeps it from the terminal's Ctrl-C, which the parent handles.
            process_group=0,  # on POSIX systems
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # on Windows
        )


def attach(when_orphaned: Callable[[], object], on_line: Callable[[bytes], object] = lambda line: None) -> TextIO:
    """The child's side of `spawn`. `on_line` gets what the parent writes. Returns the channel to the parent."""
    # Both pipes move to new descriptors, where no library can read from them or print into them.
    from_parent = os.dup(_STDIN)
    to_parent = os.dup(_STDOUT)
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)

    def watch_parent() -> None:
        for line in os.fdopen(from_parent, "rb"):  # until the parent's end is closed
            on_line(line)
        when_orphaned()

    threading.Thread(target=watch_parent, daemon=True).start()
    return os.fdopen(to_parent, "w", buffering=1, encoding="utf-8", errors="backslashreplace")


def print_to(log: Path) -> None:
    """From now on, all that this spawned process prints goes to this log."""
    with log.open("ab") as log_file:
        os.dup2(log_file.fileno(), _STDOUT)
        os.dup2(log_file.fileno(), _STDERR)


def kill(process: subprocess.Popen[bytes]) -> None:
    """Ends a spawned process, with any that it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def die() -> NoReturn:
    """Ends this spawned process, with any that it started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError):
            os.killpg(os.getpid(), signal.SIGKILL)
    os._exit(1)
