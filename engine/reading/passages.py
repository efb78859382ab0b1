"""A corpus as one stream of passages, from files, folders, archives and tables."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

from kindof.engine.errors import KindofError
from kindof.engine.reading.cells import is_code
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.formats import DOCUMENTS, Document, read_document
from kindof.engine.reading.files import File, lines, open_file, pieces
from kindof.engine.reading.folders import ListedFile, Member, files_under, members
from kindof.engine.reading.paragraphs import LONGEST_PASSAGE, paragraphs
from kindof.engine.reading.roles import CORPUS, IGNORE, TEXT_HEADINGS, Choices, Reading, heading, listed
from kindof.engine.reading.tables import TABLES, Places, Table, read_table, require_prose

CORPUS_SUFFIXES = (".txt", *DOCUMENTS, *sorted(TABLES), ".zip", ".gz", ".bz2", ".xz")  # any other is read as text

_WORDS_IN_PROSE = 4  # a column holds prose if its cells have at least so many words on average
_TELLING_CELLS = 20  # fewer cannot show that a column holds only ids or numbers
_MOST_CODES = 0.9  # of the cells of a column of text


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    sheet: str | None = None
    columns: tuple[str, ...] = ()  # each ROLE=HEADING, or the heading of a column of text
    id_column: str | None = None
    keep_repeats: bool = False
    tokenised: bool = False  # spaces separate the tokens, and a line is a sentence
    header: int | None = None  # as in `Choices`

    @property
    def choices(self) -> Choices:
        id_columns = [f"id={self.id_column}"] if self.id_column else []
        return Choices.of(CORPUS, [*self.columns, *id_columns], self.header)


class Passage(NamedTuple):
    text: str
    source: str  # the id column's value, else the file's name within the user's folder, with any page or heading
    defines: str = ""  # the term, if the document marks this as a glossary entry. Its text is then "term: definition"
    emphasised: tuple[str, ...] = ()  # the short phrases that its author set in bold or italics, or marked as terms


class LeftOut(NamedTuple):
    """A file that could not be read, among others that could."""

    name: str
    reason: str


class PassageStream(Protocol):
    """What importing a corpus needs: passages, and counts that are kept up to date while they are read."""

    done: int  # of `total`, in any unit
    total: int
    repeats: int  # passages that were skipped because they had appeared before
    left_out: list[LeftOut]
    tokenised: bool

    def __iter__(self) -> Iterator[Passage]: ...


class Passages:
    """The passages of some files and folders. Iterable once; `done` and `total` count bytes on disk."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self._path_names = [path.name or str(path) for path in paths]
        self._files: list[ListedFile] = []
        for path in paths:
            self._files += files_under(path)
        self._options = options
        self._saw_table = False
        self._stream = self._read()

        self.tokenised = options.tokenised
        self.readings: list[Reading] = []  # of the tables so far
        self.repeats = 0
        self.left_out: list[LeftOut] = []
        self.done = 0
        self.total = sum(file.size for file in self._files)

    def __iter__(self) -> Iterator[Passage]:
        return self._stream

    def _read(self) -> Iterator[Passage]:
        options = self._options
        seen: set[int] = set()  # 64-bit hashes, so that the text itself need not fit in memory
        saw_text = False
        for passage in self._read_with_repeats():
            saw_text = True
            if not options.keep_repeats:
                text_hash = hash(passage.text)
                if text_hash in seen:
                    self.repeats += 1
                    continue
                seen.add(text_hash)
            yield passage

        names = listed(self._path_names)
        if not saw_text:
            raise KindofError(f"There is no text in {names}. Give files or a column with text in them.")
        if (options.columns or options.id_column or options.header) and not self._saw_table:
            raise KindofError(
                f"Columns and a header need a table, and there is none in {names}. "
                "Choose none, or end the table's name in .csv or .tsv."
            )

    def _read_with_repeats(self) -> Iterator[Passage]:
        """Every passage of every file, with `done` kept up to date."""
        start = 0  # bytes on disk before the file or member that is being read
        for path, name, size_on_disk in self._files:
            end = start + size_on_disk
            with open_file(path, name) as opened:
                for file, packed_size, size in _contents(opened, size_on_disk):
                    for passage in self._read_file(file):
                        if size:  # a pipe has neither a size nor a position
                            position = start + packed_size * file.raw.tell() // size
                            self.done = max(self.done, min(end, position))
                        yield passage
                    start += packed_size
            self.done = end
            start = end

    def _read_file(self, file: File) -> Iterator[Passage]:
        options = self._options
        if file.suffix in DOCUMENTS:
            blocks = read_document(Document(file.name, file.suffix, b"".join(file.chunks()), options.encoding))
            return _document_passages(file.name, blocks)
        if file.suffix not in TABLES:
            return _prose_passages(file, options)
        self._saw_table = True
        table = read_table(file, CORPUS, options.encoding, options.sheet, options.choices)
        if not table.sample:
            return iter(())
        roles = _text_roles(table)
        self.readings.append(table.reading(roles))
        return _table_passages(table, roles, options)


def _contents(file: File, size: int) -> Iterable[Member]:
    """The members of an archive. Any other file counts as its own only member."""
    if file.suffix == ".zip":
        return members(file)
    return [Member(file, packed_size=size, size=size)]


def _document_passages(name: str, blocks: list[Block]) -> Iterator[Passage]:
    for text, place, defines, emphasised, _ in blocks:
        source = f"{name}, {place}" if place else name
        if len(text) <= LONGEST_PASSAGE:
            yield Passage(text, source, defines, emphasised)
            continue
        for piece in pieces(text, LONGEST_PASSAGE):
            yield Passage(piece.strip(), source, defines, tuple(phrase for phrase in emphasised if phrase in piece))
            defines = ""


def _prose_passages(file: File, options: ReadOptions) -> Iterator[Passage]:
    file_lines = lines(file, options.encoding, cut_at=LONGEST_PASSAGE)
    first_line = next(file_lines, "")
    require_prose(file.name, first_line)
    for text in paragraphs(chain([first_line], file_lines), keep_lines=options.tokenised):
        yield Passage(text, file.name)


def _table_passages(table: Table, roles: Places, options: ReadOptions) -> Iterator[Passage]:
    width = len(table.header or table.sample[0].cells)

    for row in table.rows:
        if any(row.cells[width:]):
            raise KindofError(
                f"{table.name}, line {row.number}: {len(row.cells)} cells, but the first row has {width}. "
                "Put quotation marks around text that holds the separator."
            )
        row_id = row.cell(roles["id"][0]) if "id" in roles else ""
        source = row_id or table.name
        for column in roles["text"]:
            # A cell is read like a small file, so that the signature under each ticket counts as a repeat.
            for text in paragraphs(row.cell(column).splitlines(), keep_lines=options.tokenised):
                yield Passage(text, source)


def _text_roles(table: Table) -> Places:
    roles = table.roles()
    if "text" not in roles:
        roles["text"] = [_evident_text_column(table, roles.get("id", []) + roles.get(IGNORE.name, []))]

    cells = [row.cell(column) for column in roles["text"] for row in table.sample if row.cell(column)]
    if len(cells) >= _TELLING_CELLS and sum(map(is_code, cells)) > _MOST_CODES * len(cells):
        names = listed(map(table.column, roles["text"]))
        raise table.ask_for("text", f'{names} holds ids or numbers, such as "{cells[0][:40]}", and no text.')
    return roles


def _evident_text_column(table: Table, taken: list[int]) -> int:
    """The column headed "text"; else the only one with prose or a likely heading; else the only one in use."""
    headed_text = []
    likely = []
    in_use = []
    for column, name in enumerate(table.columns):
        if column in taken:
            continue
        cells = [row.cell(column) for row in table.sample if row.cell(column)]
        if heading(name) == "text":
            headed_text.append(column)
        if heading(name) in TEXT_HEADINGS or (cells and _is_prose(cells)):
            likely.append(column)
        if cells:
            in_use.append(column)

    columns = headed_text or likely or in_use
    if len(columns) != 1:
        raise table.ask_for("text", "say which columns hold the text.")
    return columns[0]


def _is_prose(cells: list[str]) -> bool:
    words = sum(len(cell.split()) for cell in cells)
    return words >= _WORDS_IN_PROSE * len(cells)
