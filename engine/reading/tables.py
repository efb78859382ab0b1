"""Where a table starts, which row is its header and what separates its cells: decided once, for every reader.

A reader only says what its own header looks like.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.reading.files import File, lines, open_file
from kindof.engine.reading.rows import Row, delimited_rows, json_rows, listed, parquet_rows, sheet_rows, sheets

HeaderTest = Callable[[list[str]], bool]

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_JSON = {".jsonl", ".ndjson", ".json"}
TABLES = {".csv", ".tsv", ".parquet", *WORKBOOKS, *_JSON}
TEXT_HEADINGS = {"text", "body", "content", "abstract", "description", "sentence", "paragraph", "message", "comment"}
_SAMPLE = 200  # rows
_MOST_TITLES = 10  # rows above a header
_LONGEST_LABEL = 5  # words
_FENCE = re.compile(r"```\w*")  # around a table that was copied from Markdown
_REMARK = re.compile(r"#+ .*|sep=.?", re.DOTALL)  # above a table: a comment, or the separator for Excel
_NUMBER_OR_SENTENCE = re.compile(r"^[\d\W]+$|\w{4}[.!]$")
_NOT_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d)")


@dataclass(frozen=True)
class Table:
    name: str
    header: list[str]  # empty when there is none
    sample: list[Row]  # the first of `rows`
    rows: Iterator[Row]  # without titles, header and empty rows

    @property
    def columns(self) -> list[str]:
        """The headings, with "column 2" where one is missing."""
        header = self.header or [""] * max((len(row.cells) for row in self.sample), default=0)
        return [name or f"column {place}" for place, name in enumerate(header, 1)]

    def find(self, column: str, option: str) -> int:
        """The place of the column that the user named with a command-line option."""
        places = [place for place, name in enumerate(self.columns) if heading(name) == heading(column)]
        if len(places) > 1:
            raise KindofError(f'{self.name} has {len(places)} columns named "{column}". Rename all but one.')
        if not places:
            raise KindofError(f'{self.name} has no column "{column}". {option} takes {listed(self.columns)}.')
        return places[0]


def heading(cell: str) -> str:
    """The spelling by which headings are matched."""
    words = cell.lower().replace("_", " ").replace("-", " ").split()
    return " ".join(words).strip("#:* ")


def sheet_names(path: Path) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
    with open_file(path) as file:
        return sheets(file) if file.suffix in WORKBOOKS else []


def read_text_table(file: File, encoding: str, sheet: str | None, wanted: Sequence[str] = ()) -> Table:
    """A table of a corpus. Its columns can be called anything, so failing a known heading, short labels will do."""
    known = TEXT_HEADINGS | {heading(name) for name in wanted}

    def has_known_heading(cells: list[str]) -> bool:
        return any(heading(cell) in known for cell in cells)

    return read_table(file, encoding, sheet, [has_known_heading, _are_labels])


def read_table(file: File, encoding: str, sheet: str | None, tests: Sequence[HeaderTest], plain: bool = False) -> Table:
    """A file as a table, with the header that the first of `tests` to find one finds.

    In `plain` text, commas and semicolons separate cells only if that reveals a header.
    """
    if file.suffix in _JSON or file.suffix == ".parquet":
        rows = json_rows(file, encoding) if file.suffix in _JSON else parquet_rows(file)
        header = next(rows).cells
        return _table(file.name, header, rows)

    strictest = tests[0]
    if file.suffix in WORKBOOKS:
        rows = sheet_rows(file, sheet)
    else:
        text = lines(file, encoding)
        first_lines = list(islice(text, _SAMPLE))
        delimiter = _delimiter(file, first_lines, strictest, plain)
        rows = delimited_rows(file.name, chain(first_lines, text), delimiter)
    rows = _without_fences_and_remarks(rows, strictest)

    head = list(islice(rows, _SAMPLE))
    for test in tests:
        place = _header_place(head, test)
        if place is None:
            continue
        # A loose test is no reason to drop the rows above a lone cell.
        if test is strictest or head[place].filled > 1 or place == _filled_places(head)[0]:
            return _table(file.name, head[place].cells, chain(head[place + 1 :], rows))
    return _table(file.name, [], chain(head[_past_titles(head) :], rows))


def _without_fences_and_remarks(rows: Iterator[Row], is_header: HeaderTest) -> Iterator[Row]:
    def is_only(row: Row, pattern: re.Pattern[str]) -> bool:
        return bool(row.cells and pattern.fullmatch(row.cells[0]) and row.filled == 1)

    def is_empty_or_remark(row: Row) -> bool:
        return not row.filled or (is_only(row, _REMARK) and not is_header(row.cells))

    unfenced = (row for row in rows if not is_only(row, _FENCE))
    return dropwhile(is_empty_or_remark, unfenced)


def _table(name: str, header: list[str], rows: Iterator[Row]) -> Table:
    # Exports that were joined end to end repeat their header.
    rows = (row for row in rows if any(row.cells) and row.cells != header)
    sample = list(islice(rows, _SAMPLE))
    return Table(name, header, sample, chain(sample, rows))


def require_prose(name: str, first_line: str) -> None:
    """Refuse a text file that starts with a header: Excel's "Unicode text" is a table in a .txt file."""
    cells = first_line.split("\t")
    if len(cells) > 1 and any(heading(cell) in TEXT_HEADINGS for cell in cells) and _are_labels(cells):
        raise KindofError(f"{name}, line 1: this is the header of a table. End the file's name in .tsv.")


def _are_labels(cells: list[str]) -> bool:
    """Whether the cells could all be headings: short, and neither numbers nor sentences."""
    if len(cells) == 1:
        words = heading(cells[0]).split()
        if len(words) > 1 and TEXT_HEADINGS.isdisjoint(words):
            return False  # the first of a column of short texts
    return all(len(cell.split()) <= _LONGEST_LABEL and not _NUMBER_OR_SENTENCE.search(cell) for cell in cells if cell)


def _header_place(head: list[Row], test: HeaderTest) -> int | None:
    """The place of the widest row that passes the test and has nothing but titles above it."""
    filled = _filled_places(head)[: _MOST_TITLES + 1]
    wide = [place for place in filled if head[place].filled > 1]
    after_gap = [place for place in filled[1:] if not head[place - 1].filled]

    possible = {*filled[:1], *wide[:1]}
    # Headings of groups of columns leave holes in their row, and the header comes under them.
    if len(wide) > 1 and _has_holes(head[wide[0]]):
        possible.add(wide[1])
    # A list's terms come in groups too, so only one title can stand above a lone heading.
    if after_gap and (after_gap[0] in wide or after_gap[0] == filled[1]):
        possible.add(after_gap[0])
    possible.update(place for place in wide if _is_under_titles(head, place))

    passing = [place for place in sorted(possible) if test(head[place].cells)]
    return max(passing, key=lambda place: head[place].filled, default=None)


def _has_holes(row: Row) -> bool:
    return not all(row.cells[: row.filled])


def _has_digit(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row.cells)


def _is_under_titles(head: list[Row], place: int) -> bool:
    """Whether a row holds labels, and every row above it could be a title.

    A title of several cells, as "Export, May 2024" is, has a date or a version, or is narrower than the table.
    """
    header = head[place]
    if _has_digit(header) or not _are_labels(header.cells):
        return False
    is_even = all(len(row.cells) == len(header.cells) for row in head[place:] if row.filled)
    return all(row.filled <= 1 or _has_digit(row) or (is_even and row.filled < header.filled) for row in head[:place])


def _filled_places(head: list[Row]) -> list[int]:
    return [place for place, row in enumerate(head) if row.filled]


def _past_titles(head: list[Row]) -> int:
    """Where a table without a header starts. A lone cell is a title only if an empty row parts it from wider rows."""
    narrow = list(takewhile(lambda row: row.filled <= 1, head))
    are_titles = 0 < len(narrow) < min(len(head), _MOST_TITLES) and not narrow[-1].filled
    return len(narrow) if are_titles else 0


class _Fit(NamedTuple):
    """How well a delimiter splits the first lines of a file. The greater tuple is the better fit.

    It holds shares and not counts, since under the wrong delimiter each line of a quoted cell passes for a row.
    """

    reveals_header: bool
    split_share: float  # of the rows, that have several cells
    even_share: float  # of the rows, that have the commonest number of cells above one


def _delimiter(file: File, first_lines: list[str], test: HeaderTest, plain: bool) -> str:
    """The delimiter that reveals the header, else the one that splits most rows evenly. A tab also stands for none."""
    fits: dict[str, _Fit] = {}
    has_lone_heading = False
    for delimiter in "\t;,":
        trial = delimited_rows(file.name, first_lines, delimiter, strict=False)
        head = list(_without_fences_and_remarks(trial, test))
        place = _header_place(head, test)
        reveals_header = place is not None and len(head[place].cells) > 1
        if place is not None and not reveals_header:
            has_lone_heading = True

        start = _past_titles(head) if place is None else place
        rows = [row for row in head[start:] if row.filled]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        splits_most = 2 * widths.total() > len(rows)
        if reveals_header or (splits_most and (delimiter == "\t" or not plain)):
            fits[delimiter] = _Fit(reveals_header, widths.total() / len(rows), max(widths.values()) / len(rows))

    if not fits:
        return "\t"
    best_fit = max(fits.values())
    if not best_fit.reveals_header and (has_lone_heading or "\t" in fits):
        return "\t"

    best = [delimiter for delimiter, fit in fits.items() if fit == best_fit]
    body = first_lines[1:] or first_lines
    if best == [";", ","] and any(_NOT_DECIMAL_COMMA.search(line) for line in body):
        raise KindofError(
            f"{file.name}, line 1: commas or semicolons could be what separates its cells. "
            'Start with a header row that names "term" or "text", or save it with tabs.'
        )
    return best[0]
