"""Pairs from a table, or from HyperLex's and HypeNet's files as they are published."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from kindof.engine.datasets.columns import HYPERNYM, NO, TERM, VERDICT, YES, Grid, limited, number, role
from kindof.engine.datasets.pair_sets import SCALE, LabelledPairs, Pair
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import TABLES, Table, read_table
from kindof.engine.text.tokens import normalise

# What a column can hold, with its headings in order of preference.
_HEADINGS = {
    "term": (*TERM, "x"),
    "candidate": ("candidate", *(one for one in HYPERNYM if one != "gold"), "y"),
    "label": ("avg score 0 10", "label", "gold", "grade", "score", "rating", *VERDICT),
    "relation": ("relation", "relation type", "type"),
}
_RATINGS = "SCORES.."  # HyperLex's last heading, over as many cells as a pair has single ratings
_EXPECTED = f"a grade from 0 to {SCALE}, or true or false"
Columns = dict[str, int]  # what they hold -> place


def read_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[Pair]:
    """In order, with repeats. Labels are not needed, and are passed over."""
    return _pairs(*_read(path, encoding, sheet, labelled=False))


def read_labelled_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> LabelledPairs:
    grid, columns = _read(path, encoding, sheet, labelled=True)
    pairs, relation = _pairs(grid, columns), columns.get("relation")
    cells = [row.cell(columns["label"]).lower() for row in grid.rows]
    numbers = list(map(number, cells))
    graded = 2 * numbers.count(None) < len(cells) and not set(numbers) <= {0, 1, None}
    gold = []
    for row, cell, grade in zip(grid.rows, cells, numbers, strict=True):
        verdict = True if cell in YES or grade == 1 else False if cell in NO or grade == 0 else None
        value = grade if graded else None if verdict is None else SCALE * verdict
        if value is None or not 0 <= value <= SCALE:
            expected = f"a grade from 0 to {SCALE}" if graded else "true or false"
            problem = f'"{cell}" is not {expected}' if cell else "there is no label"
            raise grid.fault(row, f"{problem}. Mend it, or delete the row.")
        gold.append(value)
    relations = ["" if relation is None else normalise(row.cell(relation)) for row in grid.rows]
    return LabelledPairs(pairs, np.array(gold, np.float64), relations, graded)


def _read(path: Path, encoding: str, sheet: str | None, labelled: bool) -> tuple[Grid, Columns]:
    with open_file(path) as file:
        table = None if file.suffix in TABLES else _hyperlex_table(file.name, lines(file, encoding))
    with open_file(path) as file:
        grid = Grid.of(table or read_table(file, encoding, sheet, [_is_header]))
    if not grid.rows:
        raise KindofError(f"{path.name} holds no pairs. Write a term and a candidate on each row.")
    return grid, (_named_columns if grid.table.header else _unnamed_columns)(grid, labelled)


def _pairs(grid: Grid, columns: Columns) -> list[Pair]:
    def text(row: Row, what: str) -> str:
        if found := grid.term(row, columns[what]):
            return found
        raise grid.fault(row, f"there is no {what}. Fill it in, or delete the row.")

    return [(text(row, "term"), text(row, "candidate")) for row in grid.rows]


def _hyperlex_table(name: str, text: Iterable[str]) -> Table | None:
    """Spaces part its cells."""
    rows = (Row(place, line.split()) for place, line in enumerate(text, 1) if line.strip())
    header = next(rows, Row(0, [])).cells
    if len(header) < 3 or header[-1].upper() != _RATINGS or "AVG_SCORE" not in header:
        return None
    found = [row for row in limited(name, rows) if row.cells != header]
    for row in found:
        # A term of two words would shift the grade out of 6 into the place of the grade out of 10.
        if number(row.cell(header.index("AVG_SCORE"))) is None:
            raise KindofError(
                f"{name}, line {row.number}: no number under AVG_SCORE. "
                "Spaces part this file's cells, so terms of several words need a CSV file."
            )
    return Table(name, header, [], iter(found))


def _is_label(cell: str) -> bool:
    return cell.lower() in YES | NO or number(cell) is not None


def _is_header(cells: list[str]) -> bool:
    """Most headings are words that a pair could hold, so one alone makes no header, nor any beside a label."""
    held = {what for what, roles in _HEADINGS.items() for cell in cells if role(cell) in roles}
    return len(held) > 1 and not any(map(_is_label, cells))


def _named_columns(grid: Grid, labelled: bool) -> Columns:
    needed = ("term", "candidate", "label") if labelled else ("term", "candidate")
    columns = {what: grid.only(roles, what) for what, roles in _HEADINGS.items() if what in needed or grid.named(roles)}
    if _RATINGS not in map(str.upper, grid.table.header):
        grid.require_headings()
    return columns


def _unnamed_columns(grid: Grid, labelled: bool) -> Columns:
    """Term, candidate, label and relation, in this order, as far as the table has them."""
    rows, used = grid.rows, grid.used
    columns = dict(zip(_HEADINGS, used, strict=False))

    def refuse(row: Row, problem: str) -> KindofError:
        wanted = '"term", "candidate" and "label"' if labelled else '"term" and "candidate"'
        return grid.fault(row, f"{problem}. Start with a header row that names {wanted}.")

    if len(used) < 3:  # a row with a label is no header
        grid.require_no_header()
    if rows[0].filled < 2 + labelled:
        raise refuse(rows[0], "too few cells. Part them by tabs, commas or semicolons")
    if grid.holds_numbers(used[0]):
        raise refuse(rows[0], "the first column holds numbers, where terms should be")
    if len(used) > 2 and (cell := rows[0].cell(used[2])) and not _is_label(cell):
        raise refuse(rows[0], f'the third cell, "{cell}", is not {_EXPECTED}')
    for row in rows if labelled and len(used) > 3 else ():
        # "8,5" between commas looks just like a grade of 8 and a further cell.
        if number(row.cell(used[3])) is not None or any(row.cells[used[3] + 1 :]):
            raise refuse(row, "it is unclear what the cells after the third hold. A decimal comma needs quotes")
    return columns
