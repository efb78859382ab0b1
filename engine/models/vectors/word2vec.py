"""Train word2vec with gensim. All epochs form one stream, from within which progress is reported and saved."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from kindof.engine.arrays import Bools, Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import seed_setting, setting

_PIECE = 1000  # tokens handed over at once; gensim silently drops all after 10,000
_REPORTED = 100 * _PIECE
_ONE_THREAD_BELOW = 300_000  # tokens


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
    seed: int = seed_setting()


def epochs(corpus: Corpus, settings: Word2VecSettings) -> int:
    return settings.vector_epochs or int(np.clip(10_000_000 // corpus.size, 5 if settings.skip_gram else 15, 100))


def train(corpus: Corpus, settings: Word2VecSettings, checkpoint: Checkpoint, report: Report) -> Floats:
    """Unit vectors, one row a word id."""
    from gensim.models import Word2Vec

    known = corpus.vocabulary_size(settings.vector_min_count, 1_000_000)
    used = corpus.is_word & (np.arange(len(corpus.words)) < known)
    ids = np.flatnonzero(used)
    if len(ids) < 2:
        raise KindofError(f"Hardly any word occurs {settings.vector_min_count} times. Lower vector_min_count.")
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
    stream = _Stream(corpus, used, epochs(corpus, settings), model, checkpoint, report)
    model.train(
        stream,
        total_words=max(round(int(corpus.counts[ids].sum()) * stream.epochs * (1 - stream.share_done)), 1),
        start_alpha=model.alpha - (model.alpha - model.min_alpha) * stream.share_done,
        epochs=1,
    )
    if stream.error:
        raise stream.error
    vectors = np.zeros((known, settings.vector_dim), np.float32)
    vectors[model.wv.index_to_key] = model.wv.get_normed_vectors()
    return vectors


class _Stream:
    """What is left to read. gensim reads a few batches ahead, which a resumed run therefore never learns from."""

    def __init__(self, corpus: Corpus, used: Bools, epochs: int, model: Any, checkpoint: Checkpoint, report: Report):
        self._tokens, self._used, self._checkpoint, self._report = corpus.tokens, used, checkpoint, report
        self._tables = {"words": model.wv.vectors, "contexts": model.syn1neg}
        if saved := checkpoint.load():
            for name, table in self._tables.items():
                table[:] = saved[name]
        self._first, self._total = int(saved.get("done", 0)), epochs * len(self._tokens)
        self.epochs, self.share_done = epochs, self._first / self._total
        self.error: BaseException | None = None

    def __iter__(self) -> Iterator[list[int]]:
        done = self._first
        while done < self._total:
            start = done % len(self._tokens)
            try:
                if start % _REPORTED == 0:
                    self._reach(done)
            except BaseException as error:  # this runs in gensim's thread, whose death it would wait out for ever
                self.error = error
                return
            piece = self._tokens[start : start + _PIECE]
            yield piece[self._used[piece]].tolist()
            done += len(piece)

    def _reach(self, done: int) -> None:
        if self._checkpoint.due:  # copies, since training goes on meanwhile
            self._checkpoint.save(
                {name: table.copy() for name, table in self._tables.items()} | {"done": np.array(done)}
            )
        self._report(Progress("Training word vectors", done, self._total))
