"""What a term list holds, whatever the format that it came in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.reading.roles import Reading
from kindof.engine.reading.vocabularies.concepts import Concept

VerdictRow = tuple[str, str, str]  # an action, a concept's id, and another's or nothing


class Entry(NamedTuple):
    """A row of the user's table."""

    id: str  # of its concept; empty if it has none
    cells: list[str]


class Columns:
    """The user's own table. A list from SKOS, OWL or OBO has no headings and no rows."""

    headings: list[str]
    roles: dict[str, list[int]]  # the columns of "term", and of "id", "definition", "parent" and "synonyms" if any
    rows: list[Entry]
    numbers: frozenset[tuple[int, int]]  # the row and column of each cell that a workbook had as a number

    @property
    def column(self) -> int:
        """The column that holds the terms."""
        return self.roles.get("term", [0])[0]

    @property
    def other_columns(self) -> list[int]:
        """The columns that have no role."""
        taken = {place for places in self.roles.values() for place in places}
        return [place for place in range(len(self.headings)) if place not in taken]

    def other_cells(self, concept_id: str) -> dict[str, str]:
        """By heading, what a concept's first row has in the columns without a role."""
        cells = self._first_cells.get(concept_id)
        if cells is None:
            return {}
        return {self.headings[place]: cells[place] for place in self.other_columns if cells[place]}

    @cached_property
    def _first_cells(self) -> dict[str, list[str]]:
        return {row.id: row.cells for row in reversed(self.rows)}


@dataclass
class ListContents(Columns):
    """Terms as they were read, and not yet stored."""

    concepts: dict[str, Concept]  # by id, in the source's order. Every parent is among them, and no links form a cycle
    kind: str = "table"  # or "skos", "owl" or "obo"
    language: str = ""
    source: bytes = b""  # what the exports of a vocabulary need to give it back untouched
    obsolete: int = 0  # how many concepts were left out as such
    notes: list[str] = field(default_factory=list)  # on what was left out or changed
    reading: Reading | None = None  # if it comes from a table or an outline. It has the notes too
    verdicts: list[VerdictRow] = field(default_factory=list)  # if it is one of our own exports
    headings: list[str] = field(default_factory=list)
    roles: dict[str, list[int]] = field(default_factory=dict)
    rows: list[Entry] = field(default_factory=list)
    numbers: frozenset[tuple[int, int]] = frozenset()

    @property
    def links(self) -> int:
        return sum(len(concept.parents) for concept in self.concepts.values())


def check_size(concepts: int, name: str) -> None:
    """Refuse the named file if it has no concept, or too many."""
    if not concepts:
        raise KindofError(f"{name} holds no terms that are in use. Write one on each line.")
    check_most(concepts, name)


def check_most(concepts: int, name: str) -> None:
    if concepts > TAXONOMY_TERMS:
        raise KindofError(f"{name} has over {TAXONOMY_TERMS:,} terms, the most for a term list. Give one branch of it.")
