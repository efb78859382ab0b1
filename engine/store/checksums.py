"""Whether an artifact's files are still those that were published.

The quick check reads each file's size and start, so that it suits every query. The thorough one reads all of it.
"""

import json
import os
import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

Sums = Mapping[str, Sequence[int]]  # file name -> its size, the CRC of its start, and that of the whole
Stamp = tuple[int, int, int, int]
_START, _BLOCK = 2**16, 2**20
_read_whole: dict[tuple[str, Stamp], int] = {}  # so that the quick check knows what a thorough one has found


def stamp(path: str) -> Stamp:
    """Changes when the file is written or replaced."""
    found = os.lstat(path)
    return found.st_size, found.st_ino, found.st_ctime_ns, found.st_mtime_ns


def of_json(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


def of_files(folder: Path) -> Sums:
    stamps = {path: stamp(str(path)) for path in sorted(folder.iterdir())}
    return {path.name: (now[0], _start(str(path), now), _whole(str(path))) for path, now in stamps.items()}


def fault(folder: Path, sums: Sums, thorough: bool) -> str:
    """What is wrong with the files, or nothing."""
    try:
        with os.scandir(folder) as entries:
            present = {entry.name: entry for entry in entries}
        if links := [name for name, entry in present.items() if entry.is_symlink()]:
            return f"{links[0]} is a link"
        for name, expected in sums.items():
            if name not in present:
                return f"{name} is missing"
            if not _matches(present[name].path, expected, thorough):
                return f"{name} has changed"
    except OSError as error:
        return str(error.strerror)
    return ""


def _matches(path: str, expected: Sequence[int], thorough: bool) -> bool:
    size, start, whole = expected
    now = stamp(path)
    if now[0] != size or _start(path, now) != start:
        return False
    if thorough and (path, now) not in _read_whole:
        _read_whole[path, now] = _whole(path)
    return _read_whole.get((path, now), whole) == whole


@lru_cache(4096)
def _start(path: str, as_of: Stamp) -> int:
    with Path(path).open("rb") as file:
        return zlib.crc32(file.read(_START))


def _whole(path: str) -> int:
    crc = 0
    with Path(path).open("rb") as file:
        while block := file.read(_BLOCK):
            crc = zlib.crc32(block, crc)
    return crc
