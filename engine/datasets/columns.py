"""Tables of terms, read whole, and which of their columns hold what: decided once for gold sets, pairs and lists."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM, TABLE_ROWS
from kindof.engine.reading.rows import Row, listed
from kindof.engine.reading.tables import Table, heading
from kindof.engine.text.tokens import normalise

T = TypeVar("T")
KINDS = ("concept", "entity")
YES = {"true", "yes", "1", "1.0"}
NO = {"false", "no", "0", "0.0"}
# Headings in order of preference. Most are words that data could hold too, so one alone seldom makes a header.
TERM = (
    *("term", "hyponym", "word1", "term1", "word", "narrower", "child", "subclass", "subtype"),
    *("query", "phrase", "keyword", "name"),
)
HYPERNYM = (
    *("hypernym", "hyperonym", "word2", "term2", "broader", "parent", "superclass", "supertype"),
    *("gold", "is a", "kind of", "category", "class"),
)
VERDICT = ("label", "verdict", "correct", "valid", "accepted", "is hypernym")
# These say too little of what their column holds, but a whole row of them is no data.
_VAGUE = "candidate code concept count entity frequency group id item source target type begriff oberbegriff"
_HEADING_WORDS = {*TERM, *HYPERNYM, *VERDICT, *_VAGUE.split()}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")
_TOTALS = ("total", "totals", "grand total", "sum")
_MARKDOWN_RULE = re.compile(r"[|: -]*-\s*:?\|[|: -]*")  # under the header of a Markdown table
_TOP_ROWS = 3  # where a header is likely
_SEARCHED_ROWS = 10  # where one is possible


@dataclass(frozen=True)
class Grid:
    """A table with all its rows in memory, except a last row of totals."""

    table: Table
    rows: list[Row]

    @classmethod
    def of(cls, table: Table) -> "Grid":
        rows = limited(table.name, table.rows)
        for row in rows[:_TOP_ROWS]:
            if _MARKDOWN_RULE.fullmatch(row.cells[0][:LONGEST_TERM]):
                raise KindofError(f"{table.name}, line {row.number}: this is a Markdown table. Save it as CSV.")
        grid = cls(table, rows)
        if len(rows) > 1 and grid._ends_in_a_total():
            return cls(table, rows[:-1])
        return grid

    @property
    def used(self) -> list[int]:
        """The columns with anything in them."""
        places: set[int] = set()
        for row in self.rows:
            places.update(place for place, cell in enumerate(row.cells) if cell)
        return sorted(places)

    def named(self, roles: Sequence[str]) -> list[int]:
        """The columns with the most preferred of these roles."""
        header_roles = [role(cell) for cell in self.table.header]
        for wanted in roles:
            if wanted in header_roles:
                return [place for place, header_role in enumerate(header_roles) if header_role == wanted]
        return []

    def only(self, roles: Sequence[str], what: str) -> int:
        """The one column with the most preferred of these roles. Messages call its cells `what`."""
        places = self.named(roles)
        if len(places) > 1:
            names = listed(self.table.header[place] for place in places)
            raise KindofError(f"{self.table.name} has several columns of {what}s: {names}. Rename all but one.")
        if not places:
            raise self.unheaded(what)
        return places[0]

    def values(self, column: int) -> set[str]:
        """The distinct cells of a column, in lower case."""
        return {row.cell(column).lower() for row in self.rows} - {""}

    def holds_numbers(self, column: int) -> bool:
        """Whether a column holds only numbers. Its first row is passed over, as it may be an unrecognised header."""
        cells = [row.cell(column) for row in self.rows[1:] or self.rows]
        return any(cells) and all(number(cell) is not None for cell in cells if cell)

    def term(self, row: Row, column: int) -> str:
        return checked_term(row.cell(column), self.table.name, row.number)

    def require_headings(self) -> None:
        """Refuse a row that is wider than the header, if there is one."""
        if not self.table.header:
            return
        for row in self.rows:
            if any(row.cells[len(self.table.header) :]):
                raise self.fault(
                    row,
                    "more cells than headings. "
                    "Put quotation marks around text or a number that holds the separator, or add the missing heading.",
                )

    def require_no_header(self) -> None:
        """Refuse a table in which no header was found, if one of its first rows looks like one after all."""
        for place, row in enumerate(self.rows[:_SEARCHED_ROWS]):
            at_top = place < _TOP_ROWS
            after_gap = place > 0 and row.number > self.rows[place - 1].number + 1
            likely = row.filled > 1 or at_top or after_gap  # elsewhere a lone "term" is just a word of the list
            names_terms = role(row.cells[0]) in ("term", "hyponym") and row.cells[-1].lower() not in KINDS
            if (likely and names_terms) or (at_top and only_headings(row.cells)):
                raise self.fault(
                    row,
                    "this could be the header. "
                    'If it is, delete the rows above it; if not, start with a header row that names "term".',
                )

    def fault(self, row: Row, problem: str) -> KindofError:
        return KindofError(f"{self.table.name}, line {row.number}: {problem}")

    def unheaded(self, what: str) -> KindofError:
        table = self.table
        return KindofError(f'{table.name}: head the column of {what}s "{what}". It has {listed(table.columns)}.')

    def _ends_in_a_total(self) -> bool:
        """Whether the last row sums the others. If it does not add up, "total" may be a term with its count."""
        *rows, last = self.rows
        label, *figures = (place for place, cell in enumerate(last.cells) if cell)
        if heading(last.cells[label]) not in _TOTALS or not figures:
            return False

        totals = {}
        for place in figures:
            total = number(last.cells[place])
            if total is None:
                return False
            totals[place] = total
        for place, total in totals.items():
            column_sum = sum(number(row.cell(place)) or 0 for row in rows)
            if math.isclose(total, column_sum, rel_tol=1e-4):
                return True
        raise self.fault(last, f'"{last.cells[label]}" could be a total or a term. Delete the row, or move it up.')


def term_column(grid: Grid) -> int:
    """The column of terms in a gold set or a list: the one headed so, else the only one left, else the first."""
    return _headed_term_column(grid) if grid.table.header else _unheaded_term_column(grid)


def _headed_term_column(grid: Grid) -> int:
    roles = (*TERM, "candidate")
    if grid.named(roles):
        return grid.only(roles, "term")
    others = [place for place in grid.used if place not in grid.named(HYPERNYM)]
    if len(others) != 1 or grid.values(others[0]) <= set(KINDS) or grid.holds_numbers(others[0]):
        raise grid.unheaded("term")
    return others[0]


def _unheaded_term_column(grid: Grid) -> int:
    grid.require_no_header()
    first, *others = grid.used
    if others and grid.holds_numbers(first):
        raise KindofError(f'{grid.table.name}: the first column holds numbers. Head the column of terms "term".')

    wide_rows = [row for row in grid.rows if row.filled > 1]
    top, *below = wide_rows or grid.rows
    for place in others:
        has_word_on_top = top.cell(place) and number(top.cell(place)) is None
        if has_word_on_top and below and all(number(row.cell(place)) is not None for row in below):
            raise grid.fault(top, 'this stands above numbers, like a header. Head the column of terms "term".')
    return first


def role(cell: str) -> str:
    """A heading without number or plural: "hypernym" for "Gold hypernyms" and "Hypernym 2"."""
    name = heading(cell)
    unspaced = name.replace(" ", "")
    if unspaced in ("word1", "word2", "term1", "term2"):
        return unspaced
    if name in TERM + HYPERNYM + VERDICT or name.startswith("avg score"):  # HyperLex's differ only in their numbers
        return name
    name = re.sub(r" ?\d+$| \(\w\w+\)$", "", name)  # "hypernym 2", "term (en)"
    name = re.sub(r"ies$", "y", name)  # "categories"
    name = re.sub(r"(?:\(s\)|(?<=ss)es|(?<!s)s)$", "", name)  # "parent(s)", "classes", "terms"
    name = re.sub(r"^gold (?=hyper)|^preferred (?=term)", "", name)
    return re.sub(r"^(broader|narrower|parent|child) (?:term|concept|class|category|name)$", r"\1", name)


def only_headings(cells: Sequence[str]) -> bool:
    """Whether a row has several cells, and every one is a word that headings use."""
    roles = [role(cell) for cell in cells if cell]
    return len(roles) > 1 and set(roles) <= _HEADING_WORDS and roles[-1] not in KINDS


def number(cell: str) -> float | None:
    """The number in a cell, written with a decimal point or a decimal comma. None if it holds anything else."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def checked_term(text: str, name: str, line: int) -> str:
    """The text as a normalised term. `name` and `line` say where it stands, for the message."""
    if len(text) > LONGEST_TERM:
        raise KindofError(f"{name}, line {line}: a term of over {LONGEST_TERM} characters. Give terms, not text.")
    return normalise(text)


def checked_kind(text: str, name: str, line: int) -> str:
    """The text as one of KINDS; "concept" if it is empty."""
    kind = normalise(text) or "concept"
    if kind not in KINDS:
        raise KindofError(f'{name}, line {line}: "{text[:80]}" stands where the kind should. Write Concept or Entity.')
    return kind


def limited(name: str, rows: Iterable[T]) -> list[T]:
    """All the rows of the named file, which is refused if it has over TABLE_ROWS."""
    all_rows = list(islice(rows, TABLE_ROWS + 1))
    if len(all_rows) > TABLE_ROWS:
        raise KindofError(f"{name} has over {TABLE_ROWS:,} rows. Give a shorter file.")
    return all_rows
