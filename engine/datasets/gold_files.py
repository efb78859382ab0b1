"""Gold sets, term lists and predictions, as SemEval's files or as tables.

SemEval's files are matched by line number, so there an empty line keeps its place.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from kindof.engine.datasets.gold_tables import KINDS, NO, YES, is_pairs_header, is_terms_header, layout, term_column
from kindof.engine.errors import KindofError
from kindof.engine.text.files import lines, open_file
from kindof.engine.text.tables import TABLES, read_table
from kindof.engine.text.tokens import normalise

LONGEST_TERM = 300  # characters
_SEPARATOR = re.compile(r"[;|\n\t]")
_LIST_COMMA = re.compile(r",\s|(?<=[^\W\d]{2}),(?=[^\W\d]{2})")  # not the comma of "1,3-diene" or "N,N-dimethyl"


@dataclass(frozen=True)
class Entry:
    term: str
    kind: str  # "concept" or "entity"
    hypernyms: tuple[str, ...]


@dataclass(frozen=True)
class TermTable:
    headings: list[str]
    rows: list[list[str]]
    column: int  # of the terms
    terms: list[str]  # normalised, one a row; empty where a row has none


def read_split(path: Path, gold: Path | None = None, encoding: str = "utf-8", sheet: str | None = None) -> list[Entry]:
    """One entry a line from SemEval's two files, as its scorer averages over lines; one a term from a table."""
    entries = _table_entries(path, encoding, sheet) if gold is None else _semeval_entries(path, gold, encoding)
    if not any(entry.hypernyms for entry in entries):
        raise KindofError(f"{(gold or path).name} holds no hypernyms. Give a file of terms with their hypernyms.")
    return entries


def read_terms(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> list[str]:
    """Normalised and in order. Repeats stay, so that answers can be written line for line."""
    return list(filter(None, read_term_table(path, encoding, sheet).terms))


def read_term_table(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> TermTable:
    with open_file(path) as file:
        table = read_table(file, encoding, sheet, [is_terms_header], plain=file.suffix != ".csv")
        rows = list(table.rows)
    if not rows:
        raise KindofError(f"{path.name} holds no terms. Write one on each line.")
    if not table.header and len(rows) == 1 and rows[0].filled > 1 and rows[0].cells[-1].lower() not in KINDS:
        raise KindofError(f"{path.name} has one row of several cells. Write one term on each line.")
    column = term_column(table, rows)
    for row in rows:
        if table.header and any(row.cells[len(table.header) :]):
            raise KindofError(
                f"{path.name}, line {row.number}: more cells than headings. "
                "Put quotation marks around text that holds the separator, or add the missing heading."
            )
    terms = [_term(row.cell(column), path, row.number) for row in rows]
    if not any(terms):
        raise KindofError(f'{path.name} has nothing in the column "{table.columns[column]}". Write the terms there.')
    places = range(max(len(table.header), *(len(row.cells) for row in rows)))
    headings = table.columns if table.header else [f"column {n + 1}" if n != column else "term" for n in places]
    cells = [[row.cell(place) for place in range(len(headings))] for row in rows]
    return TermTable(headings, cells, column, terms)


def read_kinds(path: Path, encoding: str = "utf-8") -> list[str]:
    """The kind on each line of a SemEval terms file; "concept" where a line does not say."""
    kinds = []
    for number, fields in enumerate(read_answer_lines(path, encoding), 1):
        # The last field, not the second: the task's own files have a stray one on a few lines.
        kinds.append(_kind(fields[-1] if len(fields) > 1 else "", path, number))
    return kinds


def read_answer_lines(path: Path, encoding: str = "utf-8") -> list[list[str]]:
    """The tab-separated fields on each line of a SemEval file, stripped but otherwise as written."""
    with open_file(path) as file:
        if file.suffix in TABLES - {".tsv"}:
            raise KindofError(f"{path.name} is a table, where a SemEval file is needed. Save it as tab-separated .txt.")
        stripped = map(str.strip, lines(file, encoding))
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
    for number, (fields, kind, answer) in enumerate(zip(terms, read_kinds(path, encoding), answers, strict=False), 1):
        if fields:
            hypernyms = dict.fromkeys(_term(field, gold, number) for field in answer)
            entries.append(Entry(_term(fields[0], path, number), kind, tuple(filter(None, hypernyms))))
        elif answer:
            raise KindofError(f"{path.name}, line {number}: no term for that line of {gold.name}. Line the files up.")
    return entries


def _table_entries(path: Path, encoding: str, sheet: str | None) -> list[Entry]:
    with open_file(path) as file:
        table = read_table(file, encoding, sheet, [is_pairs_header])
        rows = list(table.rows)
    if not rows:
        return []
    # Its first hypernyms would pass for terms, and only the name can tell.
    terms_file = path.with_name(path.name.replace(".gold.", ".data."))
    if not table.header and terms_file != path and terms_file.exists():
        raise KindofError(f"{path.name} is a SemEval gold file. Give {terms_file.name} as the split, and it as gold.")
    columns = layout(table, rows)
    hypernyms: dict[str, list[str]] = {}
    kinds: dict[str, str] = {}
    for row in rows:
        where = f"{path.name}, line {row.number}"
        if columns.verdict is not None and (verdict := row.cell(columns.verdict).lower()) not in YES:
            if verdict not in NO:
                raise KindofError(f'{where}: "{verdict}" does not say whether the pair holds. Write true or false.')
            continue
        term = _term(row.cell(columns.term), path, row.number)
        parts = (part for place in columns.hypernyms for part in _parts(row.cell(place), columns.lists, where))
        found = list(filter(None, (_term(part, path, row.number) for part in parts)))
        if not term or not found:
            lack = f'"{term}" has no hypernym' if term else "there is no term"
            raise KindofError(f"{where}: {lack}. Fill it in, or delete the row.")
        hypernyms.setdefault(term, []).extend(found)
        if columns.kind is not None and row.cell(columns.kind):
            kind = _kind(row.cell(columns.kind), path, row.number)
            if kinds.setdefault(term, kind) != kind:
                raise KindofError(f'{where}: "{term}" is both a concept and an entity. Give it one kind.')
    return [Entry(term, kinds.get(term, "concept"), tuple(dict.fromkeys(found))) for term, found in hypernyms.items()]


def _parts(cell: str, lists: bool, where: str) -> list[str]:
    if _SEPARATOR.search(cell):
        return _SEPARATOR.split(cell)
    parts = _LIST_COMMA.split(cell)
    if len(parts) > 1 and not lists:
        raise KindofError(
            f'{where}: "{cell}" could be one hypernym or several. Head the column "hypernyms" to split at commas, '
            "or end the cell with | to keep it whole."
        )
    return parts


def _term(text: str, path: Path, number: int) -> str:
    if len(text) > LONGEST_TERM:
        raise KindofError(
            f"{path.name}, line {number}: a term of over {LONGEST_TERM} characters. Give terms, not text."
        )
    return normalise(text)


def _kind(text: str, path: Path, number: int) -> str:
    kind = normalise(text) or "concept"
    if kind not in KINDS:
        raise KindofError(
            f'{path.name}, line {number}: "{text}" stands where the kind should. Write Concept or Entity.'
        )
    return kind
