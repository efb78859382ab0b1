"""Pairs from a table, or from HyperLex's and HypeNet's files as they are published."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from kindof.engine.datasets.columns import Grid
from kindof.engine.datasets.pair_sets import SCALE, LabelledPairs, Pair
from kindof.engine.errors import KindofError
from kindof.engine.reading.cells import NO, YES, is_label, number
from kindof.engine.reading.roles import NO_CHOICES, PAIRS, Choices, Reading
from kindof.engine.reading.rows import Row
from kindof.engine.text.tokens import normalise

_RATINGS = "SCORES.."  # HyperLex's last heading, over as many cells as a pair has single ratings


class PairFile(NamedTuple):
    pairs: list[Pair]
    reading: Reading


class LabelledFile(NamedTuple):
    labelled: LabelledPairs
    reading: Reading


def read_pairs(
    path: Path, encoding: str = "utf-8", sheet: str | None = None, choices: Choices = NO_CHOICES
) -> PairFile:
    """The file's pairs in order, with repeats. Labels are not needed, and are passed over."""
    grid = _read(path, encoding, sheet, choices, labelled=False)
    return PairFile(_pairs(grid), grid.reading)


def read_labelled_pairs(
    path: Path, encoding: str = "utf-8", sheet: str | None = None, choices: Choices = NO_CHOICES
) -> LabelledFile:
    """The file's pairs with their labels: grades if most are numbers and not all 0 or 1, else yes or no."""
    grid = _read(path, encoding, sheet, choices, labelled=True)
    pairs = _pairs(grid)

    labels = [row.cell(grid.place("label")).lower() for row in grid.rows]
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

    if "relation" in grid.roles:
        relations = [normalise(row.cell(grid.place("relation"))) for row in grid.rows]
    else:
        relations = [""] * len(grid.rows)
    labelled = LabelledPairs(pairs, np.array(gold, np.float64), relations, graded)
    return LabelledFile(labelled, grid.reading)


def _grade_of_verdict(label: str, label_number: float | None) -> float | None:
    """The top grade for a yes, 0 for a no, and None for anything else."""
    if label in YES or label_number == 1:
        return SCALE
    if label in NO or label_number == 0:
        return 0
    return None


def _read(path: Path, encoding: str, sheet: str | None, choices: Choices, labelled: bool) -> Grid:
    grid = Grid.read(path, PAIRS, encoding, sheet, choices)
    if not grid.rows:
        raise KindofError(f"{path.name} holds no pairs. Write a term and a candidate on each row.")
    if not grid.table.header:
        _take_columns_in_order(grid, labelled)
    elif _RATINGS in map(str.upper, grid.table.header):
        _require_single_words(grid)
    else:
        grid.require_headings()
    return grid


def _pairs(grid: Grid) -> list[Pair]:
    def required(row: Row, role: str) -> str:
        text = grid.term(row, grid.place(role))
        if not text:
            raise grid.fault(row, f"there is no {role}. Fill it in, or delete the row.")
        return text

    return [(required(row, "term"), required(row, "candidate")) for row in grid.rows]


def _require_single_words(grid: Grid) -> None:
    """In HyperLex's layout, a term of two words would shift the grade out of 6 into the place of that out of 10."""
    if "AVG_SCORE" not in grid.table.header:
        return
    column = grid.table.header.index("AVG_SCORE")
    for row in grid.rows:
        if number(row.cell(column)) is None:
            raise grid.fault(
                row,
                "no number under AVG_SCORE. Spaces part this file's cells, so terms of several words need a CSV file.",
            )


def _take_columns_in_order(grid: Grid, labelled: bool) -> None:
    """Without a header: term, candidate, label and relation, as far as the table has them and none is chosen."""
    first_row = grid.rows[0]
    if first_row.filled < (3 if labelled else 2):
        wanted = "a term, a candidate and a label" if labelled else "a term and a candidate"
        raise grid.fault(first_row, f"too few cells. Write {wanted}, parted by tabs, commas or semicolons.")

    open_roles = [role.name for role in PAIRS.roles if role.name not in grid.roles]
    guessed = dict(zip(open_roles, grid.spare, strict=False))
    grid.roles.update({role: [place] for role, place in guessed.items()})

    for role in ("term", "candidate"):
        if role in guessed and grid.holds_codes(guessed[role]):
            raise grid.table.ask_for(role, f"column {guessed[role] + 1} holds numbers or codes, and maybe no {role}s.")
    label = first_row.cell(guessed["label"]) if "label" in guessed else ""
    if label and not is_label(label):
        problem = f'"{label}" on line {first_row.number} is not a grade from 0 to {SCALE}, or true or false.'
        raise grid.table.ask_for("label", problem)
    if labelled and "relation" in guessed:
        for row in grid.rows:
            # "8,5" between commas looks just like a grade of 8 and a further cell.
            if number(row.cell(guessed["relation"])) is not None or any(map(row.cell, grid.spare)):
                raise grid.fault(
                    row,
                    "it is unclear what the cells after the third hold. A decimal comma needs quotes. "
                    'Or start with a header row that names "term", "candidate" and "label".',
                )
