"""Reads gold sets and predictions, from SemEval's files or from tables.

SemEval keeps terms in one file and their hypernyms in another. The two are matched by line number, so there an
empty line keeps its place.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from kindof.engine.datasets.columns import NO, YES, Grid, checked_kind, checked_term, limited
from kindof.engine.datasets.gold_tables import Layout, is_gold_header, layout
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import TABLES, read_table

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


def read_split(path: Path, gold: Path | None = None, encoding: str = "utf-8", sheet: str | None = None) -> list[Entry]:
    """The entries of a table, or of a SemEval terms file and its `gold` file.

    A table gives one entry a term. SemEval's files give one a line, because its scorer averages over lines.
    """
    entries = _table_entries(path, encoding, sheet) if gold is None else _semeval_entries(path, gold, encoding)
    if not any(entry.hypernyms for entry in entries):
        raise KindofError(f"{(gold or path).name} holds no hypernyms. Give a file of terms with their hypernyms.")
    return entries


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


def _table_entries(path: Path, encoding: str, sheet: str | None) -> list[Entry]:
    with open_file(path) as file:
        grid = Grid.of(read_table(file, encoding, sheet, [is_gold_header]))
    if not grid.rows:
        return []
    if not grid.table.header:
        _refuse_semeval_gold_file(path)

    columns = layout(grid)
    hypernyms_by_term: dict[str, list[str]] = {}
    kind_by_term: dict[str, str] = {}
    for row in grid.rows:
        if columns.verdict is not None and not _pair_holds(row, columns.verdict, path.name):
            continue
        term = grid.term(row, columns.term)
        hypernyms = _row_hypernyms(row, columns, path.name)
        _require_term_and_hypernyms(term, hypernyms, _where(path.name, row))
        hypernyms_by_term.setdefault(term, []).extend(hypernyms)

        if columns.kind is not None and row.cell(columns.kind):
            kind = checked_kind(row.cell(columns.kind), path.name, row.number)
            earlier_kind = kind_by_term.setdefault(term, kind)
            if kind != earlier_kind:
                raise KindofError(
                    f'{_where(path.name, row)}: "{term}" is both a concept and an entity. Give it one kind.'
                )

    return [
        Entry(term, kind_by_term.get(term, "concept"), _without_repeats(hypernyms))
        for term, hypernyms in hypernyms_by_term.items()
    ]


def _refuse_semeval_gold_file(path: Path) -> None:
    """Read as a table, a gold file's first hypernyms would pass for terms. Only its name gives it away."""
    terms_file = path.with_name(path.name.replace(".gold.", ".data."))
    if terms_file != path and terms_file.exists():
        raise KindofError(f"{path.name} is a SemEval gold file. Give {terms_file.name} as the split, and it as gold.")


def _pair_holds(row: Row, verdict_column: int, name: str) -> bool:
    verdict = row.cell(verdict_column).lower()
    if verdict not in YES and verdict not in NO:
        raise KindofError(
            f'{_where(name, row)}: "{verdict}" does not say whether the pair holds. '
            "Write true or false, or rename the column if it is about something else."
        )
    return verdict in YES


def _row_hypernyms(row: Row, columns: Layout, name: str) -> list[str]:
    hypernyms = []
    for column in columns.hypernyms:
        texts = _split_cell(row.cell(column), columns.splits_at_commas, _where(name, row))
        hypernyms += _checked_hypernyms(texts, name, row.number)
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


def _where(name: str, row: Row) -> str:
    return f"{name}, line {row.number}"
