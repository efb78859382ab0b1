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
    column: int  # of the terms
    terms: list[str]  # normalised, one a row; empty where a row has none


def read_terms(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[str]:
    """Normalised and in order. Repeats stay, so that answers can be written line for line."""
    return list(filter(None, read_term_table(path, encoding, sheet).terms))


def read_term_table(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> TermTable:
    with open_file(path) as file:
        grid = _without_bullets(Grid.of(read_table(file, encoding, sheet, [_is_header], plain=file.suffix != ".csv")))
    table, rows = grid.table, grid.rows
    if not rows:
        raise KindofError(f"{path.name} holds no terms. Write one on each line.")
    if not table.header and len(rows) == 1 and rows[0].filled > 1 and rows[0].cells[-1].lower() not in KINDS:
        raise KindofError(f"{path.name} has one row of several cells. Write one term on each line.")
    wide = [row for row in rows if row.filled > 1]
    if wide and not table.header and file.suffix == ".csv" and any(len(row.cells) == 1 for row in rows):
        raise grid.fault(
            wide[0], "this could be one term or two cells. Put it in quotation marks, or add a header row."
        )
    column = term_column(grid)
    grid.require_headings()
    terms = [grid.term(row, column) for row in rows]
    if not any(terms):
        raise KindofError(f'{path.name} has nothing in the column "{table.columns[column]}". Write the terms there.')
    places = range(max(len(row.cells) for row in rows))
    headings = table.columns if table.header else [f"column {n + 1}" if n != column else "term" for n in places]
    cells = [[row.cell(place) for place in range(len(headings))] for row in rows]
    return TermTable(headings, cells, column, terms)


def _is_header(cells: list[str]) -> bool:
    roles = [role(cell) for cell in cells if cell]
    if cells[-1].lower() in KINDS:  # a line of a SemEval terms file
        return False
    described = {"id", "definition", "description"} & set(roles) and {*TERM, "candidate"} & set(roles)
    return is_gold_header(cells) or bool(described) or roles[0] in ("word", "candidate", "keyword") or cells == ["Name"]


def _without_bullets(grid: Grid) -> Grid:
    """A list that was copied from a document has a bullet or a number on every line."""
    if not all(row.filled == 1 and _BULLET.match(row.cells[0]) for row in grid.rows):
        return grid
    return Grid(grid.table, [Row(row.number, [_BULLET.sub("", row.cells[0], 1)]) for row in grid.rows])
