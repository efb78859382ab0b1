"""A corpus as one stream of passages, from files, folders, archives and tables."""

import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple, Protocol

from kindof.engine.errors import KindofError
from kindof.engine.limits import UNPACKED_RATIO
from kindof.engine.reading.files import File, lines, open_file, reading
from kindof.engine.reading.paragraphs import LONGEST_PASSAGE, paragraphs
from kindof.engine.reading.rows import listed
from kindof.engine.reading.tables import TABLES, TEXT_HEADINGS, Table, heading, read_text_table, require_prose
from kindof.engine.store import layout

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin"}
_WORDS_IN_PROSE = 4


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    sheet: str | None = None
    columns: tuple[str, ...] = ()
    id_column: str | None = None
    keep_repeats: bool = False
    tokenised: bool = False  # spaces part the tokens, and a line is a sentence


class Passage(NamedTuple):
    text: str
    source: str  # the id column's value, else the file's name relative to what was given


class PassageStream(Protocol):
    done: int  # of `total`, in any unit
    total: int
    repeats: int
    tokenised: bool

    def __iter__(self) -> Iterator[Passage]: ...


class Passages:
    """Iterable once. `done` of `total` bytes on disk have been read, and `repeats` passages skipped."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self._given = [path.name or str(path) for path in paths]
        self._files = [found for path in paths for found in _files_under(path)]
        self._options = options
        self.tokenised = options.tokenised
        self._saw_table = False
        self._stream = self._read()
        self.repeats = 0
        self.done = 0
        self.total = sum(size for _, _, size in self._files)

    def __iter__(self) -> Iterator[Passage]:
        return self._stream

    def _read(self) -> Iterator[Passage]:
        seen: set[int] = set()  # 64-bit hashes, so that the text itself need not fit in memory
        empty = True
        for passage in self._with_repeats():
            empty = False
            if not self._options.keep_repeats:
                if (key := hash(passage.text)) in seen:
                    self.repeats += 1
                    continue
                seen.add(key)
            yield passage
        if empty:
            raise KindofError(f"There is no text in {listed(self._given)}. Give files or a column with text in them.")
        if (self._options.columns or self._options.id_column) and not self._saw_table:
            raise KindofError(
                f"--column and --id-column need a table, and there is none in {listed(self._given)}. "
                "Leave them out, or end the table's name in .csv or .tsv."
            )

    def _with_repeats(self) -> Iterator[Passage]:
        start = 0
        for path, name, size in self._files:
            end = start + size
            with open_file(path, name) as outer:
                for file, stored, length in members(outer) if outer.suffix == ".zip" else [(outer, size, size)]:
                    for passage in self._passages(file):
                        if length:  # a pipe has neither a size nor a position
                            self.done = max(self.done, min(end, start + stored * file.raw.tell() // length))
                        yield passage
                    start += stored
            self.done = start = end

    def _passages(self, file: File) -> Iterator[Passage]:
        options = self._options
        if file.suffix in TABLES:
            self._saw_table = True
            return _cells(read_text_table(file, options.encoding, options.sheet, options.columns), options)
        read = lines(file, options.encoding, LONGEST_PASSAGE)
        require_prose(file.name, first := next(read, ""))
        return (Passage(text, file.name) for text in paragraphs(chain([first], read), options.tokenised))


def _files_under(path: Path) -> list[tuple[Path, str, int]]:
    """Each file's path, name and size."""
    with reading(str(path)):
        if not path.is_dir():
            return [(path, path.name, path.stat().st_size)]
    return _files_in(path, path)


def _files_in(folder: Path, top: Path) -> list[tuple[Path, str, int]]:
    # Not rglob, which passes over unreadable and linked folders without a word.
    found = []
    with reading(str(folder)):
        others = set(folder.iterdir()) - layout.own_parts(folder)  # the workspace may lie among the texts
        for path in sorted(path for path in others if not _is_litter(PurePath(path.name))):
            if not path.is_dir():
                found += [(path, path.relative_to(top).as_posix(), size) for _, _, size in _files_under(path)]
            elif not any(path.samefile(top / above) for above in path.relative_to(top).parents):
                found += _files_in(path, top)
    return found


def _is_litter(path: PurePath) -> bool:
    return any(part.startswith((".", "~$")) or part.lower() in _LITTER for part in path.parts if part != "..")


def members(archive: File) -> Iterator[tuple[File, int, int]]:
    """Each member, with its packed and unpacked size. Nothing is written to disk, so a name is only a label."""
    with reading(archive.name):
        packed = archive.as_zip(archive.unpacked())
        for member in sorted(packed.infolist(), key=lambda member: PurePosixPath(member.filename)):
            is_link = stat.S_ISLNK(member.external_attr >> 16)  # it holds a path, not text
            if member.is_dir() or is_link or _is_litter(PurePosixPath(member.filename)):
                continue
            name = f"{archive.name}/{member.filename.lstrip('/')}"
            try:
                raw = packed.open(member)
            except RuntimeError:
                raise KindofError(f"{name} has a password or an unusual compression. Unpack it first.") from None
            with raw:
                # Members may be packed themselves, so they share the archive's allowance.
                allowance = max(archive.allowance // len(packed.infolist()), UNPACKED_RATIO * member.compress_size)
                yield File(name, raw, allowance), member.compress_size, member.file_size


def _cells(table: Table, options: ReadOptions) -> Iterator[Passage]:
    if not table.sample:
        return
    ids = table.find(options.id_column, "--id-column") if options.id_column else None
    columns = [table.find(column, "--column") for column in options.columns] or [_text_column(table, ids)]
    width = len(table.header or table.sample[0].cells)
    for row in table.rows:
        if any(row.cells[width:]):
            raise KindofError(
                f"{table.name}, line {row.number}: {len(row.cells)} cells, but the first row has {width}. "
                "Put quotation marks around text that holds the separator."
            )
        source = table.name if ids is None else row.cell(ids) or table.name
        for column in columns:
            # A cell is read like a small file, so that the signature under each ticket counts as a repeat.
            for text in paragraphs(row.cell(column).splitlines(), options.tokenised):
                yield Passage(text, source)


def _text_column(table: Table, ids: int | None) -> int:
    """The one called "text", else the only one that holds prose, has a likely name, or holds anything."""
    names = [heading(name) for name in table.columns]
    cells = {place: [row.cell(place) for row in table.sample if row.cell(place)] for place in range(len(names))}
    used = [place for place in cells if cells[place] and place != ids]
    prose = [place for place in used if len(" ".join(cells[place]).split()) >= _WORDS_IN_PROSE * len(cells[place])]
    likely = [place for place in cells if names[place] in TEXT_HEADINGS]
    found = [place for place in likely if names[place] == "text"] or sorted({*prose, *likely}) or used
    if len(found) != 1:
        raise KindofError(f"{table.name}: say which columns hold the text. --column takes {listed(table.columns)}.")
    return found[0]
