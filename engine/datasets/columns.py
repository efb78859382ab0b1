"""Tables of terms, read whole, with the roles of their columns: what gold sets, pairs and lists share."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM, TABLE_ROWS
from kindof.engine.reading.cells import KINDS, are_codes, number
from kindof.engine.reading.files import open_file
from kindof.engine.reading.roles import IGNORE, Choices, Reading, Schema, heading, listed, stem
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import Places, Table, read_table
from kindof.engine.text.tokens import normalise

T = TypeVar("T")
_TOTALS = ("total", "totals", "grand total", "sum")
_MARKDOWN_RULE = re.compile(r"[|: -]*-\s*:?\|[|: -]*")  # under the header of a Markdown table
_TOP_ROWS = 3
_EXAMPLES = 5  # in a message


@dataclass
class Grid:
    """A table with all its rows in memory. Its reader adds the roles that only the cells can tell."""

    table: Table
    rows: list[Row]
    roles: Places
    notes: list[str]

    @classmethod
    def read(cls, path: Path, schema: Schema, encoding: str, sheet: str | None, choices: Choices) -> "Grid":
        with open_file(path) as file:
            table = read_table(file, schema, encoding, sheet, choices)
            rows = limited(table.name, table.rows)
        for row in rows[:_TOP_ROWS]:
            if _MARKDOWN_RULE.fullmatch(row.cells[0][:LONGEST_TERM]):
                raise KindofError(f"{table.name}, line {row.number}: this is a Markdown table. Save it as CSV.")

        grid = cls(table, rows, table.roles() if rows else {}, [])
        if len(rows) > 1 and grid._ends_in_a_total():
            grid.notes.append(f"Left out the total on line {rows.pop().number}.")
        return grid

    @property
    def reading(self) -> Reading:
        return self.table.reading(self.roles, self.notes)

    @cached_property
    def used(self) -> list[int]:
        """The columns with anything in them."""
        places: set[int] = set()
        for row in self.rows:
            places.update(place for place, cell in enumerate(row.cells) if cell)
        return sorted(places)

    @property
    def spare(self) -> list[int]:
        """The columns that are in use, and have no role so far."""
        taken = set(chain.from_iterable(self.roles.values()))
        return [place for place in self.used if place not in taken]

    def place(self, role: str) -> int:
        """The column of a role that the table must have."""
        if role not in self.roles:
            raise self.table.ask_for(role)
        return self.roles[role][0]

    def is_chosen(self, role: str) -> bool:
        """Whether the user has named the role's columns."""
        return bool(self.table.choices.headings(role))

    def is_aside(self, column: int) -> bool:
        """Whether a column is headed as one of ids, definitions, notes or the like."""
        return bool(IGNORE.best_matches([stem(self.table.column(column))]))

    def values(self, column: int) -> set[str]:
        """The distinct cells of a column, in lower case."""
        return {row.cell(column).lower() for row in self.rows} - {""}

    def examples(self, column: int) -> str:
        cells = dict.fromkeys(row.cell(column)[:40] for row in self.rows if row.cell(column))
        return examples(list(cells))

    def holds_numbers(self, column: int) -> bool:
        values = self.values(column)
        return bool(values) and all(number(cell) is not None for cell in values)

    def holds_codes(self, column: int) -> bool:
        return self.holds_numbers(column) or are_codes(self.values(column))

    def term(self, row: Row, column: int) -> str:
        return checked_term(row.cell(column), self.table.name, row.number)

    def settle_term_column(self) -> int:
        """The column of terms: the one chosen or headed so, else the first that nothing else is known of."""
        if "term" in self.roles:
            return self.place("term")
        spare = self.spare
        if not spare:
            raise self.table.ask_for("term")

        first = spare[0]
        if self.table.header:
            # After an id or a definition, an unknown heading may as well stand for a chapter or an owner.
            parents = self.roles.get("parent", []) + self.roles.get("hypernyms", []) + self.roles.get(IGNORE.name, [])
            has_others_before = any(place < first and place not in parents for place in self.used)
            if len(spare) > 1 or has_others_before or self.is_aside(first) or self.values(first) <= set(KINDS):
                raise self.table.ask_for("term")
        if len(self.used) > 1 and self.holds_codes(first):
            raise self.table.ask_for(
                "term", f'"{self.table.column(first)}" holds numbers or codes, and maybe no terms.'
            )
        self.roles["term"] = [first]
        return first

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

    def where(self, row: Row) -> str:
        return f"{self.table.name}, line {row.number}"

    def fault(self, row: Row, problem: str) -> KindofError:
        return KindofError(f"{self.where(row)}: {problem}")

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


def examples(texts: Sequence[str]) -> str:
    """The first few texts, as a message lists them."""
    return listed(texts, _EXAMPLES)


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
