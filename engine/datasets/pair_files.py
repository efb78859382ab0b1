"""Pairs from a table, or from HyperLex's and HypeNet's files as they are published."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kindof.engine.datasets.gold_files import LONGEST_TERM
from kindof.engine.datasets.gold_tables import NO, YES
from kindof.engine.datasets.pair_sets import SCALE, LabelledPairs, Pair
from kindof.engine.errors import KindofError
from kindof.engine.text.files import lines, open_file
from kindof.engine.text.rows import Row, listed
from kindof.engine.text.tables import TABLES, Table, heading, read_table
from kindof.engine.text.tokens import normalise

# Each role's headings, in order of preference.
_HEADINGS = {
    "term": ("term", "hyponym", "word1", "word 1", "term1", "term 1", "narrower", "child", "word", "x"),
    "candidate": ("candidate", "hypernym", "word2", "word 2", "term2", "term 2", "broader", "parent", "y"),
    "label": ("avg score 0 10", "label", "gold", "grade", "score", "rating", "verdict", "is hypernym"),
    "relation": ("relation", "relation type", "type"),
}
_NUMBER = re.compile(r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?")
_RATINGS = "SCORES.."  # HyperLex's last heading, over as many cells as a pair has single ratings
_EXPECTED = f"a grade from 0 to {SCALE}, or true or false"


@dataclass(frozen=True)
class _Sheet:
    name: str
    rows: list[Row]
    columns: dict[str, int]  # role -> place

    def pairs(self) -> list[Pair]:
        return [(self._text(row, "term"), self._text(row, "candidate")) for row in self.rows]

    def _text(self, row: Row, role: str) -> str:
        cell = row.cell(self.columns[role])
        if len(cell) > LONGEST_TERM:
            raise KindofError(f"{self.name}, line {row.number}: over {LONGEST_TERM} characters. Give terms, not text.")
        if text := normalise(cell):
            return text
        raise KindofError(f"{self.name}, line {row.number}: there is no {role}. Fill it in, or delete the row.")


def read_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[Pair]:
    """In order, with repeats. Labels are not needed, and are passed over."""
    return _read(path, encoding, sheet, labelled=False).pairs()


def read_labelled_pairs(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> LabelledPairs:
    found = _read(path, encoding, sheet, labelled=True)
    pairs, relation = found.pairs(), found.columns.get("relation")
    cells = [row.cell(found.columns["label"]).lower() for row in found.rows]
    numbers = [float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None for cell in cells]
    graded = 2 * numbers.count(None) < len(cells) and not set(numbers) <= {0, 1, None}
    gold = []
    for row, cell, number in zip(found.rows, cells, numbers, strict=True):
        verdict = True if cell in YES or number == 1 else False if cell in NO or number == 0 else None
        value = number if graded else None if verdict is None else SCALE * verdict
        if value is None or not 0 <= value <= SCALE:
            expected = f"a grade from 0 to {SCALE}" if graded else "true or false"
            problem = f'"{cell}" is not {expected}' if cell else "there is no label"
            raise KindofError(f"{found.name}, line {row.number}: {problem}. Mend it, or delete the row.")
        gold.append(value)
    relations = ["" if relation is None else normalise(row.cell(relation)) for row in found.rows]
    return LabelledPairs(pairs, np.array(gold, np.float64), relations, graded)


def _read(path: Path, encoding: str, sheet: str | None, labelled: bool) -> _Sheet:
    with open_file(path) as file:
        table = None if file.suffix in TABLES else _hyperlex_table(file.name, lines(file, encoding))
    with open_file(path) as file:
        table = table or read_table(file, encoding, sheet, [_is_header])
        rows = list(table.rows)
    if not rows:
        raise KindofError(f"{table.name} holds no pairs. Write a term and a candidate on each row.")
    columns = (_named_columns if table.header else _unnamed_columns)(table, rows, labelled)
    return _Sheet(table.name, rows, columns)


def _hyperlex_table(name: str, text: Iterable[str]) -> Table | None:
    """Spaces part its cells."""
    rows = (Row(number, line.split()) for number, line in enumerate(text, 1) if line.strip())
    header = next(rows, Row(0, [])).cells
    if len(header) < 3 or header[-1].upper() != _RATINGS or "AVG_SCORE" not in header:
        return None
    found = [row for row in rows if row.cells != header]
    for row in found:
        # A term of two words would shift the grade out of 6 into the place of the grade out of 10.
        if not _NUMBER.fullmatch(row.cell(header.index("AVG_SCORE"))):
            raise KindofError(
                f"{name}, line {row.number}: no number under AVG_SCORE. "
                "Spaces part this file's cells, so terms of several words need a CSV file."
            )
    return Table(name, header, [], iter(found))


def _is_label(cell: str) -> bool:
    return cell.lower() in YES | NO or bool(_NUMBER.fullmatch(cell.lower()))


def _is_header(cells: list[str]) -> bool:
    """Most headings are words that a pair could hold, so one alone makes no header, nor any beside a label."""
    roles = {role for role, names in _HEADINGS.items() for cell in cells if heading(cell) in names}
    return len(roles) > 1 and not any(map(_is_label, cells))


def _named_columns(table: Table, rows: list[Row], labelled: bool) -> dict[str, int]:
    present, columns = set(map(heading, table.header)), {}
    for role, names in _HEADINGS.items():
        if name := next((name for name in names if name in present), None):
            columns[role] = table.find(name, role)
        elif role in ("term", "candidate") or (role == "label" and labelled):
            raise KindofError(f'{table.name}: head the column of {role}s "{role}". It has {listed(table.columns)}.')
    for row in rows:
        if any(row.cells[len(table.header) :]) and _RATINGS not in map(str.upper, table.header):
            raise KindofError(
                f"{table.name}, line {row.number}: more cells than headings. "
                "Put quotation marks around a term or a number that holds the separator, or add the missing heading."
            )
    return columns


def _unnamed_columns(table: Table, rows: list[Row], labelled: bool) -> dict[str, int]:
    """Term, candidate, label and relation, in this order, as far as the table has them."""
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    columns = dict(zip(_HEADINGS, used, strict=False))

    def refuse(row: Row, problem: str) -> KindofError:
        wanted = '"term", "candidate" and "label"' if labelled else '"term" and "candidate"'
        return KindofError(f"{table.name}, line {row.number}: {problem}. Start with a header row that names {wanted}.")

    if rows[0].filled < 2 + labelled:
        raise refuse(rows[0], "too few cells. Part them by tabs, commas or semicolons")
    if all(_NUMBER.fullmatch(row.cell(used[0])) for row in rows[1:] or rows):
        raise refuse(rows[0], "the first column holds numbers, where terms should be")
    if len(used) > 2 and (cell := rows[0].cell(used[2])) and not _is_label(cell):
        raise refuse(rows[0], f'the third cell, "{cell}", is not {_EXPECTED}')
    for row in rows if labelled and len(used) > 3 else ():
        # "8,5" between commas looks just like a grade of 8 and a further cell.
        if _NUMBER.fullmatch(row.cell(used[3])) or any(row.cells[used[3] + 1 :]):
            raise refuse(row, "it is unclear what the cells after the third hold. A decimal comma needs quotes")
    return columns
