"""A term list: an analyst's own terms, stored with the other columns of their table."""

import hashlib
import json
from collections.abc import Iterable

from kindof.engine.datasets.columns import checked_term, examples
from kindof.engine.datasets.term_files import TermTable
from kindof.engine.errors import KindofError
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.reading.roles import HYPERNYM_HEADINGS, TERM_HEADINGS, Role, stem
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store


class TermList:
    """A stored term list, with its rows loaded."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.headings: list[str] = artifact.facts["headings"]
        self.column: int = artifact.facts["column"]  # the column that holds the terms

        self.rows: list[tuple[str, list[str]]] = []  # each row's normalised term (empty if it has none) and cells
        self.written: dict[str, str] = {}  # from a normalised term to its spelling in the first row that has it
        entries = tables.read(artifact.folder, "FROM entries")
        for term, cells in zip(entries["term"], entries["cells"], strict=True):
            self.rows.append((term, list(cells)))
            if term:
                self.written.setdefault(term, cells[self.column])

        self.numbers: set[tuple[int, int]] = set()  # the row and column of each cell that a workbook had as a number
        for row, flags in enumerate(entries.get("is_number", ())):
            self.numbers.update((row, column) for column, is_number in enumerate(flags) if is_number)


def import_list(store: Store, table: TermTable) -> Artifact:
    """Store a table as a term list, under an id made from its content."""
    size = check_list(table)

    def make(draft: Draft) -> Facts:
        columns = range(len(table.headings))
        is_number = [[(row, column) in table.numbers for column in columns] for row in range(len(table.rows))]
        with tables.writing(draft.folder) as writer:
            writer.append("entries", {"term": table.terms, "cells": table.rows, "is_number": is_number})
        return {"terms": size, "headings": table.headings, "column": table.column}

    content = json.dumps([table.headings, table.rows])
    settings: dict[str, object] = {"content": hashlib.sha256(content.encode()).hexdigest()}
    if table.column != _implied_column(table):
        settings["column"] = table.column
    return store.ensure(Spec("lists", "import", 1, settings=settings), make)


def check_list(table: TermTable) -> int:
    """Refuse a table that cannot be a term list, or return its number of terms."""
    spellings: dict[str, list[str]] = {}
    for term, cells in zip(table.terms, table.rows, strict=True):
        if term:
            spellings.setdefault(term, []).append(cells[table.column])
    if not 2 <= len(spellings) <= TAXONOMY_TERMS:
        raise KindofError(
            f"A term list needs 2 to {TAXONOMY_TERMS:,} different terms. This one has {len(spellings):,}."
        )

    # "Dog" and "dog" are one term, but "CO" is seldom "Co".
    clashes = [texts for texts in spellings.values() if len({text.isupper() for text in texts}) > 1]
    if clashes:
        where = f"{table.reading['file']}: " if table.reading else ""
        pairs = examples([" / ".join(dict.fromkeys(texts)) for texts in clashes])
        raise KindofError(
            f"{where}{pairs} differ only in case, and would be merged, since kindof ignores case. "
            'Tell them apart, as in "CO (gas)", or write them alike if they are one term.'
        )
    return len(spellings)


def as_table(terms: Iterable[str]) -> TermTable:
    """Bare terms as a table of one column."""
    rows = [[term] for term in terms]
    normalised = [checked_term(term, "The list", number) for number, (term,) in enumerate(rows, 1)]
    return TermTable(headings=["term"], rows=rows, column=0, terms=normalised)


def _implied_column(table: TermTable) -> int | None:
    """The column of terms in a list whose id names none. Stored lists depend on this rule."""
    stems = [stem(heading) for heading in table.headings]
    headed = Role("term", (*TERM_HEADINGS, "candidate")).best_matches(stems)
    parents = Role("parent", HYPERNYM_HEADINGS).best_matches(stems)
    others = [
        column for column in range(len(stems)) if column not in parents and any(row[column] for row in table.rows)
    ]
    return next(iter(headed + others), None)
