"""Why background work failed, in the user's words."""

import signal
from pathlib import Path

from kindof.engine.errors import KindofError
from kindof.engine.store import disk

OUT_OF_MEMORY = "There was not enough memory. Close other programs or choose smaller settings, then try again."
GPU_OUT_OF_MEMORY = (
    "The GPU ran out of memory. Stop other programs that use it, lower the setting batch or dim, "
    "or set CUDA_VISIBLE_DEVICES to nothing to use the processor. Then try again."
)

# torch and DuckDB raise types of their own, which only their text gives away.
_MEMORY_SIGNS = ("out of memory", "can't allocate memory", "cannot allocate memory", "not enough memory", "bad_alloc")
_GPU_SIGNS = ("cuda out of memory", "cuda error: out of memory", "_status_alloc_failed")


def explain_error(error: BaseException, log: Path) -> str:
    if isinstance(error, KindofError):
        return str(error)
    text = str(error).strip()
    if any(sign in text.lower() for sign in _GPU_SIGNS):
        return GPU_OUT_OF_MEMORY
    if isinstance(error, MemoryError) or any(sign in text.lower() for sign in _MEMORY_SIGNS):
        return OUT_OF_MEMORY
    if disk.is_full(error):
        return disk.DISK_FULL
    summary = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return f"{summary} (the traceback is in {log})"


def explain_exit(code: int, log: Path) -> str:
    """For a process that ended without saying why."""
    if code == -9:  # SIGKILL, which has no name on Windows
        return (
            "The process was killed, which usually means that the system ran out of memory. "
            "Close other programs or choose smaller settings, then try again."
        )
    cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
    return f"The process stopped unexpectedly ({cause}). Its output is in {log}"
