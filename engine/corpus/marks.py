"""What the documents' markup said of a corpus's sentences: glossary entries and emphasised phrases.

They are stored as `entries(term, first_sentence, last_sentence)` and `emphasis(phrase, sentence)`, where a sentence is
a rowid of `sentences`. The facts `entries` and `emphasised` count the rows. An older corpus has none of them.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from kindof.engine.reading.passages import Passage
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.store.tables import TableWriter
from kindof.engine.text.encoder import Encoded

Marked = dict[int, Passage]  # by its place in a batch

_TABLES = """
    CREATE TABLE entries (term VARCHAR, first_sentence BIGINT, last_sentence BIGINT);
    CREATE TABLE emphasis (phrase VARCHAR, sentence BIGINT)
"""


class StoredMarks:
    """A stored corpus's marks, for importing its sentences again."""

    def __init__(self, corpus: Artifact) -> None:
        self._terms: dict[int, str] = {}  # by the entry's first sentence
        self._phrases: dict[int, list[str]] = {}  # by sentence
        if corpus.facts.get("entries"):
            entries = tables.read(corpus.folder, "FROM entries")
            self._terms = dict(zip(entries["first_sentence"].tolist(), entries["term"], strict=True))
        if corpus.facts.get("emphasised"):
            emphasis = tables.read(corpus.folder, "FROM emphasis ORDER BY rowid")
            for sentence, phrase in zip(emphasis["sentence"].tolist(), emphasis["phrase"], strict=True):
                self._phrases.setdefault(sentence, []).append(phrase)

    def passage(self, sentences: Sequence[str], source: str, first: int) -> Passage:
        """The passage made of some sentences in a row, of which the first has the number `first`."""
        emphasised: list[str] = []
        if self._phrases:
            for sentence in range(first, first + len(sentences)):
                emphasised += self._phrases.get(sentence, ())
        return Passage(" ".join(sentences), source, self._terms.get(first, ""), tuple(emphasised))


def marked_passages(batch: Sequence[Passage]) -> Marked:
    return {place: passage for place, passage in enumerate(batch) if passage.defines or passage.emphasised}


def create_tables(writer: TableWriter) -> None:
    writer.execute(_TABLES)


def write(writer: TableWriter, marked: Marked, encoded: Encoded, texts: pa.Array, sentences_before: int) -> None:
    """Store a batch's marks. `texts` are its sentences."""
    places = list(marked)
    starts = np.searchsorted(encoded.sentence_passages, places).tolist()
    stops = np.searchsorted(encoded.sentence_passages, places, "right").tolist()

    entries = []
    emphasis = []
    for passage, start, stop in zip(marked.values(), starts, stops, strict=True):
        if start == stop:  # it has no text
            continue
        first = sentences_before + start
        if passage.defines:
            entries.append((passage.defines, first, sentences_before + stop - 1))
        sentences = texts[start:stop].to_pylist()
        emphasis += [(phrase, first + _first_with(phrase, sentences)) for phrase in passage.emphasised]

    _append(writer, "entries", ("term", "first_sentence", "last_sentence"), entries)
    _append(writer, "emphasis", ("phrase", "sentence"), emphasis)


def counts(writer: TableWriter) -> Facts:
    counted = writer.read("SELECT (SELECT count(*) FROM entries) entries, (SELECT count(*) FROM emphasis) emphasised")
    return {name: int(column[0]) for name, column in counted.items()}


def _first_with(phrase: str, sentences: list[str]) -> int:
    """A phrase that runs over a sentence's end is put with the passage's first sentence."""
    return next((place for place, sentence in enumerate(sentences) if phrase in sentence), 0)


def _append(writer: TableWriter, table: str, names: Sequence[str], rows: Sequence[tuple[object, ...]]) -> None:
    if rows:
        writer.append(table, dict(zip(names, zip(*rows, strict=True), strict=True)))
