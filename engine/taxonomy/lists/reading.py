"""A term list from a file of any format, or from bare terms."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kindof.engine.datasets.columns import checked_term
from kindof.engine.datasets.term_files import read_grid
from kindof.engine.errors import KindofError
from kindof.engine.reading.roles import LISTS, NO_CHOICES, Choices
from kindof.engine.reading.vocabularies.files import is_vocabulary, read_vocabulary
from kindof.engine.taxonomy.lists.contents import Entry, ListContents, check_size
from kindof.engine.taxonomy.lists.links import sound_concepts
from kindof.engine.taxonomy.lists.records import Record, give_ids, merged
from kindof.engine.taxonomy.lists.tables import table_contents

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")


def read_list(
    path: Path, encoding: str = "utf-8", sheet: str | None = None, choices: Choices = NO_CHOICES, language: str = ""
) -> ListContents:
    """`language` chooses among a source's labels, or says which language a table is in."""
    _check_language(language)
    if not is_vocabulary(path):
        contents = table_contents(read_grid(path, LISTS, encoding, sheet, replace(choices, language=language)))
        contents.language = language
        return contents

    if choices != NO_CHOICES:
        raise KindofError(
            f"{path.name} is not a table, so it has no header or columns to choose. Give it without them."
        )
    vocabulary = read_vocabulary(path, language, encoding)
    check_size(len(vocabulary.concepts), path.name)
    notes = list(vocabulary.notes)
    return ListContents(
        concepts=sound_concepts(vocabulary.concepts, notes),
        kind=vocabulary.kind,
        language=vocabulary.language,
        source=vocabulary.source,
        obsolete=vocabulary.obsolete,
        notes=notes,
        verdicts=[(action, key, other) for action, key, other in vocabulary.verdicts],
    )


def list_of(terms: Iterable[str], language: str = "") -> ListContents:
    """Bare terms as a table of one column. An empty one is a row without a term."""
    _check_language(language)
    records = [Record(term, checked_term(term, "The list", number)) for number, term in enumerate(terms, 1)]
    with_terms = [record for record in records if record.term]
    give_ids(with_terms)
    concepts = {concept.id: concept for concept in merged(with_terms)}
    check_size(len(concepts), "The list")
    rows = [Entry(record.id, [record.label]) for record in records]
    return ListContents(concepts, language=language, headings=["term"], roles={"term": [0]}, rows=rows)


def _check_language(language: str) -> None:
    if language and not _LANGUAGE_TAG.fullmatch(language):
        raise KindofError(f'"{language[:80]}" is not a language tag. Write one such as en, de or pt-BR.')
