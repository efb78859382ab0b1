"""A corpus as one stream of passages, from files, folders, archives and tables."""

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol

from kindof.engine.errors import KindofError
from kindof.engine.reading.cells import is_code
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.formats import DOCUMENTS, load
from kindof.engine.reading.documents.parsers import Outcome, Parsers
from kindof.engine.reading.files import File, UnreadableError, lines, pieces, reason_for, require_encoding
from kindof.engine.reading.folders import LeftOut as LeftOut
from kindof.engine.reading.folders import ListedFile, Member, contents, files_under
from kindof.engine.reading.paragraphs import LONGEST_PASSAGE, paragraphs
from kindof.engine.reading.roles import CORPUS, IGNORE, TEXT_HEADINGS, Choices, Reading, heading, listed
from kindof.engine.reading.tables import TABLES, Places, Table, read_table, require_prose

CORPUS_SUFFIXES = (".txt", *DOCUMENTS, *sorted(TABLES), ".zip", ".gz", ".bz2", ".xz")  # any other is read as text

_NOT_PROSE = {
    suffix: reason
    for suffixes, reason in {
        ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .ico .svg .eps .heic": (
            "It is not text: it is an image. Leave it out, or give its text, as read by OCR."
        ),
        ".mp3 .mp4 .wav .mov .ogg .webm .ttf .otf .woff .woff2": "It is not text: it is a recording or a font.",
        ".css .js .mjs .xsl .xsd": "It is a script or a style sheet, and not prose.",
        ".xml .opf .ncx .mht .mhtml": "It is markup that kindof does not read. Save it as HTML or plain text.",
        ".zip": "It is an archive inside an archive. Unpack the outer one first.",
    }.items()
    for suffix in suffixes.split()
}
_WAITING_FOR_EACH_PARSER = 16  # documents, so that a slow one does not idle the other parsers
_WAITING_BYTES = 100_000_000
_PASSAGES_A_POSITION = 50  # asking a file for its position takes longer than reading a line
_NAMED_IN_ERROR = 5  # of the files that were left out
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


class PassageStream(Protocol):
    """What importing a corpus needs: passages, and counts that are kept up to date while they are read."""

    done: int  # of `total`, in any unit
    total: int
    repeats: int  # passages that were skipped because they had appeared before
    left_out: list[LeftOut]
    tokenised: bool

    def __iter__(self) -> Iterator[Passage]: ...


class _Waiting(NamedTuple):
    """A document that is being parsed, or a file that was refused. Each is dealt with in the order of the files."""

    name: str
    outcome: Future[Outcome] | str
    size: int  # bytes held for it
    end: int  # what `done` will be after it


class Passages:
    """The passages of some files and folders. Iterable once; `done` and `total` count bytes on disk."""

    def __init__(self, paths: Sequence[Path], options: ReadOptions) -> None:
        self._path_names = [path.name or str(path) for path in paths]
        self._files: list[ListedFile] = []
        for path in paths:
            self._files += files_under(path)
        self._options = options
        self._saw_table = False
        self._waiting: deque[_Waiting] = deque()
        self._stream = self._read()

        self.tokenised = options.tokenised
        self.readings: list[Reading] = []  # of the tables so far
        self.documents = 0  # read so far
        self.repeats = 0
        self.left_out: list[LeftOut] = []
        self.done = 0
        self.total = sum(file.size for file in self._files)

    def __iter__(self) -> Iterator[Passage]:
        return self._stream

    def close(self) -> None:
        """Stop reading before the end, and so end the parsers' processes."""
        self._stream.close()

    def _read(self) -> Generator[Passage, None, None]:
        options = self._options
        require_encoding(options.encoding)
        seen: set[int] = set()  # 64-bit hashes, so that the text itself need not fit in memory
        saw_text = False
        with closing(Parsers()) as parsers:
            for passage in self._read_with_repeats(parsers):
                saw_text = True
                if not options.keep_repeats:
                    text_hash = hash(passage.text)
                    if text_hash in seen:
                        self.repeats += 1
                        continue
                    seen.add(text_hash)
                yield passage

        names = listed(self._path_names)
        if not saw_text and self.left_out:
            raise KindofError(_nothing_read(names, self.left_out))
        if not saw_text:
            raise KindofError(f"There is no text in {names}. Give files or a column with text in them.")
        if (options.columns or options.id_column or options.header) and not self._saw_table:
            raise KindofError(
                f"Columns and a header need a table, and there is none in {names}. "
                "Choose none, or end the table's name in .csv or .tsv."
            )

    def _read_with_repeats(self, parsers: Parsers) -> Iterator[Passage]:
        """Every passage of every file, with `done` kept up to date."""
        start = 0  # bytes on disk before the file or member that is being read
        for listed_file in self._files:
            end = start + listed_file.size
            for member in contents(listed_file):
                if isinstance(member, LeftOut):
                    self._waiting.append(_Waiting(member.name, member.reason, 0, start))
                    continue
                member_end = min(end, start + member.packed_size)
                if member.file.suffix in DOCUMENTS or member.file.suffix in _NOT_PROSE:
                    self._hand_over(member, parsers, member_end)
                    yield from self._collect(leave=_WAITING_FOR_EACH_PARSER * parsers.count)
                else:
                    yield from self._collect(leave=0)
                    yield from self._stream_file(member, start, member_end)
                start = member_end
            start = end
            if not self._waiting:
                self.done = end
        yield from self._collect(leave=0)
        self.done = self.total

    def _hand_over(self, member: Member, parsers: Parsers, end: int) -> None:
        file = member.file
        outcome: Future[Outcome] | str
        try:
            outcome = _NOT_PROSE.get(file.suffix) or parsers.submit(load(file, member.size, self._options.encoding))
        except UnreadableError as error:
            outcome = reason_for(file.name, error)
        self._waiting.append(_Waiting(file.name, outcome, 0 if isinstance(outcome, str) else member.size, end))

    def _collect(self, leave: int) -> Iterator[Passage]:
        """The passages of the documents that have waited longest, until few enough are waiting."""
        waiting = self._waiting
        while len(waiting) > leave or sum(document.size for document in waiting) > _WAITING_BYTES:
            name, future, _, end = waiting.popleft()
            outcome = future if isinstance(future, str) else future.result()
            self.done = max(self.done, end)
            if isinstance(outcome, str):
                self.left_out.append(LeftOut(name, outcome))
            else:
                self.documents += 1
                yield from _document_passages(name, outcome)

    def _stream_file(self, member: Member, start: int, end: int) -> Iterator[Passage]:
        """Plain text and tables may be of any size, so they are read here, a little at a time."""
        file, packed_size, size = member
        has_begun = False
        try:
            for number, passage in enumerate(self._read_file(file)):
                if size and number % _PASSAGES_A_POSITION == 0:  # a pipe has neither a size nor a position
                    position = start + packed_size * file.raw.tell() // size
                    self.done = max(self.done, min(end, position))
                has_begun = True
                yield passage
        except UnreadableError as error:
            if self._path_names == [file.name]:
                raise  # it is the only file, so its start must not pass for the corpus
            kept = " Only the text before the fault was read." if has_begun else ""
            self.left_out.append(LeftOut(file.name, reason_for(file.name, error) + kept))

    def _read_file(self, file: File) -> Iterator[Passage]:
        options = self._options
        if file.suffix not in TABLES:
            return _prose_passages(file, options)
        self._saw_table = True
        table = read_table(file, CORPUS, options.encoding, options.sheet, options.choices)
        if not table.sample:
            return iter(())
        roles = _text_roles(table)
        self.readings.append(table.reading(roles))
        return _table_passages(table, roles, options)


def _nothing_read(names: str, left_out: list[LeftOut]) -> str:
    reasons = [f"{name}: {reason}" for name, reason in left_out[:_NAMED_IN_ERROR]]
    if len(left_out) == 1:
        return reasons[0]
    if len(left_out) > _NAMED_IN_ERROR:
        reasons.append(f"And {len(left_out) - _NAMED_IN_ERROR:,} more.")
    return "\n".join([f"No file in {names} could be read.", *reasons])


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
