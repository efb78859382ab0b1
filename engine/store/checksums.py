"""Whether an artifact's files are still those that were published.

A file is read whole once for each change. A large file's checksum is noted in the user's cache folder, so that the
next command need not read it again.
"""

import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kindof.engine.errors import RetryableError
from kindof.engine.store import disk

Sums = Mapping[str, Sequence[int]]  # file name -> its size, the CRC of its start, and the CRC of the whole
_START_BYTES = 2**16
_BLOCK_BYTES = 2**20
_LARGE_BYTES = 2**22  # a smaller file is read in about a millisecond


class Stamp(NamedTuple):
    """Changes when a file is written or replaced."""

    device: int
    inode: int
    size: int
    changed: int
    modified: int


def stamp(path: str) -> Stamp:
    status = os.lstat(path)
    return Stamp(status.st_dev, status.st_ino, status.st_size, status.st_ctime_ns, status.st_mtime_ns)


def of_json(value: object) -> int:
    return zlib.crc32(json.dumps(value).encode())


def of_files(paths: Iterable[Path]) -> Sums:
    sums = {}
    for path in paths:
        file_stamp = stamp(str(path))
        with path.open("rb") as file:
            start_crc = zlib.crc32(file.read(_START_BYTES))  # format 1 has it, though the whole is what is compared
        sums[path.name] = (file_stamp.size, start_crc, _crc(str(path), file_stamp))
    return sums


def fault(folder: Path, sums: Sums) -> str:
    """What is wrong with the folder's files. Empty if nothing is."""
    try:
        with os.scandir(folder) as entries:
            present = {entry.name: entry for entry in entries}
        for name, entry in present.items():
            if entry.is_symlink():
                return f"{name} is a link"
        for name, (size, _, crc) in sums.items():
            if name not in present:
                return f"{name} is missing"
            file_stamp = stamp(present[name].path)
            if file_stamp.size != size or _crc(present[name].path, file_stamp) != crc:
                return f"{name} has changed"
    except PermissionError as error:  # on Windows, also while another program has it open
        raise RetryableError(
            f"{error.filename} cannot be read. Close any program that has it open, and check its permissions."
        ) from error
    except OSError as error:
        return str(error.strerror)
    return ""


@lru_cache(4096)
def _crc(path: str, file_stamp: Stamp) -> int:
    if file_stamp.size < _LARGE_BYTES:
        return _read_crc(path)

    note = disk.cache_folder() / "checksums" / f"{file_stamp.device}-{file_stamp.inode}"
    with suppress(OSError, ValueError):  # there is no note, or only half of one
        noted_stamp, crc = json.loads(note.read_bytes())
        if noted_stamp == list(file_stamp):
            return int(crc)

    crc = _read_crc(path)
    with suppress(OSError):  # without a note, the file is just read again
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(json.dumps([file_stamp, crc]), "utf-8")
    return crc


def _read_crc(path: str) -> int:
    crc = 0
    with Path(path).open("rb") as file:
        while block := file.read(_BLOCK_BYTES):
            crc = zlib.crc32(block, crc)
    return crc
