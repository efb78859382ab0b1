"""Where a table starts, which row is its header and what separates its cells: decided once, for every reader.

A reader only says what its own header looks like.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path

from kindof.engine.errors import KindofError
from kindof.engine.reading.files import File, lines, open_file
from kindof.engine.reading.rows import Row, delimited_rows, json_rows, listed, parquet_rows, sheet_rows, sheets

HeaderTest = Callable[[list[str]], bool]

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_JSON = {".jsonl", ".ndjson", ".json"}
TABLES = {".csv", ".tsv", ".parquet", *WORKBOOKS, *_JSON}
TEXT_HEADINGS = {"text", "body", "content", "abstract", "description", "sentence", "paragraph", "message", "comment"}
_SAMPLE = 200  # rows
_MOST_TITLES = 10
_FENCE = re.compile(r"```\w*")  # around a table that was copied from Markdown
_REMARK = re.compile(r"#+ .*|sep=.?", re.DOTALL)  # above one: a comment, or the separator for Excel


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
        places = [place for place, name in enumerate(self.columns) if heading(name) == heading(column)]
        if len(places) > 1:
            raise KindofError(f'{self.name} has {len(places)} columns named "{column}". Rename all but one.')
        if not places:
            raise KindofError(f'{self.name} has no column "{column}". {option} takes {listed(self.columns)}.')
        return places[0]


def heading(cell: str) -> str:
    """The spelling by which headings are matched."""
    return " ".join(cell.lower().replace("_", " ").replace("-", " ").split()).strip("#:* ")


def sheet_names(path: Path) -> list[str]:
    """Empty unless the file is a workbook."""
    with open_file(path) as file:
        return sheets(file) if file.suffix in WORKBOOKS else []


def read_text_table(file: File, encoding: str, sheet: str | None, wanted: Sequence[str] = ()) -> Table:
    """A corpus's columns can be called anything, so failing a known heading, any row of short labels will do."""
    known = TEXT_HEADINGS | set(map(heading, wanted))
    return read_table(file, encoding, sheet, [lambda cells: any(heading(cell) in known for cell in cells), _labels])


def read_table(file: File, encoding: str, sheet: str | None, tests: Sequence[HeaderTest], plain: bool = False) -> Table:
    """The header is found by the first of `tests` that finds one. In `plain` text only a header makes commas count."""
    if file.suffix in _JSON or file.suffix == ".parquet":
        rows = json_rows(file, encoding) if file.suffix in _JSON else parquet_rows(file)
        return _table(file.name, next(rows).cells, rows)
    if file.suffix in WORKBOOKS:
        rows = sheet_rows(file, sheet)
    else:
        text = lines(file, encoding)
        first = list(islice(text, _SAMPLE))
        rows = delimited_rows(file.name, chain(first, text), _delimiter(file, first, tests[0], plain))
    rows = _without_wrapping(rows, tests[0])
    head = list(islice(rows, _SAMPLE))
    for test in tests:
        place = _header(head, test)
        # A loose test is no reason to drop the rows above a lone cell.
        if place is not None and (test is tests[0] or head[place].filled > 1 or place == _filled(head)[0]):
            return _table(file.name, head[place].cells, chain(head[place + 1 :], rows))
    return _table(file.name, [], chain(head[_past_titles(head) :], rows))


def _without_wrapping(rows: Iterator[Row], is_header: HeaderTest) -> Iterator[Row]:
    def lone(row: Row, pattern: re.Pattern[str]) -> bool:
        return bool(row.cells and pattern.fullmatch(row.cells[0]) and row.filled == 1)

    unfenced = (row for row in rows if not lone(row, _FENCE))
    return dropwhile(lambda row: not row.filled or (lone(row, _REMARK) and not is_header(row.cells)), unfenced)


def _table(name: str, header: list[str], rows: Iterator[Row]) -> Table:
    # Exports that were joined end to end repeat their header.
    rows = (row for row in rows if any(row.cells) and row.cells != header)
    sample = list(islice(rows, _SAMPLE))
    return Table(name, header, sample, chain(sample, rows))


def require_prose(name: str, first_line: str) -> None:
    """Excel's "Unicode text" is a table in a .txt file."""
    if len(cells := first_line.split("\t")) > 1 and TEXT_HEADINGS & set(map(heading, cells)) and _labels(cells):
        raise KindofError(f"{name}, line 1: this is the header of a table. End the file's name in .tsv.")


def _labels(cells: list[str]) -> bool:
    if len(cells) == 1 and len(words := heading(cells[0]).split()) > 1 and TEXT_HEADINGS.isdisjoint(words):
        return False  # the first of a column of short texts
    return all(len(cell.split()) <= 5 and not re.search(r"^[\d\W]+$|\w{4}[.!]$", cell) for cell in cells if cell)


def _header(head: list[Row], test: HeaderTest) -> int | None:
    """The widest row that passes the test and has nothing but titles above it."""
    filled = _filled(head)[: _MOST_TITLES + 1]
    wide = [place for place in filled if head[place].filled > 1]
    after_gap = [place for place in filled[1:] if not head[place - 1].filled]
    # Headings of groups of columns leave holes in their row, and the header comes under them.
    grouped = bool(wide) and not all(head[wide[0]].cells[: head[wide[0]].filled])
    possible = {*filled[:1], *wide[: 2 if grouped else 1]}
    # A list's terms come in groups too, so only one title can stand above a lone heading.
    possible |= {place for place in after_gap[:1] if place in wide or place == filled[1]}
    possible |= {place for place in wide if _under_titles(head, place)}
    places = [place for place in sorted(possible) if test(head[place].cells)]
    return max(places, key=lambda place: head[place].filled, default=None)


def _under_titles(head: list[Row], place: int) -> bool:
    """A title of several cells, as "Export, May 2024" is, has a date or a version, or is narrower than the table."""

    def has_digit(row: Row) -> bool:
        return any(re.search(r"\d", cell) for cell in row.cells)

    width = head[place].filled
    even = all(len(row.cells) == len(head[place].cells) for row in head[place:] if row.filled)
    titles = (row.filled <= 1 or has_digit(row) or (even and row.filled < width) for row in head[:place])
    return not has_digit(head[place]) and _labels(head[place].cells) and all(titles)


def _filled(head: list[Row]) -> list[int]:
    return [place for place, row in enumerate(head) if row.filled]


def _past_titles(head: list[Row]) -> int:
    """With no header under it, a lone cell is a title only if an empty row parts it from wider rows."""
    narrow = list(takewhile(lambda row: row.filled <= 1, head))
    parted = 0 < len(narrow) < min(len(head), _MOST_TITLES) and not narrow[-1].filled
    return len(narrow) if parted else 0


def _delimiter(file: File, first: list[str], test: HeaderTest, plain: bool) -> str:
    """The one that reveals the header, else the one that splits most rows evenly. A tab also stands for none."""
    fits: dict[str, tuple[bool, float, float]] = {}
    lone_heading = False
    for delimiter in "\t;,":
        head = list(_without_wrapping(delimited_rows(file.name, first, delimiter, strict=False), test))
        place = _header(head, test)
        rows = [row for row in head[_past_titles(head) if place is None else place :] if row.filled]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        headed = place is not None and len(head[place].cells) > 1
        lone_heading |= place is not None and not headed
        if headed or (2 * widths.total() > len(rows) and (delimiter == "\t" or not plain)):
            # Shares, since under the wrong one each line of a quoted cell passes for a row.
            fits[delimiter] = (headed, widths.total() / len(rows), max(widths.values()) / len(rows))
    best = [delimiter for delimiter, fit in fits.items() if fit == max(fits.values())]
    if not best or (not fits[best[0]][0] and (lone_heading or "\t" in fits)):
        return "\t"
    if best == [";", ","] and any(
        re.search(r"(?<!\d),|,(?!\d)", line) for line in first[1:] or first
    ):  # not decimal commas
        raise KindofError(
            f"{file.name}, line 1: commas or semicolons could be what separates its cells. "
            'Start with a header row that names "term" or "text", or save it with tabs.'
        )
    return best[0]
