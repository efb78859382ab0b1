"""From what a table's rows say to concepts: which rows are one concept, and what its id is."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from kindof.engine.datasets.columns import Grid, examples
from kindof.engine.reading.cells import YES
from kindof.engine.reading.roles import heading
from kindof.engine.reading.rows import Row
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.text.tokens import normalise

_OBSOLETE_MARKS = {*YES, "x", "y", "t", "obsolete", "deprecated", "retired"}
_COMMA = r"(?<!\d),|,(?!\d)"  # not that of "1,3-diene"
_SUFFIX_LENGTH = 6
_LONGEST_ACRONYM = 5  # characters


@dataclass(eq=False, slots=True)
class Record:
    """One mention of a concept: a row, or a step of a row's path."""

    label: str
    term: str  # the label, normalised
    row: Row | None = None  # None if it is only on the way to another, or only named as a parent
    above: "Record | None" = None  # in an outline or a path
    id: str = ""
    definition: str = ""
    synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)  # ids
    is_top: bool = False
    is_obsolete: bool = False


def fill_in(records: Sequence[Record], grid: Grid) -> None:
    """Give each record what its row has in the columns with roles, and its concept's id."""
    _doubt_ids(records, grid)
    separators = {place: _separator(grid, place) for place in grid.roles.get("synonyms", ())}
    for record in records:
        if record.row is None:
            continue
        record.id = role_cell(grid, record.row, "id")
        record.definition = role_cell(grid, record.row, "definition")
        record.is_obsolete = role_cell(grid, record.row, "obsolete").lower() in _OBSOLETE_MARKS
        for place, separator in separators.items():
            record.synonyms += split(record.row.cell(place), separator)
    give_ids(records)


def role_cell(grid: Grid, row: Row, role: str) -> str:
    return row.cell(grid.roles[role][0]) if role in grid.roles else ""


def split(cell: str, separator: str) -> list[str]:
    """The items of a cell. `separator` is a regular expression."""
    items = [item.strip() for item in re.split(separator, cell)]
    return [item for item in items if item]


def merged(records: Sequence[Record]) -> list[Concept]:
    """A concept for each id. Its first record gives the label, and any other label is a synonym."""
    by_id: dict[str, list[Record]] = {}
    for record in records:
        by_id.setdefault(record.id, []).append(record)

    concepts = []
    for key, same in by_id.items():
        first = same[0]
        synonyms = [synonym for record in same for synonym in record.synonyms if synonym != first.label]
        synonyms += [record.label for record in same if record.term != first.term]
        parents = [record.above.id for record in same if record.above]
        parents += [parent for record in same for parent in record.parents]
        concept = Concept(
            id=key,
            label=" ".join(first.label.split()),
            synonyms=tuple(dict.fromkeys(synonyms)),
            definition=next((record.definition for record in same if record.definition), ""),
            parents=tuple(dict.fromkeys(parents)),
            is_top=any(record.is_top for record in same),
        )
        concepts.append(concept)
    return concepts


def _separator(grid: Grid, column: int) -> str:
    """The strongest mark that a column uses. A weaker one is then part of its items, as in "carcinoma, basal"."""
    for mark in "|;":
        if any(mark in row.cell(column) for row in grid.rows):
            return f"[{mark}\n]"
    is_plural = heading(grid.table.column(column)).endswith("s")
    has_lines = any("\n" in row.cell(column) for row in grid.rows)
    return _COMMA if is_plural and not has_lines else "\n"


def _doubt_ids(records: Sequence[Record], grid: Grid) -> None:
    """A column in which different terms share a value holds no ids, unless the user says so."""
    term_by_id: dict[str, str] = {}
    shared: dict[str, None] = {}
    for record in records:
        key = role_cell(grid, record.row, "id") if record.row else ""
        if key and term_by_id.setdefault(key, record.term) != record.term:
            shared[key] = None
    if shared and grid.is_chosen("id"):
        grid.notes.append(f"Where terms share an id, the later are synonyms of the first: {examples(list(shared))}.")
    elif shared:
        name = grid.table.column(grid.roles.pop("id")[0])
        grid.notes.append(f'"{name}" is not read as ids, since different terms share {examples(list(shared))}.')


def give_ids(records: Sequence[Record]) -> None:
    """Where the table gives none, the id is the normalised term.

    Capitals ("AIDS", "aids") or definitions tell two concepts with one term apart. Their ids then end in a hash of
    just that, so that they do not depend on the order of the rows.
    """
    term_by_id = {record.id: record.term for record in records if record.id}
    by_term: dict[str, list[Record]] = {}
    for record in records:
        by_term.setdefault(record.term, []).append(record)

    for term, namesakes in by_term.items():
        senses = _senses(namesakes)
        is_shared = len(senses) > 1 or term_by_id.get(term, term) != term
        for mark, sense in senses.items():
            own_ids = {record.id for record in sense if record.id}
            suffix = hashlib.sha256(repr(mark).encode()).hexdigest()[:_SUFFIX_LENGTH]
            made_id = f"{term} #{suffix}" if is_shared else term
            for record in sense:
                record.id = record.id or (min(own_ids) if len(own_ids) == 1 else made_id)


def _is_acronym(label: str) -> bool:
    """A longer word in capitals is more likely just typed so."""
    return label.isupper() and len(label) <= _LONGEST_ACRONYM


def _senses(namesakes: list[Record]) -> dict[tuple[bool, str], list[Record]]:
    """Records by their case and definition. One without a definition goes with the first that has one."""
    if len(namesakes) == 1:
        return {(False, ""): namesakes}
    first_definitions: dict[bool, str] = {}
    for record in namesakes:
        if record.definition:
            first_definitions.setdefault(_is_acronym(record.label), record.definition)

    senses: dict[tuple[bool, str], list[Record]] = {}
    for record in namesakes:
        is_upper = _is_acronym(record.label)
        definition = record.definition or first_definitions.get(is_upper, "")
        senses.setdefault((is_upper, normalise(definition).rstrip(".")), []).append(record)
    return senses
