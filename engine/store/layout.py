"""What makes a folder a workspace that this release can open."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, get_args

from kindof.engine.errors import KindofError
from kindof.engine.store import disk

FORMAT = 2
Kind = Literal["corpora", "golds", "pairs", "lists", "models", "runs", "graders", "evaluations", "signals"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MARKER = "workspace.json"
CATALOG = "catalog.sqlite"
UNFINISHED = "unfinished"
REPLIES = "replies"  # a chat model's, in a folder for each corpus
_PARTS = (*KINDS, MARKER, CATALOG, UNFINISHED, REPLIES)


def check(root: Path) -> None:
    """Raises KindofError unless the folder is a workspace of a known format, or can become one."""
    if root.is_file():
        raise KindofError(f"{root} is a file. A workspace is a folder.")
    for path in (root / name for name in (*_PARTS, "uploads")):
        if path.is_symlink():  # writing and deleting would follow it
            raise KindofError(f"{path} is a link, but a workspace holds all its parts. Put a copy in its place.")
    taken = [name for name in (*KINDS, UNFINISHED) if (root / name).exists()]
    if (root / MARKER).exists():
        _stored_format(root)
    elif taken and not (root / CATALOG).exists():
        raise KindofError(f"{root} is not a workspace, and kindof would write into its {taken[0]}. Name a new folder.")


def create(root: Path) -> None:
    """Make the folder a workspace of this format, before anything is written to it.

    Format 2 only adds to format 1. The new number keeps out older releases, which would not update the catalog's
    checksums.
    """
    if (root / MARKER).exists() and _stored_format(root) == FORMAT:
        return
    with disk.writing_to(root):
        # It will hold the user's text. A folder that was made beforehand keeps its permissions.
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    with disk.replacing(root / MARKER) as draft:
        draft.write_text(json.dumps({"format": FORMAT}), "utf-8")


@contextmanager
def created_unless_refused(root: Path) -> Iterator[None]:
    """A first import that fails leaves no workspace behind."""
    is_new = not (root / MARKER).exists()
    had_folder = root.exists()
    create(root)
    try:
        yield
    except BaseException:
        if is_new and own_parts(root) == {root / MARKER, root / UNFINISHED}:
            with suppress(OSError):  # another command is at work there
                (root / UNFINISHED).rmdir()
                (root / MARKER).unlink()
                if not had_folder:
                    root.rmdir()
        raise


def own_parts(folder: Path) -> set[Path]:
    """The files and folders in it that kindof made. Empty unless the folder is a workspace."""
    if (folder / MARKER).exists() and any((folder / name).exists() for name in (CATALOG, UNFINISHED)):
        return {folder / name for name in _PARTS if (folder / name).exists()}
    return set()


def _stored_format(root: Path) -> int:
    """Raises KindofError unless this release can read it."""
    try:
        stored_format = json.loads((root / MARKER).read_bytes())["format"]
        newer = stored_format > FORMAT
    except (ValueError, LookupError, TypeError) as error:
        raise KindofError(
            f"{root / MARKER} is damaged, or belongs to another program. "
            f'If this is a kindof workspace, make the file read {{"format": {FORMAT}}}. Otherwise name a new folder.'
        ) from error
    if newer:
        raise KindofError(
            f"{root} has workspace format {stored_format}; this kindof reads up to {FORMAT}. Upgrade kindof."
        )
    return int(stored_format)
