"""The files in a folder or a zip archive, in order of name, without the litter that systems and editors leave."""

import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from kindof.engine.limits import UNPACKED_RATIO
from kindof.engine.reading.documents.refusals import DAMAGED
from kindof.engine.reading.files import File, UnreadableError, open_file, reading, reason_for, storable
from kindof.engine.store import layout

_LITTER_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}
_LITTER_PREFIXES = (".", "~$")  # hidden files, and Office's lock files


class ListedFile(NamedTuple):
    path: Path
    name: str  # relative to the folder that the user gave
    size: int  # bytes


class Member(NamedTuple):
    """An open file of an archive."""

    file: File
    packed_size: int
    size: int


class LeftOut(NamedTuple):
    """A file that could not be read, among others that could."""

    name: str
    reason: str


def files_under(path: Path) -> list[ListedFile]:
    """The files in a folder, at any depth. A path that is no folder gives just itself."""
    with reading(str(path)):
        is_folder = path.is_dir()
    if is_folder:
        return _files_in(path, top=path)
    return [ListedFile(path, path.name, _size(path))]


def members(archive: File) -> Iterator[Member | LeftOut]:
    """Each file of a zip archive, open until the next is asked for.

    Nothing is written to disk, so a member's name is only a label and cannot lead outside the archive.
    """
    with reading(archive.name):
        zipped = archive.as_zip(archive.unpacked())
        entries = sorted(zipped.infolist(), key=lambda entry: PurePosixPath(entry.filename))
        for entry in entries:
            if entry.is_dir() or _is_link(entry) or _is_litter(PurePosixPath(entry.filename)):
                continue

            name = f"{archive.name}/{entry.filename.lstrip('/')}"
            try:
                raw = zipped.open(entry)
            except RuntimeError:
                yield LeftOut(name, "It has a password or an unusual compression. Unpack it first.")
                continue
            except zipfile.BadZipFile:
                yield LeftOut(name, DAMAGED)
                continue
            with raw:
                # Members may be packed themselves, so they share the archive's allowance.
                allowance = max(archive.allowance // len(entries), UNPACKED_RATIO * entry.compress_size)
                yield Member(File(name, raw, allowance), entry.compress_size, entry.file_size)


def contents(listed: ListedFile) -> Iterator[Member | LeftOut]:
    """The members of an archive. Any other file counts as its own only member."""
    try:
        with open_file(listed.path, listed.name) as file:
            if file.suffix == ".zip":
                yield from members(file)
            else:
                yield Member(file, listed.size, listed.size)
    except UnreadableError as error:
        name = storable(listed.name)
        yield LeftOut(name, reason_for(str(listed.path) if str(error).startswith(str(listed.path)) else name, error))


def _files_in(folder: Path, top: Path) -> list[ListedFile]:
    # Not rglob, which passes over unreadable and linked folders without a word.
    files = []
    with reading(str(folder)):
        paths = set(folder.iterdir()) - layout.own_parts(folder)  # the workspace may lie among the texts
        for path in sorted(paths):
            if _is_litter(PurePath(path.name)):
                continue
            if not path.is_dir():
                files.append(ListedFile(path, path.relative_to(top).as_posix(), _size(path) if path.exists() else 0))
            elif not _links_back(path, top):
                files += _files_in(path, top)
    return files


def _size(path: Path) -> int:
    with reading(str(path)):
        return path.stat().st_size


def _links_back(folder: Path, top: Path) -> bool:
    """Whether the folder is a link to one of the folders that hold it, which would be walked without end."""
    return any(folder.samefile(top / parent) for parent in folder.relative_to(top).parents)


def _is_link(entry: zipfile.ZipInfo) -> bool:
    """Whether a member is a symbolic link, which holds a path and no text."""
    unix_mode = entry.external_attr >> 16
    return stat.S_ISLNK(unix_mode)


def _is_litter(path: PurePath) -> bool:
    names = [name for name in path.parts if name != ".."]
    return any(name.startswith(_LITTER_PREFIXES) or name.lower() in _LITTER_NAMES for name in names)
