"""word2vec vectors of a corpus, trained by gensim and shared by the methods that need them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed, setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.corpus import Corpus

_PIECE = 1000  # tokens handed over at once; gensim silently drops all after 10,000
_ONE_THREAD_BELOW = 300_000  # tokens


@dataclass(frozen=True)
class VectorSettings:
    vector_dim: int = setting(100, "word2vec: dimensions", low=2)
    vector_epochs: int | None = setting(None, "word2vec: passes; 15, or more on a small corpus", kind=int, low=1)
    vector_window: int = setting(8, "word2vec: context words on each side", low=1)
    vector_negatives: int = setting(25, "word2vec: negative samples", low=1)
    vector_sample: float = setting(1e-4, "word2vec: threshold for thinning frequent words")
    vector_min_count: int = setting(3, "word2vec: rarer words get no vector", low=1)
    threads: int | None = setting(None, "word2vec: threads; only 1 repeats exactly", kind=int, low=1)
    seed: int = setting(0, "random seed")


def ensure_vectors(store: Store, corpus: Corpus, settings: VectorSettings, report: Report) -> Artifact:
    def make(draft: Draft) -> Facts:
        vectors = _train(corpus, settings, report)
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", {"word": corpus.words[: len(vectors)], "vector": vectors})
        return {"words": len(vectors)}

    return store.ensure(Spec("models", "word2vec", 1, {"corpus": corpus.id}, narrowed(settings, VectorSettings)), make)


def load_vectors(model: Artifact) -> Floats:
    """Unit length, one row a word id. Punctuation and numbers have zeros."""
    return tables.read(model.folder, "SELECT vector FROM vectors")["vector"]


def _train(corpus: Corpus, settings: VectorSettings, report: Report) -> Floats:
    from gensim.models import Word2Vec

    known = corpus.vocabulary_size(settings.vector_min_count, 1_000_000)
    used = corpus.is_word & (np.arange(len(corpus.words)) < known)
    ids = np.flatnonzero(used)
    if len(ids) < 2:
        raise KindofError(f"Hardly any word occurs {settings.vector_min_count} times. Lower vector_min_count.")
    epochs = settings.vector_epochs or int(np.clip(10_000_000 // corpus.size, 15, 100))
    model = Word2Vec(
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
