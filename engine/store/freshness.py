"""Keep what was read from a file for as long as its time of change stays the same."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")
_TICK = 2 * 10**9  # the coarsest file systems' clock, in ns: a second change within it could go unnoticed


class Fresh(Generic[T]):
    """Calling it gives the result of `read`, which runs again only if the file may have changed."""

    def __init__(self, path: Path, read: Callable[[], T]) -> None:
        self._path = path
        self._read = read
        self._kept: tuple[int, T] | None = None  # the file's time of change, and what was read then

    def __call__(self) -> T:
        try:
            changed = self._path.stat().st_mtime_ns
        except OSError:
            return self._read()
        kept = self._kept
        if kept and kept[0] == changed:
            return kept[1]

        is_settled = time.time_ns() - changed > _TICK
        value = self._read()
        self._kept = (changed, value) if is_settled else None
        return value
