"""Lists of terms or candidates: one a line, a SemEval terms file, or a table with a column of them."""

import re
from dataclasses import dataclass
from pathlib import Path

from kindof.engine.datasets.columns import KINDS, TERM, Grid, role, term_column
from kindof.engine.datasets.gold_tables import is_gold_header
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import open_file
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import read_table

_BULLET = re.compile(r"(?:[-*•]|\d+[.)])\s+")


@dataclass(frozen=True)
class TermTable:
    headings: list[str]
    rows: list[list[str]]
    column: int  # the column that holds the terms
    terms: list[str]  # normalised, one a row; empty where a row has none


def read_terms(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[str]:
    """The file's terms, normalised and in order. Repeats stay, so that answers can be written line for line."""
    return [term for term in read_term_table(path, encoding, sheet).terms if term]


def read_term_table(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> TermTable:
    """The file's terms, with the other cells of their rows."""
    with open_file(path) as file:
        is_csv = file.suffix == ".csv"
        table = read_table(file, encoding, sheet, [_is_header], plain=not is_csv)
        grid = _without_bullets(Grid.of(table))
    if not grid.rows:
        raise KindofError(f"{path.name} holds no terms. Write one on each line.")
    if not table.header:
        _refuse_unclear_cells(grid, path.name, is_csv)

    column = term_column(grid)
    grid.require_headings()
    terms = [grid.term(row, column) for row in grid.rows]
    if not any(terms):
        raise KindofError(f'{path.name} has nothing in the column "{table.columns[column]}". Write the terms there.')

    headings = table.columns if table.header else _default_headings(grid, column)
    rows = [_padded(row, len(headings)) for row in grid.rows]
    return TermTable(headings, rows, column, terms)


def _refuse_unclear_cells(grid: Grid, name: str, is_csv: bool) -> None:
    """Without a header, several cells in a row may be several terms, or one term with a comma in it."""
    rows = grid.rows
    if len(rows) == 1 and rows[0].filled > 1 and rows[0].cells[-1].lower() not in KINDS:
        raise KindofError(f"{name} has one row of several cells. Write one term on each line.")
    wide = [row for row in rows if row.filled > 1]
    if is_csv and wide and any(len(row.cells) == 1 for row in rows):
        raise grid.fault(
            wide[0], "this could be one term or two cells. Put it in quotation marks, or add a header row."
        )


def _default_headings(grid: Grid, column_of_terms: int) -> list[str]:
    width = max(len(row.cells) for row in grid.rows)
    headings = [f"column {place + 1}" for place in range(width)]
    headings[column_of_terms] = "term"
    return headings


def _padded(row: Row, width: int) -> list[str]:
    return [row.cell(place) for place in range(width)]


def _is_header(cells: list[str]) -> bool:
    if cells[-1].lower() in KINDS:  # a line of a SemEval terms file
        return False
    roles = [role(cell) for cell in cells if cell]
    names_terms = any(name in (*TERM, "candidate") for name in roles)
    describes_terms = any(name in ("id", "definition", "description") for name in roles)
    if is_gold_header(cells) or (names_terms and describes_terms):
        return True
    return roles[0] in ("word", "candidate", "keyword") or cells == ["Name"]


def _without_bullets(grid: Grid) -> Grid:
    """Strip the bullet or number that a list copied from a document has on every line."""
    if not all(row.filled == 1 and _BULLET.match(row.cells[0]) for row in grid.rows):
        return grid
    rows = [Row(row.number, [_BULLET.sub("", row.cells[0], count=1)]) for row in grid.rows]
    return Grid(grid.table, rows)
