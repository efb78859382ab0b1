"""A term list from a file of any format, or from bare terms."""

from collections.abc import Iterable
from pathlib import Path

from kindof.engine.datasets.columns import checked_term
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.reading.roles import NO_CHOICES, Choices
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.lists.contents import Entry, ListContents


def read_list(
    path: Path, encoding: str = "utf-8", sheet: str | None = None, choices: Choices = NO_CHOICES, language: str = ""
) -> ListContents:
    table = read_term_table(path, encoding, sheet, choices)
    contents = list_of(cells[table.column] for cells in table.rows)
    contents.reading = table.reading
    return contents


def list_of(terms: Iterable[str]) -> ListContents:
    """Bare terms as a table of one column."""
    rows = [Entry(checked_term(term, "The list", number), [term]) for number, term in enumerate(terms, 1)]
    concepts: dict[str, Concept] = {}
    for key, (term,) in rows:
        if key:
            concepts.setdefault(key, Concept(key, term))
    return ListContents(concepts, headings=["term"], roles={"term": [0]}, rows=rows)
