"""Where work lies until it is published. Each piece has a folder, which belongs to whoever holds its lock."""

import os
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from kindof.engine.store import disk
from kindof.engine.store.layout import UNFINISHED

DRAFT = "draft"
_INPUTS = "inputs.txt"  # beside a draft: the ids of what it is made from
_ONCE = "import-"  # begins a name that nothing will ask for again


class Unfinished:
    def __init__(self, root: Path) -> None:
        self.folder = root / UNFINISHED

    @contextmanager
    def lock(self, name: str, timeout: float = -1) -> Iterator[None]:
        path = self.folder / f"{name}.lock"
        if path.is_symlink():
            path.unlink()
        with FileLock(path, timeout=timeout):
            try:
                yield
            finally:
                # filelock notices when it has locked a deleted file. On Windows it does the deleting itself.
                with suppress(OSError):
                    path.unlink()

    @contextmanager
    def scratch(self, name: str | None) -> Iterator[Path]:
        """A folder with an empty draft in it. If it has a name, its other files outlive a failure."""
        scratch = self.folder / (name or _ONCE + uuid.uuid4().hex)
        with disk.writing_to(self.folder), self.lock(scratch.name):
            _keep_only_checkpoints(scratch)
            try:
                with disk.writing_to(self.folder):  # looks at the disk before the draft's room is given back
                    (scratch / DRAFT).mkdir(parents=True)
                    yield scratch
            except BaseException:
                _keep_only_checkpoints(scratch)
                raise
            _delete(scratch)

    def discard(self, path: Path) -> None:
        """Delete a folder. It is moved away first, so that no reader meets half a folder. This needs no free space."""
        self.folder.mkdir(exist_ok=True)
        out_of_sight = self.folder / (_ONCE + uuid.uuid4().hex)
        with suppress(FileNotFoundError):  # another process was quicker
            disk.move(path, out_of_sight)
            _delete(out_of_sight)

    def checkpoints(self) -> list[Path]:
        return sorted(self.folder.glob("*/"))

    def sweep(self, needless: Callable[[str], bool]) -> None:
        """Clear away what killed processes have left. Checkpoints stay, unless they are `needless` for that id."""
        names = {path.name.removesuffix(".lock") for path in self.folder.glob("*")}
        for name in names - {"", ".", ".."}:
            with suppress(OSError), self.lock(name, timeout=0):  # live work keeps its lock, and a timeout is an OSError
                if needless(name):
                    _delete(self.folder / name)
                else:
                    _keep_only_checkpoints(self.folder / name)


def note_inputs(scratch: Path, input_ids: Iterable[str]) -> None:
    """So that a checkpoint is deleted with what it was trained on, and with nothing else."""
    (scratch / _INPUTS).write_text("\n".join(input_ids), "utf-8")


def noted_inputs(scratch: Path) -> set[str]:
    try:
        return set((scratch / _INPUTS).read_text("utf-8").split())
    except (OSError, ValueError):  # format 1 has no note
        return set()


def _keep_only_checkpoints(scratch: Path) -> None:
    if scratch.name.startswith(_ONCE) or scratch.is_symlink():
        _delete(scratch)
        return
    _delete(scratch / DRAFT)
    for parent, folders, files in os.walk(scratch):
        for name in (*folders, *files):
            path = Path(parent, name)
            if path.is_symlink():  # it came with someone else's workspace, and a checkpoint would be written through it
                path.unlink()
    with suppress(OSError):  # there may be no such folder
        if all(path.name == _INPUTS for path in scratch.iterdir()):
            _delete(scratch)


def _delete(path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink(missing_ok=True)
    else:
        shutil.rmtree(path, ignore_errors=True)
