"""Why background work failed, in the user's words."""

import signal
from pathlib import Path

from kindof.engine.errors import KindofError, RetryableError
from kindof.engine.models import devices
from kindof.engine.store import disk

OUT_OF_MEMORY = "There was not enough memory. Close other programs or choose smaller settings, then try again."
OUTDATED_JOB = (
    "This job was queued by another version of kindof, and this version cannot run or resume it. "
    "Ask for it again, by the same command or on the same page. Work that it had finished is kept."
)

# torch and DuckDB raise types of their own when memory runs out, which only their text gives away.
_MEMORY_SIGNS = ("out of memory", "can't allocate memory", "cannot allocate memory", "not enough memory", "bad_alloc")
_SIGKILL = 9  # `signal` has no name for it on Windows


def explain_error(error: BaseException, log: Path) -> str:
    """For an exception whose traceback was written to `log`."""
    if isinstance(error, KindofError):
        return str(error)

    text = str(error).strip()
    if devices.is_gpu_full(error):
        return devices.GPU_OUT_OF_MEMORY
    if isinstance(error, MemoryError) or any(sign in text.lower() for sign in _MEMORY_SIGNS):
        return OUT_OF_MEMORY
    if disk.is_full(error):
        return disk.DISK_FULL

    summary = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return f"{summary} (the traceback is in {log})"


def can_retry(error: BaseException) -> bool:
    """False if the request itself was refused, as for a file that cannot be read, so that it would be again."""
    return isinstance(error, RetryableError) or not isinstance(error, KindofError)


def explain_exit(code: int, log: Path) -> str:
    """For a process that ended without saying why. A negative `code` is the signal that ended it."""
    if code == -_SIGKILL:
        return (
            "The process was killed, which usually means that the system ran out of memory. "
            "Close other programs or choose smaller settings, then try again."
        )
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return f"The process stopped unexpectedly ({cause}). Its output is in {log}"
