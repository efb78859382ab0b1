"""Which columns of a table hold terms, hypernyms and kinds."""

import re
from dataclasses import dataclass

from kindof.engine.errors import KindofError
from kindof.engine.text.rows import Row, listed
from kindof.engine.text.tables import Table, heading

KINDS = ("concept", "entity")
YES, NO = {"true", "yes", "1"}, {"false", "no", "0"}
# In order of preference. Most are also words that a row of data could hold, hence the tests below.
_TERM = ("term", "hyponym", "word", "word1", "narrower", "child", "query", "candidate", "phrase", "keyword", "name")
_HYPERNYM = ("hypernym", "hyperonym", "word2", "broader", "parent", "gold", "is a", "kind of", "category", "class")
_VERDICT = ("label", "verdict", "correct", "is hypernym")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")


@dataclass(frozen=True)
class Layout:
    term: int
    hypernyms: list[int]
    kind: int | None
    verdict: int | None  # rows marked false are not pairs
    lists: bool  # the heading is a plural, so commas part hypernyms


def is_pairs_header(cells: list[str]) -> bool:
    roles = set(map(_role, cells))
    return bool(roles & {"term", "hyponym", "hypernym"} or (roles & set(_TERM) and roles & set(_HYPERNYM)))


def is_terms_header(cells: list[str]) -> bool:
    roles = [_role(cell) for cell in cells if cell]
    if cells[-1].lower() in KINDS:  # a line of a SemEval terms file
        return False
    numbered = "id" in roles and bool(set(roles) & set(_TERM))
    return is_pairs_header(cells) or numbered or roles[0] in ("word", "candidate", "keyword")


def term_column(table: Table, rows: list[Row]) -> int:
    if table.header:
        if named := _named(table, _TERM):
            return named[0]
        others = [place for place in _used(rows) if place not in _named(table, _HYPERNYM)]
        if len(others) != 1:
            raise KindofError(f'{table.name}: head the column of terms "term". It has {listed(table.columns)}.')
        return others[0]
    for row in rows[:10]:
        if row.filled > 1 and _role(row.cells[0]) in ("term", "hyponym") and row.cells[-1].lower() not in KINDS:
            raise KindofError(
                f"{table.name}, line {row.number}: this could be the header. "
                'If it is, delete the rows above it; if not, start with a header row that names "term".'
            )
    first, *others = _used(rows)
    if others and all(_NUMBER.fullmatch(cell) for cell in _values(rows[1:] or rows, first)):
        raise KindofError(f'{table.name}: the first column holds numbers. Head the column of terms "term".')
    return first


def layout(table: Table, rows: list[Row]) -> Layout:
    term = term_column(table, rows)
    others = [place for place in _used(rows) if place != term]
    named = _named(table, _HYPERNYM)
    spare = [place for place in others if place not in named]
    kind = next((place for place in spare if _values(rows, place) <= set(KINDS)), None)
    if not table.header:
        return _unheaded_layout(table, rows, term, others, kind)
    if not named:
        raise KindofError(f'{table.name}: head the column of hypernyms "hypernym". It has {listed(table.columns)}.')
    for place in _named(table, ("kind", "type")):
        # One misspelt kind must be reported, not turn every entity into a concept.
        kind = place if kind is None and _values(rows, place) & set(KINDS) else kind
    verdict = next((place for place in _named(table, _VERDICT) if _values(rows, place) & (YES | NO)), None)
    lists = heading(table.header[named[-1]]).endswith(("ms", "ts", "es", "(s)"))
    unheaded = [place for place in spare if place > named[-1] and not any(table.header[named[-1] + 1 : place + 1])]
    beyond = [place for place in spare if place >= len(table.header)]
    for row in rows:
        if any(row.cell(place) for place in {*unheaded, *beyond} - set(unheaded if lists else ())):
            raise KindofError(
                f"{table.name}, line {row.number}: a cell has no heading. "
                'Give it one, or head the last column "hypernyms" if the cells after it hold more of them.'
            )
    return Layout(term, named + unheaded, kind, verdict, lists)


def _unheaded_layout(table: Table, rows: list[Row], term: int, others: list[int], kind: int | None) -> Layout:
    last = [next(cell for cell in reversed(row.cells) if cell).lower() for row in rows]
    # SemEval's own terms files have a stray field on a few lines.
    if not others or 2 * sum(row.filled == 2 and end in KINDS for row, end in zip(rows, last, strict=True)) > len(rows):
        raise KindofError(
            f"{table.name} holds terms but no hypernyms. Give its gold file too (--validation-gold or --test-gold), "
            'or a table with the columns "term" and "hypernym".'
        )
    if kind is not None and not all(row.cell(kind) for row in rows):
        kind = None  # "entity" is then just one term's last hypernym
    verdict = others[-1] if len(others) > 1 and _values(rows, others[-1]) <= YES | NO else None
    hypernyms = [place for place in others if place not in (kind, verdict)]
    numbers = any(all(map(_NUMBER.fullmatch, _values(rows[1:] or rows, place) or [""])) for place in hypernyms)
    capitals = [all(cell[0].isupper() for cell in row.cells if cell) for row in rows]
    if numbers or (len(rows) > 2 and capitals[0] and all("".join(row.cells).islower() for row in rows[1:])):
        raise KindofError(
            f"{table.name}, line {rows[0].number}: it is unclear what the columns hold. "
            'Start with a header row that names "term" and "hypernym".'
        )
    return Layout(term, hypernyms, kind, verdict, lists=False)


def _role(cell: str) -> str:
    """A heading without number or plural: "hypernym" for "Gold hypernyms" and "Hypernym 2"."""
    name = heading(cell)
    if name in _TERM + _HYPERNYM + _VERDICT:
        return name
    name = re.sub(r"ies$", "y", re.sub(r" ?\d+$", "", name))
    name = re.sub(r"(?:\(s\)|(?<=ss)es|(?<!s)s)$", "", name)
    return re.sub(r"^gold (?=hyper)|(?<=broader) term$|(?<=narrower) term$|(?<=parent) term$", "", name)


def _named(table: Table, roles: tuple[str, ...]) -> list[int]:
    """The columns with the most preferred of these roles."""
    found = list(map(_role, table.header))
    best = next((role for role in roles if role in found), None)
    return [place for place, role in enumerate(found) if role == best]


def _used(rows: list[Row]) -> list[int]:
    return sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})


def _values(rows: list[Row], column: int) -> set[str]:
    return {row.cell(column).lower() for row in rows} - {""}
