"""Gold sets and predictions, as SemEval's files or as tables.

SemEval's files are matched by line number, so there an empty line keeps its place.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from kindof.engine.datasets.columns import NO, YES, Grid, checked_kind, checked_term, limited
from kindof.engine.datasets.gold_tables import is_gold_header, layout
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file
from kindof.engine.reading.tables import TABLES, read_table

_SEPARATOR = re.compile(r"[;|\n\t]")
_QUOTED = r"""(['"])(.*?)\1"""
_WRITTEN_LIST = re.compile(r"""\[['"].*['"]\]""")  # as pandas saves a column of lists
_LIST_COMMA = re.compile(r",\s|(?<=[^\W\d]{2}),(?=[^\W\d]{2})")  # not the comma of "1,3-diene" or "N,N-dimethyl"


@dataclass(frozen=True)
class Entry:
    term: str
    kind: str  # "concept" or "entity"
    hypernyms: tuple[str, ...]


def read_split(path: Path, gold: Path | None = None, encoding: str = "utf-8", sheet: str | None = None) -> list[Entry]:
    """One entry a line from SemEval's two files, as its scorer averages over lines; one a term from a table."""
    entries = _table_entries(path, encoding, sheet) if gold is None else _semeval_entries(path, gold, encoding)
    if not any(entry.hypernyms for entry in entries):
        raise KindofError(f"{(gold or path).name} holds no hypernyms. Give a file of terms with their hypernyms.")
    return entries


def line_kinds(terms: list[list[str]], name: str) -> list[str]:
    """The kind on each line of a SemEval terms file; "concept" where a line does not say."""
    # The last field, not the second: the task's own files have a stray one on a few lines.
    return [checked_kind(fields[-1] if fields[1:] else "", name, number) for number, fields in enumerate(terms, 1)]


def read_answer_lines(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    """The tab-separated fields on each line of a SemEval file, stripped but otherwise as written."""
    with open_file(path) as file:
        if file.suffix in TABLES - {".tsv"}:
            raise KindofError(f"{path.name} is a table, where a SemEval file is needed. Save it as tab-separated .txt.")
        stripped = map(str.strip, limited(file.name, lines(file, encoding)))
        found = [[field.strip() for field in line.split("\t")] if line else [] for line in stripped]
    filled = [(number, fields) for number, fields in enumerate(found, 1) if fields]
    joined = [number for number, (first, *_) in filled if ";" in first or _LIST_COMMA.search(first)]
    if 2 * len(joined) > len(filled) and all(len(fields) == 1 for _, fields in filled):
        raise KindofError(f"{path.name}, line {joined[0]}: commas or semicolons part the fields. SemEval's need tabs.")
    return found


def _semeval_entries(path: Path, gold: Path, encoding: str) -> list[Entry]:
    terms, answers = read_answer_lines(path, encoding), read_answer_lines(gold, encoding)
    shared = min(len(terms), len(answers))
    if any(terms[shared:]) or any(answers[shared:]):
        raise KindofError(
            f"{path.name} has {len(terms)} lines and {gold.name} has {len(answers)}. "
            "Each line of the gold file must hold the hypernyms of the term on the same line."
        )
    if answers == terms:
        raise KindofError(f"{gold.name} is the same as the terms file. Give the file of hypernyms as the gold file.")
    entries = []
    for number, (fields, kind, answer) in enumerate(zip(terms, line_kinds(terms, path.name), answers, strict=False), 1):
        if fields:
            hypernyms = dict.fromkeys(checked_term(field, gold.name, number) for field in answer)
            entries.append(Entry(checked_term(fields[0], path.name, number), kind, tuple(filter(None, hypernyms))))
        elif answer:
            raise KindofError(f"{path.name}, line {number}: no term for that line of {gold.name}. Line the files up.")
    return entries


def _table_entries(path: Path, encoding: str, sheet: str | None) -> list[Entry]:
    with open_file(path) as file:
        grid = Grid.of(read_table(file, encoding, sheet, [is_gold_header]))
    if not grid.rows:
        return []
    # Its first hypernyms would pass for terms, and only the name can tell.
    terms_file = path.with_name(path.name.replace(".gold.", ".data."))
    if not grid.table.header and terms_file != path and terms_file.exists():
        raise KindofError(f"{path.name} is a SemEval gold file. Give {terms_file.name} as the split, and it as gold.")
    columns = layout(grid)
    hypernyms: dict[str, list[str]] = {}
    kinds: dict[str, str] = {}
    for row in grid.rows:
        where = f"{path.name}, line {row.number}"
        if columns.verdict is not None and (verdict := row.cell(columns.verdict).lower()) not in YES:
            if verdict not in NO:
                raise KindofError(
                    f'{where}: "{verdict}" does not say whether the pair holds. '
                    "Write true or false, or rename the column if it is about something else."
                )
            continue
        term = grid.term(row, columns.term)
        parts = (part for place in columns.hypernyms for part in _parts(row.cell(place), columns.lists, where))
        found = list(filter(None, (checked_term(part, path.name, row.number) for part in parts)))
        if not term or not found:
            lack = f'"{term}" has no hypernym' if term else "there is no term"
            raise KindofError(f"{where}: {lack}. Fill it in, or delete the row.")
        if figure := next((one for one in found if one.isdecimal()), None):  # as in a footer, "Source: MeSH, 2024"
            raise KindofError(
                f"{where}: the number {figure} stands where a hypernym should. Mend it, or delete the row."
            )
        hypernyms.setdefault(term, []).extend(found)
        if columns.kind is not None and row.cell(columns.kind):
            kind = checked_kind(row.cell(columns.kind), path.name, row.number)
            if kinds.setdefault(term, kind) != kind:
                raise KindofError(f'{where}: "{term}" is both a concept and an entity. Give it one kind.')
    return [Entry(term, kinds.get(term, "concept"), tuple(dict.fromkeys(found))) for term, found in hypernyms.items()]


def _parts(cell: str, lists: bool, where: str) -> list[str]:
    if _WRITTEN_LIST.fullmatch(cell):
        return [text for _, text in re.findall(_QUOTED, cell)]
    if _SEPARATOR.search(cell):
        return _SEPARATOR.split(cell)
    parts = _LIST_COMMA.split(cell)
    if len(parts) > 1 and not lists:
        raise KindofError(
            f'{where}: "{cell}" could be one hypernym or several. Head the column "hypernyms" to split at commas, '
            "or end the cell with | to keep it whole."
        )
    return parts
