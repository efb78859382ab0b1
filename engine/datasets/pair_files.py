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
    "candidate": ("candidate", *(name for name in HYPERNYM if name != "gold"), "y"),
    "label": ("avg score 0 10", "label", "gold", "grade", "score", "rating", *VERDICT),
    "relation": ("relation", "relation type", "type"),
}
_RATINGS = "SCORES.."  # HyperLex's last heading, over as many cells as a pair has single ratings
_EXPECTED = f"a grade from 0 to {SCALE}, or true or false"
Columns = dict[str, int]  # from a key of _HEADINGS to the place of its column


def read_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[Pair]:
    """The file's pairs in order, with repeats. Labels are not needed, and are passed over."""
    grid, columns = _read(path, encoding, sheet, labelled=False)
    return _pairs(grid, columns)


def read_labelled_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> LabelledPairs:
    """The file's pairs with their labels: grades if most are numbers and not all 0 or 1, else yes or no."""
    grid, columns = _read(path, encoding, sheet, labelled=True)
    pairs = _pairs(grid, columns)

    labels = [row.cell(columns["label"]).lower() for row in grid.rows]
    numbers = [number(label) for label in labels]
    graded = 2 * numbers.count(None) < len(labels) and not set(numbers) <= {0, 1, None}
    gold = []
    for row, label, label_number in zip(grid.rows, labels, numbers, strict=True):
        grade = label_number if graded else _grade_of_verdict(label, label_number)
        if grade is None or not 0 <= grade <= SCALE:
            expected = f"a grade from 0 to {SCALE}" if graded else "true or false"
            problem = f'"{label}" is not {expected}' if label else "there is no label"
            raise grid.fault(row, f"{problem}. Mend it, or delete the row.")
        gold.append(grade)

    if "relation" in columns:
        relations = [normalise(row.cell(columns["relation"])) for row in grid.rows]
    else:
        relations = [""] * len(grid.rows)
    return LabelledPairs(pairs, np.array(gold, np.float64), relations, graded)


def _grade_of_verdict(label: str, label_number: float | None) -> float | None:
    """The top grade for a yes, 0 for a no, and None for anything else."""
    if label in YES or label_number == 1:
        return SCALE
    if label in NO or label_number == 0:
        return 0
    return None


def _read(path: Path, encoding: str, sheet: str | None, labelled: bool) -> tuple[Grid, Columns]:
    with open_file(path) as file:
        table = None if file.suffix in TABLES else _hyperlex_table(file.name, lines(file, encoding))
    with open_file(path) as file:
        grid = Grid.of(table or read_table(file, encoding, sheet, [_is_header]))
    if not grid.rows:
        raise KindofError(f"{path.name} holds no pairs. Write a term and a candidate on each row.")
    if grid.table.header:
        return grid, _named_columns(grid, labelled)
    return grid, _unnamed_columns(grid, labelled)


def _pairs(grid: Grid, columns: Columns) -> list[Pair]:
    def required(row: Row, what: str) -> str:
        text = grid.term(row, columns[what])
        if not text:
            raise grid.fault(row, f"there is no {what}. Fill it in, or delete the row.")
        return text

    return [(required(row, "term"), required(row, "candidate")) for row in grid.rows]


def _hyperlex_table(name: str, text: Iterable[str]) -> Table | None:
    """The lines as a table whose cells are separated by spaces. None unless they start with HyperLex's header."""
    rows = (Row(place, line.split()) for place, line in enumerate(text, 1) if line.strip())
    header = next(rows, Row(0, [])).cells
    if len(header) < 3 or header[-1].upper() != _RATINGS or "AVG_SCORE" not in header:
        return None
    body = [row for row in limited(name, rows) if row.cells != header]
    for row in body:
        # A term of two words would shift the grade out of 6 into the place of the grade out of 10.
        if number(row.cell(header.index("AVG_SCORE"))) is None:
            raise KindofError(
                f"{name}, line {row.number}: no number under AVG_SCORE. "
                "Spaces part this file's cells, so terms of several words need a CSV file."
            )
    return Table(name, header, [], iter(body))


def _is_label(cell: str) -> bool:
    return cell.lower() in YES | NO or number(cell) is not None


def _is_header(cells: list[str]) -> bool:
    """Most headings are words that a pair could hold, so one alone makes no header, nor any beside a label."""
    roles = {role(cell) for cell in cells}
    named = [what for what, headings in _HEADINGS.items() if roles.intersection(headings)]
    return len(named) > 1 and not any(_is_label(cell) for cell in cells)


def _named_columns(grid: Grid, labelled: bool) -> Columns:
    needed = ("term", "candidate", "label") if labelled else ("term", "candidate")
    columns = {}
    for what, roles in _HEADINGS.items():
        if what in needed or grid.named(roles):
            columns[what] = grid.only(roles, what)
    if _RATINGS not in map(str.upper, grid.table.header):
        grid.require_headings()
    return columns


def _unnamed_columns(grid: Grid, labelled: bool) -> Columns:
    """Term, candidate, label and relation, in this order, as far as the table has them."""
    first_row = grid.rows[0]
    used = grid.used

    def refuse(row: Row, problem: str) -> KindofError:
        wanted = '"term", "candidate" and "label"' if labelled else '"term" and "candidate"'
        return grid.fault(row, f"{problem}. Start with a header row that names {wanted}.")

    if len(used) < 3:  # a row with a label is no header
        grid.require_no_header()
    if first_row.filled < (3 if labelled else 2):
        raise refuse(first_row, "too few cells. Part them by tabs, commas or semicolons")
    if grid.holds_numbers(used[0]):
        raise refuse(first_row, "the first column holds numbers, where terms should be")

    third_cell = first_row.cell(used[2]) if len(used) > 2 else ""
    if third_cell and not _is_label(third_cell):
        raise refuse(first_row, f'the third cell, "{third_cell}", is not {_EXPECTED}')
    if labelled and len(used) > 3:
        for row in grid.rows:
            # "8,5" between commas looks just like a grade of 8 and a further cell.
            if number(row.cell(used[3])) is not None or any(row.cells[used[3] + 1 :]):
                raise refuse(row, "it is unclear what the cells after the third hold. A decimal comma needs quotes")
    return dict(zip(_HEADINGS, used, strict=False))
