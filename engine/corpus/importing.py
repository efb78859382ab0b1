"""Imports a corpus in one streaming pass: token ids, a vocabulary by falling count, and the original sentences.

Word ids depend on the final counts. So the text first goes to a scratch file as ids of spellings, and is renumbered
once the vocabulary is known. A helper thread splits the next batch and writes the last one's sentences, which lets
Arrow and DuckDB work on a second core while Python has the first. It finishes the tables while Python makes the
vocabulary.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from kindof.engine import advice
from kindof.engine.arrays import Ints
from kindof.engine.corpus import marks
from kindof.engine.corpus.corpus import TOKENS_FILE
from kindof.engine.corpus.definitions import write_definitions
from kindof.engine.corpus.vocabulary import SpellingCounts, Vocabulary, build_vocabulary
from kindof.engine.errors import KindofError
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import LeftOut, Passage, PassageStream
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.text.encoder import Encoded, Encoder, chunked
from kindof.engine.text.languages import SpacingCheck
from kindof.engine.text.morphology import WordClass

MIN_WORDS = 1000
_CANDIDATE_COUNT = 3  # by default, no method knows a rarer word
_FEWEST_CANDIDATES = 2  # since a term is no candidate for itself
_BATCH_CHARACTERS = 8_000_000
_REPORTED_CHARACTERS = 50_000  # between reports of progress: a batch of documents can take minutes
_BLOCK_TOKENS = 4_000_000  # renumbered at a time


def import_corpus(
    store: Store,
    passages: PassageStream,
    subject: str,
    report: Report,
    origin: Mapping[str, object] = {},
    known_facts: Mapping[str, object] = {},
) -> Artifact:
    """Store the passages as a corpus, whose id comes from their content.

    `origin` is recorded among its settings, and `known_facts`, which leave its id alone, among its facts.
    """

    def make(draft: Draft) -> tuple[Spec, Facts]:
        importer = _Importer(passages, draft, report)
        facts = {**importer.run(), **known_facts}
        settings: dict[str, Any] = {"content": importer.content_hash.hexdigest(), "subject": subject, **origin}
        if passages.tokenised:  # a setting of False would change the id of every other corpus
            settings["tokenised"] = True
        # Version 1 had every word in lower case. A text whose word ids are still the same keeps its id.
        version = 2 if importer.keeps_capitals else 1
        return Spec("corpora", "import", version, settings=settings), facts

    return store.add(make)


def left_out(corpus: Artifact) -> list[LeftOut]:
    """The files that could not be read when it was imported."""
    if not corpus.facts.get("left_out"):
        return []
    columns = tables.read(corpus.folder, "FROM left_out ORDER BY rowid")
    return list(map(LeftOut, columns["name"], columns["reason"]))


def check_text(passages: Sequence[Passage], tokenised: bool, repeats: int) -> None:
    """Refuse these passages if an import would, but store nothing. `repeats` is how many were left out."""
    SpacingCheck().check(passages)
    encoder = Encoder(tokenised)
    counts = SpellingCounts()
    encoded = encoder.encode(chunked([passage.text for passage in passages]))
    counts.add(encoded, len(encoder.spellings))
    _require_words(build_vocabulary(list(encoder.spellings), counts), repeats)


class _SplitBatch(NamedTuple):
    chunks: pa.DictionaryArray
    sources: pa.Array  # one for each passage
    marked: marks.Marked


class _Importer:
    """One pass over the passages, which fills a draft."""

    def __init__(self, passages: PassageStream, draft: Draft, report: Report) -> None:
        self._passages = passages
        self._report = report
        self._folder = draft.folder
        self._spelling_ids_path = draft.scratch / "spelled"

        self.content_hash = hashlib.sha256()
        self.keeps_capitals = False  # of an acronym that spells another word
        self._spacing = SpacingCheck()
        self._encoder = Encoder(passages.tokenised)
        self._counts = SpellingCounts()
        self._length = 0  # tokens so far, with the marker after each sentence
        self._sentences = 0

    def run(self) -> Facts:
        """Write the corpus's files, and return its facts."""
        with tables.writing(self._folder) as writer:
            marks.create_tables(writer)
            with ThreadPoolExecutor(1) as helper:
                sentence_writes = self._read_text(writer, helper)
                finishing = helper.submit(_finish_sentences, writer)
                self._report(Progress("Counting the words"))
                _require_enough(self._length - self._sentences, self._passages.repeats, self._passages.left_out)
                vocabulary = build_vocabulary(list(self._encoder.spellings), self._counts)
                _require_words(vocabulary, self._passages.repeats, self._passages.left_out)
                self._write_tokens(vocabulary)
            for write in sentence_writes:
                write.result()  # raises the helper's error, if it had one
            writer.append("vocabulary", vocabulary.columns)
            self._write_left_out(writer)
            facts = {**self._facts(vocabulary), **finishing.result()}
        self.keeps_capitals = any(word != word.lower() for word in vocabulary.columns["word"])
        return facts

    def _facts(self, vocabulary: Vocabulary) -> Facts:
        return {
            "tokens": self._length - self._sentences,
            "words": vocabulary.word_count,
            "distinct_words": int(vocabulary.columns["is_word"].sum()),
            "sentences": self._sentences,
            "repeats": self._passages.repeats,
            "english": vocabulary.english,
            "knows_passages": True,  # `sentences` says where each starts, so that an extension can tell repeats
            "left_out": len(self._passages.left_out),
        }

    def _read_text(self, writer: tables.TableWriter, helper: Executor) -> list[Future[None]]:
        """Encode and count every batch. Returns the writes of the sentences, which the helper may still be doing."""
        sentence_writes = []
        with self._spelling_ids_path.open("wb") as spelling_ids:
            for batch in self._split_batches(helper):
                encoded = self._encoder.encode(batch.chunks)
                spelling_ids.write(encoded.tokens.tobytes())
                self._counts.add(encoded, len(self._encoder.spellings))

                bounds = self._length + np.append(encoded.sentence_starts, len(encoded.tokens))
                write = helper.submit(_write_sentences, writer, batch, encoded, bounds, self._sentences)
                sentence_writes.append(write)

                self._length += len(encoded.tokens)
                self._sentences += len(encoded.sentence_starts)
        return sentence_writes

    def _split_batches(self, helper: Executor) -> Iterator[_SplitBatch]:
        """The batches in order. The helper is given each one before the caller gets the one before it."""
        previous: Future[_SplitBatch] | None = None
        for batch in _batches(self._passages, self._report):
            current = helper.submit(self._split, batch)
            if previous:
                yield previous.result()
            previous = current
        if previous:
            yield previous.result()

    def _split(self, batch: list[Passage]) -> _SplitBatch:
        """Check, hash and split a batch. There is only one helper thread, so batches are hashed in order."""
        self._spacing.check(batch)
        texts = [passage.text for passage in batch]
        sources = [passage.source for passage in batch]
        self.content_hash.update("\n".join(texts + sources).encode())
        marked = marks.marked_passages(batch)
        for place, passage in marked.items():
            self.content_hash.update(json.dumps([place, passage.defines, passage.emphasised]).encode())
        return _SplitBatch(chunked(texts), pa.array(sources), marked)

    def _write_left_out(self, writer: tables.TableWriter) -> None:
        """The files' names count as content, or a stored corpus with the same text would bring its own list."""
        names = [file.name for file in self._passages.left_out]
        reasons = [file.reason for file in self._passages.left_out]
        self.content_hash.update("\n".join(names).encode())
        writer.append("left_out", {"name": names, "reason": reasons})

    def _write_tokens(self, vocabulary: Vocabulary) -> None:
        """Renumber the scratch file's spellings as words, a block at a time, into the corpus's .npy file."""
        header = {"descr": "<i4", "fortran_order": False, "shape": (self._length,)}
        with self._spelling_ids_path.open("rb") as spelling_ids, (self._folder / TOKENS_FILE).open("wb") as word_ids:
            np.lib.format.write_array_header_1_0(word_ids, header)
            for _ in range(0, self._length, _BLOCK_TOKENS):
                block = np.fromfile(spelling_ids, np.int32, _BLOCK_TOKENS)
                word_ids.write(vocabulary.word_of_spelling[block].tobytes())


def _batches(passages: PassageStream, report: Report) -> Iterator[list[Passage]]:
    """The content hash covers one batch after another, so another batch size would change the ids of corpora."""
    batch = []
    characters = 0
    next_report = 0
    for passage in passages:
        batch.append(passage)
        characters += len(passage.text)
        if characters >= next_report:
            report(Progress("Reading the text", passages.done, passages.total))
            next_report = characters + _REPORTED_CHARACTERS
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch = []
            characters = 0
            next_report = 0
    if batch:
        yield batch


def _write_sentences(
    writer: tables.TableWriter, batch: _SplitBatch, encoded: Encoded, bounds: Ints, sentences_before: int
) -> None:
    """Sentence i has the corpus's tokens from `bounds[i]` up to `bounds[i + 1]`, its END marker among them."""
    sources = batch.sources.take(encoded.sentence_passages)
    texts = encoded.sentence_texts()
    starts_passage = np.diff(encoded.sentence_passages, prepend=-1) > 0
    columns = {"start": bounds[:-1], "stop": bounds[1:], "source": sources, "text": texts}
    writer.append("sentences", {**columns, "starts_passage": starts_passage})
    marks.write(writer, batch.marked, encoded, texts, sentences_before)


def _finish_sentences(writer: tables.TableWriter) -> Facts:
    """Once all are written, collect those that may define something, and compress the tables."""
    facts = marks.counts(writer)
    facts["definitions"] = write_definitions(writer, facts)
    writer.execute("CHECKPOINT")
    return facts


def _require_words(vocabulary: Vocabulary, repeats: int, unread: Sequence[LeftOut] = ()) -> None:
    """Refuse a text on which no method could offer a candidate."""
    columns = vocabulary.columns
    if not vocabulary.word_count:
        raise KindofError("The text has no words, only numbers or signs. Give files or a column with sentences.")
    _require_enough(vocabulary.word_count, repeats, unread)

    may_be_noun = columns["is_word"] & (columns["word_class"] >= WordClass.UNKNOWN)
    recurring = columns["word"][may_be_noun & (columns["count"] >= _CANDIDATE_COUNT)]
    if len(set(recurring) - stop_words()) < _FEWEST_CANDIDATES:
        raise KindofError(
            f"Hardly any noun occurs {_CANDIDATE_COUNT} times in the text, as in a list of ids or terms, so there "
            "would be no candidates. Give files or a column with sentences."
        )


def _require_enough(words: int, repeats: int, unread: Sequence[LeftOut]) -> None:
    if words >= MIN_WORDS:
        return
    message = (
        f"The text has {words:,} words, too few to learn from. "
        f"kindof needs at least {MIN_WORDS:,}, and its lists become useful at about a million."
    )
    if repeats:
        message += f" Repeated lines left out: {repeats:,}. {advice.KEEP_REPEATS()}"
    if unread:
        message += f" Files left out: {len(unread):,}, such as {unread[0].name}: {unread[0].reason}"
    raise KindofError(message)
