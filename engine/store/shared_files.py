"""Large files that many workspaces hold, such as a pretrained model's weights, lie on the disk once.

Each workspace has a hard link to one copy in the user's cache folder. A hard link is an ordinary file, so a workspace
still moves whole. Nothing is linked to the original, which belongs to another program, and mends a damaged copy.
"""

import filecmp
import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from kindof.engine.store import disk

_LARGE_BYTES = 2**22


def copy(original: Path, target: Path) -> None:
    """Give `target` the original's content. It has room of its own only where it cannot be linked."""
    if original.stat().st_size < _LARGE_BYTES:
        shutil.copyfile(original, target)
        return

    with original.open("rb") as file:
        shared = _folder() / hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):  # there is no copy yet, or it lies on another disk
        if filecmp.cmp(original, shared, shallow=False):
            target.hardlink_to(shared)
            return
        shared.unlink()  # it was damaged through one of its links

    shutil.copyfile(original, target)
    with suppress(OSError):  # another disk, or one without hard links
        shared.parent.mkdir(parents=True, exist_ok=True)
        shared.hardlink_to(target)
    forget_unused()


def forget_unused() -> None:
    """Delete the copies that no workspace links to any more."""
    for shared in _folder().glob("*"):
        with suppress(OSError):
            if shared.stat().st_nlink == 1:
                shared.unlink()


def is_shared(path: Path) -> bool:
    """Whether another workspace has the same file, so that deleting this one frees no room."""
    return path.is_file() and path.lstat().st_nlink > 2  # this link, and the cache's


def _folder() -> Path:
    return disk.cache_folder() / "models"
