"""Child processes that cannot outlive their parent.

The parent holds the child's standard input open, and the system closes it however the parent dies. The child answers
on its standard output; whatever else it prints goes to a log.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn, TextIO


def spawn(module: str, arguments: list[str], log: Path) -> subprocess.Popen[bytes]:
    with log.open("ab") as output:
        return subprocess.Popen(
            # -P: a file in the current folder must not shadow a module. faulthandler: a crash leaves a traceback.
            [sys.executable, "-P", "-u", "-X", "faulthandler", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output,
            env={name: value for name, value in os.environ.items() if not name.startswith("DBOS_")},
            # Out of reach of the terminal's Ctrl-C, which the parent handles: on POSIX systems, and on Windows.
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def attach(when_orphaned: Callable[[], object]) -> TextIO:
    """The child's side of `spawn`. Returns the channel to the parent, moved to where no library can print into it."""
    lifeline, channel = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)

    def watch() -> None:
        os.read(lifeline, 1)
        when_orphaned()

    threading.Thread(target=watch, daemon=True).start()
    return os.fdopen(channel, "w", buffering=1, encoding="utf-8", errors="backslashreplace")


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
