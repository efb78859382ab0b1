"""The one table reader, for corpora, gold sets, pairs and lists: it parts the cells, finds the header, gives roles.

What the user has chosen comes first, then known headings. Where two readings are plausible, it asks.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.reading import header
from kindof.engine.reading.cells import BULLET
from kindof.engine.reading.files import File, lines, open_file
from kindof.engine.reading.formula_guard import unguard
from kindof.engine.reading.roles import (
    IGNORE,
    NO_CHOICES,
    NO_HEADER,
    TEXT_HEADINGS,
    Choices,
    Reading,
    Role,
    Schema,
    TableQuestion,
    column_option,
    heading,
    language_of,
    listed,
    stem,
)
from kindof.engine.reading.rows import Row, delimited_rows, json_rows, parquet_rows
from kindof.engine.reading.workbooks import read_sheet, sheets

WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_JSON = {".jsonl", ".ndjson", ".json"}
TABLES = {".csv", ".tsv", ".parquet", *WORKBOOKS, *_JSON}
_SAMPLE = 200  # rows
_LISTED_COLUMNS = 12  # in a message
_QUOTED_CHARACTERS = 60  # of a row
_FENCE = re.compile(r"```\w*")  # around a table that was copied from Markdown
_REMARK = re.compile(r"#+ .*|sep=.?", re.DOTALL)  # above a table: a comment, or the separator for Excel
_NOT_DECIMAL_COMMA = re.compile(r"(?<!\d),|,(?!\d)")

Places = dict[str, list[int]]  # the columns of each role


@dataclass(frozen=True)
class Table:
    name: str
    schema: Schema
    choices: Choices
    header: list[str]  # empty when there is none
    header_line: int | None  # as in `Reading`
    sample: list[Row]  # the first of `rows`
    rows: Iterator[Row]  # without titles, header and empty rows
    top: Sequence[Row] = ()  # the rows that the user could make the header
    possible_header: Row | None = None  # a row that the user must be asked about
    notes: Sequence[str] = ()

    @property
    def columns(self) -> list[str]:
        """The headings, with "column 2" where one is missing."""
        width = len(self.header) or max((len(row.cells) for row in self.sample), default=0)
        return [self.column(place) for place in range(width)]

    def column(self, place: int) -> str:
        written = self.header[place] if place < len(self.header) else ""
        return written or f"column {place + 1}"

    def roles(self) -> Places:
        """The columns that the user has chosen for each role, else those whose headings are known."""
        if self.possible_header:
            row = self.possible_header
            raise TableQuestion(
                f'{self.name}, line {row.number}: "{row_text(row)}" could be a header or a title, or it could be data.',
                advice.SKIP_HEADER(line=row.number, none=NO_HEADER),
                ["header"],
            )

        roles = self._chosen_roles()
        translations = self._translations()
        for role in self.schema.roles:
            if role.name not in roles:
                taken = translations.union(*roles.values())
                stems = ["" if place in taken else stem(cell) for place, cell in enumerate(self.header)]
                roles[role.name] = self._headed_columns(role, stems)
        return {name: places for name, places in roles.items() if places}

    def ask_for(self, role: str, problem: str = "") -> TableQuestion:
        """The question which column has a role."""
        problem = problem or f'it is unclear which column has the role "{role}".'
        return TableQuestion(
            f"{self.name}: {problem}",
            f"{advice.NAME_COLUMN(role=role)} It has {listed(self.columns, _LISTED_COLUMNS)}.",
            [role],
        )

    def reading(self, roles: Mapping[str, Sequence[int]], notes: Sequence[str] = ()) -> Reading:
        """What an import tells the user, once the roles are settled."""
        in_use = {role.name: roles[role.name] for role in self.schema.roles if roles.get(role.name)}
        taken = set(chain.from_iterable(in_use.values()))
        others = [place for place in range(len(self.columns)) if place not in taken]
        return Reading(
            file=self.name,
            header=self.header_line,
            columns={role: [self.column(place) for place in places] for role, places in in_use.items()},
            other_columns=[self.column(place) for place in others if any(row.cell(place) for row in self.sample)],
            notes=[*self.notes, *notes],
        )

    def _translations(self) -> set[int]:
        """The columns that say in another language what some column says in the chosen one, or else without a tag."""
        language = heading(self.choices.language)
        offered = {stem(cell) for cell in self.header if language_of(cell) == language}
        others = [place for place, cell in enumerate(self.header) if language_of(cell) != language]
        return {place for place in others if stem(self.header[place]) in offered}

    def _chosen_roles(self) -> Places:
        """Of the headings given for a role, those that this file has: the files of one import may differ."""
        roles: Places = {}
        for role in (*self.schema.roles, IGNORE):
            names = self.choices.headings(role.name)
            if not names:
                continue
            found = [self._find(name) for name in names]
            places = list(dict.fromkeys(place for place in found if place is not None))
            needs_all = self.schema.prose and role is not IGNORE
            if (not places and role is not IGNORE) or (needs_all and None in found):
                raise self.ask_for(role.name, f'there is no column "{names[found.index(None)]}".')
            if len(places) > 1 and not role.several:
                raise self.ask_for(role.name, f'only one column can have the role "{role.name}".')
            for other_role, other_places in roles.items():
                shared = [self.column(place) for place in places if place in other_places]
                if shared and not self.schema.prose:
                    raise self.ask_for(role.name, f'"{shared[0]}" cannot be both {other_role} and {role.name}.')
            roles[role.name] = places
        return roles

    def _find(self, name: str) -> int | None:
        """The place of the column that the user named. "column 2" serves even if that has a heading."""
        columns = self.columns
        places = [place for place, column in enumerate(columns) if column == name]
        places = places or [place for place, column in enumerate(columns) if heading(column) == heading(name)]
        places = places or [place for place in range(len(columns)) if heading(name) == f"column {place + 1}"]
        if len(places) > 1:
            raise KindofError(f'{self.name} has {len(places)} columns named "{name}". Rename all but one.')
        return places[0] if places else None

    def _headed_columns(self, role: Role, stems: list[str]) -> list[int]:
        """The columns whose headings tell the role. `stems` is empty where a column is taken."""
        best = role.best_matches(stems)
        if role.several or not best:
            return best
        # Only a role's plainest headings win over its others without a question, as "Term" does over "Name".
        is_plainest = stems[best[0]] in (role.name, *role.headings[:2])
        rivals = best if is_plainest else [place for place, name in enumerate(stems) if name in role.headings] or best
        if len(rivals) > 1 and role.name not in ("id", "definition"):  # the first of these will do
            names = listed(map(self.column, rivals))
            raise TableQuestion(
                f'{self.name} has several columns that could have the role "{role.name}": {names}.',
                advice.CHOOSE_COLUMN(column=column_option(role.name, self.column(best[0]))),
                [role.name],
            )
        return best[:1]


def row_text(row: Row) -> str:
    """The start of a row, to quote."""
    text = " ".join(", ".join(filter(None, row.cells)).split())
    return text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}…"


def sheet_names(path: Path) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
    with open_file(path) as file:
        return sheets(file) if file.suffix in WORKBOOKS else []


def read_table(file: File, schema: Schema, encoding: str, sheet: str | None, choices: Choices = NO_CHOICES) -> Table:
    """A file as a table. Any question about its header or columns waits until its `roles` are asked for."""
    if file.suffix in _JSON or file.suffix == ".parquet":
        wanted = [name for role, name in choices.columns if role != IGNORE.name]
        rows = json_rows(file, encoding, wanted, schema.prose) if file.suffix in _JSON else parquet_rows(file)
        keys = next(rows).cells
        return Table(file.name, schema, choices, keys, None, *_sampled(rows, keys))

    if file.suffix in WORKBOOKS:
        rows, notes = read_sheet(file, sheet)
        return _table_of(file, rows, schema, choices, notes)

    text = lines(file, encoding)
    first_lines = list(islice(text, _SAMPLE))
    if not schema.prose and file.suffix not in TABLES and _is_hyperlex_header(first_lines):
        rows = (Row(number, line.split()) for number, line in enumerate(chain(first_lines, text), 1))
        return _table_of(file, rows, schema, choices, [])

    rows = delimited_rows(file.name, chain(first_lines, text), _delimiter(file, first_lines, schema, choices))
    if file.suffix == ".csv":
        rows = map(_unguarded, rows)
    indents = {len(line) - len(line.lstrip(" ")) for line in first_lines if line.strip()}
    is_outline = schema.plain and not schema.nested and 0 in indents and max(indents) > 1
    return _table_of(file, rows, schema, choices, ["Indentation is not read as parents."] if is_outline else [])


def _table_of(file: File, rows: Iterator[Row], schema: Schema, choices: Choices, notes: list[str]) -> Table:
    has_headings = schema.nested and file.suffix == ".md"
    rows = rows if has_headings else _without_fences_and_remarks(rows, schema, choices)
    head = list(islice(rows, _SAMPLE))
    top = [row for row in head if row.filled][: header.MOST_TITLES + 1]

    place = header.find_header(head, schema, choices)
    if choices.header and top and (place is None or not head[place].filled):
        raise TableQuestion(
            f"{file.name} has no header on line {choices.header}.",
            advice.OTHER_HEADER(none=NO_HEADER),
            ["header"],
        )
    if place is None and schema.prose and choices.header is None:
        place = header.find_labels(head)
    start = header.past_titles(head, choices) if place is None else place
    titles = [row for row in head[:start] if row.filled]
    notes = notes + [f'Skipped line {row.number} as a title: "{row_text(row)}".' for row in titles]

    if place is not None:
        headings = head[place].cells
        sample, rows = _sampled(chain(head[place + 1 :], rows), headings)
        return Table(file.name, schema, choices, headings, head[place].number, sample, rows, top, None, notes)

    sample, rows = _sampled(chain(head[start:], rows), [])
    possible_header = None
    is_outline = has_headings or (schema.nested and _starts_an_outline(sample))
    if sample and not (is_outline or schema.prose or choices.deny_header or choices.named_headings):
        possible_header = header.possible_header(sample, is_spreadsheet=file.suffix in TABLES)
    return Table(file.name, schema, choices, [], NO_HEADER, sample, rows, top, possible_header, notes)


def _starts_an_outline(rows: list[Row]) -> bool:
    """Whether the first row has the second indented or bulleted under it, or is the start of its path."""
    if len(rows) < 2 or rows[0].filled > 1:
        return False
    first, second = rows[:2]
    unbulleted = [row for row in rows if not BULLET.match(row.cells[0])]
    heads_bullets = len(unbulleted) > 1 and first in unbulleted and second not in unbulleted  # alone, it may be a title
    return heads_bullets or second.start > first.start or second.cells[0].startswith(f"{first.cells[0]} >")


def require_prose(name: str, first_line: str) -> None:
    """Refuse a text file that starts with a header: Excel's "Unicode text" is a table in a .txt file."""
    cells = first_line.split("\t")
    if len(cells) > 1 and any(heading(cell) in TEXT_HEADINGS for cell in cells) and header.are_labels(cells):
        raise KindofError(f"{name}, line 1: this is the header of a table. End the file's name in .tsv.")


def _is_hyperlex_header(first_lines: list[str]) -> bool:
    """Whether the file is laid out as HyperLex is, with spaces between its cells."""
    first_line = next((line for line in first_lines if line.strip()), "")
    return " AVG_SCORE " in first_line.replace("\t", " ") and first_line.upper().split()[-1] == "SCORES.."


def _unguarded(row: Row) -> Row:
    """Without the apostrophes that our own CSV files put before what a spreadsheet would run."""
    return row._replace(cells=[unguard(cell) if cell.startswith("'") else cell for cell in row.cells])


def _without_fences_and_remarks(rows: Iterator[Row], schema: Schema, choices: Choices) -> Iterator[Row]:
    def is_only(row: Row, pattern: re.Pattern[str]) -> bool:
        return bool(row.cells and pattern.fullmatch(row.cells[0]) and row.filled == 1)

    def is_empty_or_remark(row: Row) -> bool:
        return not row.filled or (is_only(row, _REMARK) and header.find_header([row], schema, choices) is None)

    unfenced = (row for row in rows if not is_only(row, _FENCE))
    return dropwhile(is_empty_or_remark, unfenced)


def _sampled(rows: Iterator[Row], headings: list[str]) -> tuple[list[Row], Iterator[Row]]:
    """The first of the rows that hold data, and all of them."""
    # Exports that were joined end to end repeat their header.
    rows = (row for row in rows if any(row.cells) and row.cells != headings)
    sample = list(islice(rows, _SAMPLE))
    return sample, chain(sample, rows)


class _Fit(NamedTuple):
    """How well a delimiter splits the first lines of a file. The greater tuple is the better fit.

    It holds shares and not counts, since under the wrong delimiter each line of a quoted cell passes for a row.
    """

    reveals_header: bool
    split_share: float  # of the rows, that have several cells
    even_share: float  # of the rows, that have the commonest number of cells above one


def _delimiter(file: File, first_lines: list[str], schema: Schema, choices: Choices) -> str:
    """The delimiter that reveals the header, else the one that splits most rows evenly. A tab also stands for none."""
    is_plain = schema.plain and file.suffix != ".csv"
    fits: dict[str, _Fit] = {}
    has_lone_heading = False
    for delimiter in "\t;,":
        trial = delimited_rows(file.name, first_lines, delimiter, strict=False)
        head = list(_without_fences_and_remarks(trial, schema, choices))
        place = header.find_header(head, schema, choices)
        start = header.past_titles(head, choices) if place is None else place
        rows = [row for row in head[start:] if row.filled]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        splits_most = 2 * widths.total() > len(rows)

        # A line that the user calls the header may be a title, with a comma in it.
        is_wide = place is not None and len(head[place].cells) > 1
        reveals_header = is_wide and (splits_most or not choices.header)
        if place is not None and not is_wide:
            has_lone_heading = True
        if reveals_header or (splits_most and (delimiter == "\t" or not is_plain)):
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
