"""A corpus with more documents, as a new corpus. The old text comes from the stored sentences, not from its files.

Those sentences are put together as passages and imported again, ahead of the new ones. The vocabulary keeps neither
rare spellings nor their counts, so only this gives the corpus that importing everything at once would.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from kindof.engine.corpus import marks
from kindof.engine.corpus.importing import import_corpus, left_out
from kindof.engine.errors import KindofError
from kindof.engine.progress import Report
from kindof.engine.reading.passages import LeftOut, Passage, PassageStream
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store
from kindof.engine.text.encoder import Encoder, chunked

_BATCH_SENTENCES = 100_000
_BATCH_PASSAGES = 200  # few, so that progress keeps up with slow documents
_BYTES_PER_SENTENCE = 150  # about; it weighs the stored text against the new files in the progress bar


@dataclass(frozen=True)
class Extension:
    corpus: Artifact  # the new version, or the old one if nothing was new
    new_passages: int
    known_passages: int  # skipped, since the corpus had them
    known_sources: list[str]  # that the corpus had, and that have gained text: changed files, or namesakes
    left_out: list[LeftOut]  # of the new files


class _NothingNewError(KindofError):
    """Ends an import that would only copy the old version."""


def extend_corpus(
    store: Store, old: Artifact, name: str, new: PassageStream, keep_repeats: bool, report: Report
) -> Extension:
    """Store the next version of the corpus called `name`, unless it has all the new passages."""
    old.check()
    both = _OldThenNew(old, new, keep_repeats)
    subject = old.spec.settings["subject"]
    earlier_ids = [*old.spec.settings.get("earlier_versions", ()), old.id]
    origin = {"version_of": name, "earlier_versions": earlier_ids}
    facts = {"knows_passages": both.knows_passages, "keeps_repeats": keep_repeats}
    try:
        corpus = import_corpus(store, both, subject, report, origin, facts)
    except _NothingNewError:
        corpus = old
    return Extension(corpus, both.new_passages, both.known_passages, list(both.known_sources), list(new.left_out))


class _OldThenNew:
    """A `PassageStream` of a stored corpus, and then of the new passages that it lacks."""

    def __init__(self, old: Artifact, new: PassageStream, keep_repeats: bool) -> None:
        self._old = old
        self._new = new
        self._keep_repeats = keep_repeats
        self._old_size: int = _BYTES_PER_SENTENCE * old.facts["sentences"]
        self._old_keys: set[int] = set()
        self._old_sources: set[int] = set()  # hashes, since each row of a table may have its own
        self._encoder = Encoder(new.tokenised)

        self.tokenised = new.tokenised
        self.knows_passages: bool = old.facts.get("knows_passages", False)
        self.left_out: list[LeftOut] = []
        self.done = 0
        self.total = self._old_size + new.total
        self.repeats = 0
        self.new_passages = 0
        self.known_passages = 0
        self.known_sources: dict[str, None] = {}

    def __iter__(self) -> Iterator[Passage]:
        for passage in self._stored_passages():
            self._old_keys.add(self._key(passage.text, passage.source))
            self._old_sources.add(hash(passage.source))
            yield passage

        unread = {file.name: file for file in left_out(self._old)}
        for passage, is_known in self._new_passages():
            if unread:
                _strike_off(unread, passage.source)
            if is_known:
                self.known_passages += 1
                continue
            self.new_passages += 1
            if hash(passage.source) in self._old_sources:
                self.known_sources[passage.source] = None
            yield passage
        if not self.new_passages:
            raise _NothingNewError

        unread.update({file.name: file for file in self._new.left_out})
        self.left_out = list(unread.values())
        self.repeats = self._old.facts["repeats"] + self._new.repeats
        if not self._keep_repeats:
            self.repeats += self.known_passages

    def _key(self, text: str, source: str) -> int:
        """Where repeats count, only the same text from the same source is one that the corpus has."""
        return hash((text, source)) if self._keep_repeats else hash(text)

    def _stored_passages(self) -> Iterator[Passage]:
        stored_marks = marks.StoredMarks(self._old)
        first = 0
        sentences: list[str] = []
        passage_source = ""
        for text, source, starts_passage in self._stored_sentences():
            if starts_passage and sentences:
                yield stored_marks.passage(sentences, passage_source, first)
                first += len(sentences)
                sentences = []
            sentences.append(text)
            passage_source = source
        yield stored_marks.passage(sentences, passage_source, first)

    def _stored_sentences(self) -> Iterator[tuple[str, str, bool]]:
        """In an older corpus, which does not say where its passages start, each sentence is one."""
        starts = "starts_passage" if "knows_passages" in self._old.facts else "true"
        sql = f"SELECT text, source, {starts} AS starts FROM sentences WHERE rowid >= ? AND rowid < ? ORDER BY rowid"
        for first in range(0, self._old.facts["sentences"], _BATCH_SENTENCES):
            columns = tables.read(self._old.folder, sql, first, first + _BATCH_SENTENCES)
            yield from zip(*(column.tolist() for column in columns.values()), strict=True)
            self.done += _BYTES_PER_SENTENCE * len(columns["text"])

    def _new_passages(self) -> Iterator[tuple[Passage, bool]]:
        """Each new passage, and whether the corpus has it."""
        passages = iter(self._new)
        while batch := list(islice(passages, _BATCH_PASSAGES)):
            self.done = self._old_size + self._new.done
            texts = [" ".join(passage.text.split()) for passage in batch]  # as sentences are stored
            keys = map(self._key, texts, (passage.source for passage in batch))
            is_known = np.array([key in self._old_keys for key in keys])
            if not self.knows_passages:
                is_known |= self._has_every_sentence(batch)
            yield from zip(batch, is_known.tolist(), strict=True)

    def _has_every_sentence(self, batch: list[Passage]) -> list[bool]:
        encoded = self._encoder.encode(chunked([passage.text for passage in batch]))
        has_all = [True] * len(batch)
        for text, place in zip(encoded.sentence_texts().to_pylist(), encoded.sentence_passages.tolist(), strict=True):
            if self._key(text, batch[place].source) not in self._old_keys:
                has_all[place] = False
        return has_all


def _strike_off(unread: dict[str, LeftOut], source: str) -> None:
    """Forget that a file was left out, now that text has come from it. Its name and its place may both hold commas."""
    while source:
        unread.pop(source, None)
        source = source.rpartition(", ")[0]
