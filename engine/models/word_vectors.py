"""Vectors of a corpus's words, trained by word2vec or taken from a file, and shared by the methods that need them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.candidates import frequent_words
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed, setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.corpus import Corpus
from kindof.engine.text.stand_ins import require_words, stand_in, stand_in_or_none
from kindof.engine.text.tokens import tokenise

_PIECE = 1000  # tokens handed over at once; gensim silently drops all after 10,000
_ONE_THREAD_BELOW = 300_000  # tokens
_SECONDS_A_TOKEN = 243 / (16.3e6 * 15)  # in one pass of CBOW, on 2 cores, at the default settings


@dataclass(frozen=True)
class Word2VecSettings:
    skip_gram: ClassVar[bool] = False

    vector_dim: int = setting(100, "word2vec: dimensions", low=2)
    vector_epochs: int | None = setting(None, "word2vec: passes; 15, or more on a small corpus", kind=int, low=1)
    vector_window: int = setting(8, "word2vec: context words on each side", low=1)
    vector_negatives: int = setting(25, "word2vec: negative samples", low=1)
    vector_sample: float = setting(1e-4, "word2vec: threshold for thinning frequent words")
    vector_min_count: int = setting(3, "word2vec: rarer words get no vector", low=1)
    threads: int | None = setting(None, "word2vec: threads; only 1 repeats exactly", kind=int, low=1)
    seed: int = setting(0, "random seed")


@dataclass(frozen=True)
class VectorSettings(Word2VecSettings):
    vectors: str = setting("", "the name of a vector file to use in place of word2vec")  # recipes turn it into an id


@dataclass(frozen=True)
class SkipGramSettings(VectorSettings):
    """Skip-gram draws negatives for each word of a window, not once for all, so it takes fewer of both."""

    skip_gram: ClassVar[bool] = True

    vector_epochs: int | None = setting(None, "skip-gram: passes; 5, or more on a small corpus", kind=int, low=1)
    vector_window: int = setting(5, "skip-gram: context words on each side", low=1)
    vector_negatives: int = setting(5, "skip-gram: negative samples", low=1)


def ensure_vectors(store: Store, corpus: Corpus, settings: VectorSettings, report: Report) -> Artifact:
    def make(draft: Draft) -> Facts:
        if settings.vectors:
            report(Progress("Looking up the corpus's words"))
            vectors = _look_up(corpus, store.get("models", settings.vectors))
        else:
            vectors = _train(corpus, settings, report)
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", {"word": corpus.words[: len(vectors)], "vector": vectors})
        return {"words": len(vectors)}

    if settings.vectors:
        return store.ensure(Spec("models", "looked up", 1, {"corpus": corpus.id, "vectors": settings.vectors}), make)
    maker = "skip-gram" if settings.skip_gram else "word2vec"
    spec = Spec("models", maker, 1, {"corpus": corpus.id}, narrowed(settings, Word2VecSettings))
    return store.ensure(spec, make)


def vector_seconds(corpus: Corpus, settings: VectorSettings) -> dict[str, float]:
    if settings.vectors:
        return {"looking up vectors": 5}
    effort = settings.vector_dim / 100 * settings.vector_negatives / 25
    effort *= settings.vector_window if settings.skip_gram else 1
    name = "skip-gram vectors" if settings.skip_gram else "word vectors"
    return {name: 3 + _SECONDS_A_TOKEN * corpus.size * _epochs(corpus, settings) * effort}


def vector_sources(settings: VectorSettings) -> tuple[Literal["corpus", "pretrained model"], ...]:
    return ("corpus", "pretrained model") if settings.vectors else ("corpus",)


def load_vectors(model: Artifact) -> Floats:
    """Unit length, one row a word id. Punctuation, numbers and words that a vector file lacks have zeros."""
    return tables.read(model.folder, "SELECT vector FROM vectors")["vector"]


def words_with_vectors(corpus: Corpus, vectors: Floats) -> Ints:
    """Their ids, the most frequent first."""
    ids = frequent_words(corpus, len(vectors), len(vectors))
    return np.intersect1d(ids, np.flatnonzero(vectors.any(axis=1)))


def vector_row(term: str, corpus: Corpus, vectors: Floats) -> int:
    """The id of the word that stands for the term."""
    word = stand_in(term, corpus, len(vectors))
    if not vectors[word].any():
        raise UnanswerableError(f"The vector file lacks “{corpus.words[word]}”.")
    return word


def vector_rows(term: str, corpus: Corpus, vectors: Floats) -> list[int]:
    """The ids that stand for each of the term's words, as far as they have vectors."""
    found = (stand_in_or_none(word, corpus, len(vectors)) for word in require_words(tokenise(term)))
    return [word for word in found if word is not None and vectors[word].any()] or [vector_row(term, corpus, vectors)]


def _look_up(corpus: Corpus, file: Artifact) -> Floats:
    wanted = corpus.words[corpus.is_word].tolist()
    words, found = tables.read(file.folder, "FROM vectors WHERE word IN (SELECT unnest(?))", wanted).values()
    if len(words) < 2:
        raise KindofError("The vector file has hardly any of the corpus's words. Choose one in the corpus's language.")
    vectors = np.zeros((len(corpus.words), found.shape[1]), np.float32)
    vectors[[corpus.ids[word] for word in words]] = found / np.linalg.norm(found, axis=1, keepdims=True)
    return vectors


def _epochs(corpus: Corpus, settings: Word2VecSettings) -> int:
    return settings.vector_epochs or int(np.clip(10_000_000 // corpus.size, 5 if settings.skip_gram else 15, 100))


def _train(corpus: Corpus, settings: Word2VecSettings, report: Report) -> Floats:
    from gensim.models import Word2Vec

    known = corpus.vocabulary_size(settings.vector_min_count, 1_000_000)
    used = corpus.is_word & (np.arange(len(corpus.words)) < known)
    ids = np.flatnonzero(used)
    if len(ids) < 2:
        raise KindofError(f"Hardly any word occurs {settings.vector_min_count} times. Lower vector_min_count.")
    epochs = _epochs(corpus, settings)
    model = Word2Vec(
        sg=int(settings.skip_gram),
        vector_size=settings.vector_dim,
        window=settings.vector_window,
        negative=settings.vector_negatives,
        sample=settings.vector_sample,
        min_count=1,
        seed=settings.seed,
        workers=settings.threads or (1 if corpus.size < _ONE_THREAD_BELOW else min(os.cpu_count() or 1, 16)),
    )
    model.build_vocab_from_freq(dict(zip(ids.tolist(), corpus.counts[ids].tolist(), strict=True)))

    def pieces() -> Iterator[list[Any]]:
        # All epochs form one stream, so that progress is reported from within gensim's single call.
        length = len(corpus.tokens)
        for epoch in range(epochs):
            for start in range(0, length, _PIECE):
                if start % (100 * _PIECE) == 0:
                    report(Progress("Training word vectors", epoch * length + start, epochs * length))
                piece = corpus.tokens[start : start + _PIECE]
                yield piece[used[piece]].tolist()

    class Stream:  # gensim refuses a bare generator
        __iter__ = staticmethod(pieces)

    model.train(Stream(), total_words=int(corpus.counts[ids].sum()) * epochs, epochs=1)
    vectors = np.zeros((known, settings.vector_dim), np.float32)
    vectors[model.wv.index_to_key] = model.wv.get_normed_vectors()
    return vectors
