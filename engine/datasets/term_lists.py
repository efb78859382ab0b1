"""A term list: an analyst's own terms, stored with the other columns of their table."""

import hashlib
import json
from collections.abc import Sequence

from kindof.engine.datasets.term_files import TermTable
from kindof.engine.errors import KindofError
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.text.tokens import normalise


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


def import_list(store: Store, table: TermTable) -> Artifact:
    """Store a table as a term list, under an id made from its content."""
    size = len({term for term in table.terms if term})
    if not 2 <= size <= TAXONOMY_TERMS:
        raise KindofError(f"A term list needs 2 to {TAXONOMY_TERMS:,} different terms. This one has {size:,}.")

    def make(draft: Draft) -> Facts:
        with tables.writing(draft.folder) as writer:
            writer.append("entries", {"term": table.terms, "cells": table.rows})
        return {"terms": size, "headings": table.headings, "column": table.column}

    content = json.dumps([table.headings, table.rows])
    content_hash = hashlib.sha256(content.encode()).hexdigest()
    return store.ensure(Spec("lists", "import", 1, settings={"content": content_hash}), make)


def as_table(terms: Sequence[str]) -> TermTable:
    """Bare terms as a table of one column."""
    rows = [[term] for term in terms]
    return TermTable(headings=["term"], rows=rows, column=0, terms=[normalise(term) for term in terms])
