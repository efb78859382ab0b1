"""Reads gold sets and predictions, from SemEval's files or from tables.

SemEval keeps terms in one file and their hypernyms in another. The two are matched by line number, so there an
empty line keeps its place.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from kindof.engine.datasets import gold_tables
from kindof.engine.datasets.columns import Grid, checked_kind, checked_term, limited
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file
from kindof.engine.reading.roles import GOLD, NO_CHOICES, Choices, Reading
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import TABLES

_SEPARATOR = re.compile(r"[;|\n\t]")  # always separates the hypernyms in a cell
_LIST_COMMA = re.compile(r",\s|(?<=[^\W\d]{2}),(?=[^\W\d]{2})")  # not the comma of "1,3-diene" or "N,N-dimethyl"
_PYTHON_LIST = re.compile(r"""\[['"].*['"]\]""")  # as pandas saves a column of lists
_QUOTED = re.compile(r"""(['"])(?P<text>.*?)\1""")


@dataclass(frozen=True)
class Entry:
    """A term of a gold set, with its known hypernyms."""

    term: str
    kind: str  # "concept" or "entity"
    hypernyms: tuple[str, ...]


class GoldFile(NamedTuple):
    entries: list[Entry]
    reading: Reading | None  # SemEval's files have no columns to choose


def read_split(
    path: Path,
    gold: Path | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    choices: Choices = NO_CHOICES,
) -> GoldFile:
    """The entries of a table, or of a SemEval terms file and its `gold` file.

    A table gives one entry a term. SemEval's files give one a line, because its scorer averages over lines.
    """
    if gold is None:
        _refuse_semeval_gold_file(path)
        grid = Grid.read(path, GOLD, encoding, sheet, choices)
        read = GoldFile(_table_entries(grid), grid.reading)
    elif choices.columns or choices.header:
        raise KindofError("SemEval's files have no header and no columns to choose. Choose none, or give one table.")
    else:
        read = GoldFile(_semeval_entries(path, gold, encoding), None)
    if not any(entry.hypernyms for entry in read.entries):
        raise KindofError(f"{(gold or path).name} holds no hypernyms. Give a file of terms with their hypernyms.")
    return read


def read_semeval_lines(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    """The tab-separated fields on each line of a SemEval file, stripped but otherwise as written."""
    with open_file(path) as file:
        if file.suffix in TABLES and file.suffix != ".tsv":
            raise KindofError(f"{path.name} is a table, where a SemEval file is needed. Save it as tab-separated .txt.")
        fields_by_line = [_fields(line) for line in limited(file.name, lines(file, encoding))]
    _require_tabs(path, fields_by_line)
    return fields_by_line


def line_kinds(term_lines: list[list[str]], name: str) -> list[str]:
    """The kind on each line of a SemEval terms file; "concept" where a line does not say."""
    kinds = []
    for number, fields in enumerate(term_lines, 1):
        # The last field, not the second: the task's own files have a stray one on a few lines.
        written_kind = fields[-1] if len(fields) > 1 else ""
        kinds.append(checked_kind(written_kind, name, number))
    return kinds


def _fields(line: str) -> list[str]:
    line = line.strip()
    if not line:
        return []
    return [field.strip() for field in line.split("\t")]


def _require_tabs(path: Path, fields_by_line: list[list[str]]) -> None:
    """Refuse a file that has no tabs, and commas or semicolons on most of its lines."""
    if any(len(fields) > 1 for fields in fields_by_line):
        return
    texts = {number: fields[0] for number, fields in enumerate(fields_by_line, 1) if fields}
    suspect_lines = [number for number, text in texts.items() if ";" in text or _LIST_COMMA.search(text)]
    if 2 * len(suspect_lines) > len(texts):
        raise KindofError(
            f"{path.name}, line {suspect_lines[0]}: commas or semicolons part the fields. SemEval's need tabs."
        )


def _semeval_entries(path: Path, gold: Path, encoding: str) -> list[Entry]:
    term_lines = read_semeval_lines(path, encoding)
    gold_lines = read_semeval_lines(gold, encoding)
    shared = min(len(term_lines), len(gold_lines))  # either file may go on with empty lines
    if any(term_lines[shared:]) or any(gold_lines[shared:]):
        raise KindofError(
            f"{path.name} has {len(term_lines)} lines and {gold.name} has {len(gold_lines)}. "
            "Each line of the gold file must hold the hypernyms of the term on the same line."
        )
    if gold_lines == term_lines:
        raise KindofError(f"{gold.name} is the same as the terms file. Give the file of hypernyms as the gold file.")

    kinds = line_kinds(term_lines, path.name)
    entries = []
    for number, (term_fields, kind, gold_fields) in enumerate(zip(term_lines, kinds, gold_lines, strict=False), 1):
        if term_fields:
            hypernyms = _checked_hypernyms(gold_fields, gold.name, number)
            term = checked_term(term_fields[0], path.name, number)
            entries.append(Entry(term, kind, _without_repeats(hypernyms)))
        elif gold_fields:
            raise KindofError(f"{path.name}, line {number}: no term for that line of {gold.name}. Line the files up.")
    return entries


def _table_entries(grid: Grid) -> list[Entry]:
    if not grid.rows:
        return []
    gold_tables.settle_roles(grid)
    splits_at_commas = gold_tables.splits_at_commas(grid)

    hypernyms_by_term: dict[str, list[str]] = {}
    kind_by_term: dict[str, str] = {}
    for row in gold_tables.true_rows(grid):
        term = grid.term(row, grid.place("term"))
        hypernyms = _row_hypernyms(grid, row, splits_at_commas)
        _require_term_and_hypernyms(term, hypernyms, grid.where(row))
        hypernyms_by_term.setdefault(term, []).extend(hypernyms)

        written_kind = row.cell(grid.place("kind")) if grid.roles["kind"] else ""
        if written_kind:
            kind = checked_kind(written_kind, grid.table.name, row.number)
            if kind != kind_by_term.setdefault(term, kind):
                raise grid.fault(row, f'"{term}" is both a concept and an entity. Give it one kind.')

    return [
        Entry(term, kind_by_term.get(term, "concept"), _without_repeats(hypernyms))
        for term, hypernyms in hypernyms_by_term.items()
    ]


def _refuse_semeval_gold_file(path: Path) -> None:
    """Read as a table, a gold file's first hypernyms would pass for terms. Only its name gives it away."""
    terms_file = path.with_name(path.name.replace(".gold.", ".data."))
    if terms_file != path and terms_file.exists():
        raise KindofError(f"{path.name} is a SemEval gold file. Give {terms_file.name} as the split, and it as gold.")


def _row_hypernyms(grid: Grid, row: Row, splits_at_commas: bool) -> list[str]:
    hypernyms = []
    for column in grid.roles["hypernyms"]:
        texts = _split_cell(row.cell(column), splits_at_commas, grid.where(row))
        hypernyms += _checked_hypernyms(texts, grid.table.name, row.number)
    return hypernyms


def _split_cell(cell: str, splits_at_commas: bool, where: str) -> list[str]:
    """The hypernyms in one cell, as they are written."""
    if _PYTHON_LIST.fullmatch(cell):
        return [match["text"] for match in _QUOTED.finditer(cell)]
    if _SEPARATOR.search(cell):
        return _SEPARATOR.split(cell)
    texts = _LIST_COMMA.split(cell)
    if len(texts) > 1 and not splits_at_commas:
        raise KindofError(
            f'{where}: "{cell}" could be one hypernym or several. Head the column "hypernyms" to split at commas, '
            "or end the cell with | to keep it whole."
        )
    return texts


def _require_term_and_hypernyms(term: str, hypernyms: list[str], where: str) -> None:
    if not term:
        raise KindofError(f"{where}: there is no term. Fill it in, or delete the row.")
    if not hypernyms:
        raise KindofError(f'{where}: "{term}" has no hypernym. Fill it in, or delete the row.')
    for hypernym in hypernyms:
        if hypernym.isdecimal():  # as in a footer, "Source: MeSH, 2024"
            raise KindofError(
                f"{where}: the number {hypernym} stands where a hypernym should. Mend it, or delete the row."
            )


def _checked_hypernyms(texts: list[str], name: str, line: int) -> list[str]:
    """The texts normalised, without those that come out empty."""
    hypernyms = [checked_term(text, name, line) for text in texts]
    return [hypernym for hypernym in hypernyms if hypernym]


def _without_repeats(hypernyms: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hypernyms))
