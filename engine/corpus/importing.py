"""Import a corpus in one streaming pass: token ids, a vocabulary by falling count, and the original sentences."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import TOKENS_FILE
from kindof.engine.errors import KindofError
from kindof.engine.lexicon.wordnet import NO_LEXICON, parts_of_speech
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.passages import Passage, PassageStream
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text import morphology
from kindof.engine.text.encoder import Encoded, Encoder, chunked
from kindof.engine.text.languages import Spacing, is_english
from kindof.engine.text.tokens import is_word

T = TypeVar("T")
MIN_WORDS = 1000
_BATCH_CHARACTERS = 8_000_000
_BLOCK_TOKENS = 4_000_000


def import_corpus(store: Store, passages: PassageStream, subject: str, report: Report, **origin: object) -> Artifact:
    """`origin` is recorded among the corpus's settings."""

    def make(draft: Draft) -> tuple[Spec, Facts]:
        encoder, spacing, digest = Encoder(passages.tokenised), Spacing(), hashlib.sha256()
        spelled = draft.scratch / "spelled"  # the text as ids of spellings, before case is folded
        counts = np.zeros((2, 0), np.int64)  # of each spelling: anywhere, and first in a sentence
        position = sentences = 0
        with tables.writing(draft.folder) as writer:

            def split(batch: list[Passage]) -> tuple[pa.DictionaryArray, pa.Array]:
                spacing.check(batch)
                texts, sources = zip(*batch, strict=True)
                digest.update("\n".join(itertools.chain(texts, sources)).encode())
                return chunked(texts), pa.array(sources)

            def write(encoded: Encoded, bounds: Ints, source: pa.Array) -> None:
                columns = {"start": bounds[:-1], "stop": bounds[1:], "source": source}
                writer.append("sentences", columns | {"text": encoded.sentence_texts()})

            # Arrow and DuckDB work on the second core while Python has the first.
            with spelled.open("wb") as file, ThreadPoolExecutor(1) as aside:
                writes: list[Future[None]] = []
                for chunks, sources in _one_ahead(aside.submit(split, batch) for batch in _batches(passages)):
                    encoded = encoder.encode(chunks)
                    file.write(encoded.tokens.tobytes())
                    counts = np.pad(counts, ((0, 0), (0, len(encoder.spellings) - counts.shape[1])))
                    counts[0] += np.bincount(encoded.tokens, minlength=counts.shape[1])
                    counts[1] += np.bincount(encoded.tokens[encoded.sentence_starts], minlength=counts.shape[1])
                    bounds = position + np.append(encoded.sentence_starts, len(encoded.tokens))
                    source = sources.take(encoded.sentence_passages)
                    writes.append(aside.submit(write, encoded, bounds, source))
                    position, sentences = int(bounds[-1]), sentences + len(source)
                    report(Progress("Reading the text", passages.done, passages.total))
                _require_enough(position - sentences, passages.repeats)
                vocabulary, word_of_spelling, english = _vocabulary(list(encoder.spellings), counts)
            for written in writes:
                written.result()
            writer.append("vocabulary", vocabulary)
        _write_tokens(spelled, word_of_spelling, position, draft.folder / TOKENS_FILE)
        facts = {
            "tokens": position - sentences,
            "words": int(vocabulary["count"][vocabulary["is_word"]].sum()),
            "distinct_words": int(vocabulary["is_word"].sum()),
            "sentences": sentences,
            "repeats": passages.repeats,
            "english": english,
        }
        _require_enough(facts["words"], passages.repeats)
        settings = {"content": digest.hexdigest(), "subject": subject, **origin}
        return Spec(
            "corpora", "import", 1, settings=settings | ({"tokenised": True} if passages.tokenised else {})
        ), facts

    return store.add(make)


def _require_enough(words: int, repeats: int) -> None:
    if words < MIN_WORDS:
        raise KindofError(
            f"The text has {words:,} words, too few to learn from. "
            f"kindof needs at least {MIN_WORDS:,}, and its lists become useful at about a million."
            + f" Repeated lines left out: {repeats:,}. --keep-repeats counts them."
            * bool(repeats)
        )


def _one_ahead(futures: Iterable[Future[T]]) -> Iterator[T]:
    for future, _ in itertools.pairwise(itertools.chain(futures, [None])):
        assert future
        yield future.result()


def _batches(passages: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch, size = [], 0
    for passage in passages:
        batch.append(passage)
        size += len(passage.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _vocabulary(spellings: list[str], counts: Ints) -> tuple[tables.Columns, Ints, bool]:
    """The vocabulary table, each spelling's row in it, and whether the words are English."""
    folded = pa.array([spelling.lower() for spelling in spellings]).dictionary_encode()
    group = folded.indices.to_numpy()
    totals = np.bincount(group, counts[0]).astype(np.int64)
    order = np.concatenate([[0, 1], 2 + np.argsort(-totals[2:], kind="stable")])  # the markers keep their ids
    word_of_spelling = np.argsort(order)[group].astype(np.int32)
    words = folded.dictionary.take(order).to_pylist()

    # A capital at the start of a sentence says nothing about a word's usual spelling.
    by_use = np.lexsort((-counts[0], counts[1] - counts[0], word_of_spelling))
    usual = by_use[np.searchsorted(word_of_spelling[by_use], np.arange(len(words)))]

    # To WordNet, German "Messer" is a form of "mess" and "Reis" the plural of "real".
    english = is_english(words, totals[order], parts_of_speech())
    lexicon, known = parts_of_speech() if english else NO_LEXICON, set(words)
    lemmas = [morphology.singular(word, known, lexicon) for word in words]
    vocabulary = {
        "id": np.arange(len(words), dtype=np.int32),
        "word": np.array(words, object),
        "spelling": np.array(spellings, object)[usual],
        "count": totals[order],
        "is_word": np.array([is_word(word) for word in words]),
        "lemma": np.array(lemmas, object),
        "word_class": np.array([morphology.word_class(lemma, lexicon) for lemma in lemmas], np.int8),
    }
    return vocabulary, word_of_spelling, english


def _write_tokens(spelled: Path, word_of_spelling: Ints, length: int, target: Path) -> None:
    with spelled.open("rb") as source, target.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<i4", "fortran_order": False, "shape": (length,)})
        while len(block := np.fromfile(source, np.int32, _BLOCK_TOKENS)):
            file.write(word_of_spelling[block].tobytes())
