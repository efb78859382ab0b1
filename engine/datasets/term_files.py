"""Lists of terms or candidates: one a line, a SemEval terms file, or a table with a column of them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from kindof.engine import advice
from kindof.engine.datasets.columns import Grid, examples
from kindof.engine.errors import KindofError
from kindof.engine.reading.cells import BULLET, KINDS
from kindof.engine.reading.roles import NO_CHOICES, TERMS, Choices, Reading, Schema, TableQuestion, column_option, stem
from kindof.engine.reading.rows import Row

_SYMBOL_BULLET = re.compile(r"^[-*•]\s+")  # unlike a number, it is no part of a term even on one line
_BEFORE_DEFINITION = re.compile(r"(?::| [-–—=]) ")
_END_MARK = re.compile(r"[.,;]$")


@dataclass(frozen=True)
class TermTable:
    headings: list[str]
    rows: list[list[str]]
    column: int  # the column that holds the terms
    terms: list[str]  # normalised, one a row; empty where a row has none
    reading: Reading | None = None  # if it comes from a file

    @property
    def given_terms(self) -> list[str]:
        """The terms without the gaps. Repeats stay, so that answers can be written line for line."""
        return [term for term in self.terms if term]


def read_term_table(
    path: Path, encoding: str = "utf-8", sheet: str | None = None, choices: Choices = NO_CHOICES
) -> TermTable:
    """The file's terms, with the other cells of their rows."""
    grid = read_grid(path, TERMS, encoding, sheet, choices)
    if "term" not in grid.roles:
        _ask_about_outline(grid)
    table = term_table(grid)
    note_repeats(grid, [term for term, count in Counter(table.given_terms).items() if count > 1])
    return replace(table, reading=grid.reading)


def read_grid(path: Path, schema: Schema, encoding: str, sheet: str | None, choices: Choices) -> Grid:
    grid = Grid.read(path, schema, encoding, sheet, choices)
    if not grid.rows:
        raise KindofError(f"{path.name} holds no terms. Write one on each line.")
    return grid


def term_table(grid: Grid) -> TermTable:
    """The rows of a grid that has its terms in one column."""
    table = grid.table
    if not table.header:
        _refuse_unclear_cells(grid, is_csv=".csv" in table.name.lower())

    column = grid.settle_term_column()
    grid.require_headings()
    _remove_list_marks(grid, column)
    terms = [grid.term(row, column) for row in grid.rows]
    if not any(terms):
        raise table.ask_for("term", f'there is nothing in the column "{table.column(column)}".')
    gaps = [row.number for row, term in zip(grid.rows, terms, strict=True) if not term]
    if gaps:
        grid.notes.append(f"Rows without a term: {len(gaps):,}, the first on line {gaps[0]}.")

    headings = table.columns if table.header else _default_headings(grid, column)
    return TermTable(headings, [_padded(row, len(headings)) for row in grid.rows], column, terms)


def note_repeats(grid: Grid, repeated: list[str]) -> None:
    if repeated:
        grid.notes.append(f"Merged the rows that repeat a term: {examples(repeated)}.")


def _ask_about_outline(grid: Grid) -> None:
    """An outline has terms in a column for each level, and to read one column would drop the others."""
    first = grid.used[0]
    levels = [place for place in grid.used if stem(grid.table.column(place)) == "level"]
    indented = [row for row in grid.rows if not row.cell(first)]
    is_indented = indented and (not grid.table.header or all(row.filled == 1 for row in grid.rows))
    if len(levels) > 1 or is_indented:
        row = (indented or grid.rows)[0]
        raise TableQuestion(
            f"{grid.where(row)}: this looks like an outline, with terms in several columns or indented by tabs. "
            "These terms are taken from one column, so put them all in one.",
            advice.ONE_COLUMN(column=column_option("term", grid.table.column(first))),
            ["term"],
        )


def _refuse_unclear_cells(grid: Grid, is_csv: bool) -> None:
    """Without a header, several cells in a row may be several terms, or one term with a comma in it."""
    rows = grid.rows
    if len(rows) == 1 and rows[0].filled > 1 and rows[0].cells[-1].lower() not in KINDS:
        raise KindofError(f"{grid.table.name} has one row of several cells. Write one term on each line.")
    wide = [row for row in rows if row.filled > 1]
    if is_csv and wide and any(len(row.cells) == 1 for row in rows) and not grid.is_chosen("term"):
        raise grid.fault(
            wide[0], "this could be one term or two cells. Put it in quotation marks, or add a header row."
        )
    has_definitions = not wide and all(_BEFORE_DEFINITION.search(row.cells[0]) for row in rows)
    if has_definitions and not grid.is_chosen("term"):
        raise TableQuestion(
            f"{grid.where(rows[0])}: each line may be a term and its definition. If so, part them with a tab.",
            advice.WHOLE_LINES(column=column_option("term", "column 1")),
            ["term"],
        )
    for row in rows:
        if "\n" in row.cells[0]:
            raise grid.fault(row, "one term runs over several lines. Write each term on its own, without quotes.")


def _remove_list_marks(grid: Grid, column: int) -> None:
    """Strip the bullet or the punctuation that a list copied from a document has on every line."""
    texts = [row.cell(column) for row in grid.rows]
    if all(BULLET.match(text) for text in texts):
        texts = [BULLET.sub("", text, count=1) for text in texts]
        grid.notes.append("Removed the bullet or number before each term.")
    elif any(map(_SYMBOL_BULLET.match, texts)):
        texts = [_SYMBOL_BULLET.sub("", text) for text in texts]
        grid.notes.append("Removed the bullets. The lines without one are terms too.")

    # The last item may lack its comma. A single term may end in a full stop of its own, as "Candida sp." does.
    marked = texts if _END_MARK.search(texts[-1]) else texts[:-1]
    if len(marked) > 1 and all(_END_MARK.search(text) for text in marked):
        texts = [_END_MARK.sub("", text).rstrip() for text in texts]
        grid.notes.append("Removed the punctuation after each term.")

    for row, text in zip(grid.rows, texts, strict=True):
        if text != row.cell(column):
            row.cells[column] = text


def _default_headings(grid: Grid, column_of_terms: int) -> list[str]:
    width = max(len(row.cells) for row in grid.rows)
    headings = [grid.table.column(place) for place in range(width)]
    headings[column_of_terms] = "term"
    return headings


def _padded(row: Row, width: int) -> list[str]:
    return [row.cell(place) for place in range(width)]
