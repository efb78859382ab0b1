"""Train word2vec with gensim. All epochs form one stream, from within which progress is reported and saved."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import seed_setting, setting

_PIECE = 1000  # tokens handed to gensim as one sentence; it silently drops all after 10,000
_TOKENS_A_REPORT = 100 * _PIECE
_MAX_VOCABULARY = 1_000_000
_ONE_THREAD_BELOW = 300_000  # tokens
_MAX_THREADS = 16

# The automatic number of epochs reads about this many tokens, within the limits below.
_TOKENS_TO_READ = 10_000_000
_MIN_CBOW_EPOCHS = 15
_MIN_SKIP_GRAM_EPOCHS = 5
_MAX_EPOCHS = 100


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
    """The number that was set, or else more for a smaller corpus."""
    if settings.vector_epochs:
        return settings.vector_epochs
    fewest = _MIN_SKIP_GRAM_EPOCHS if settings.skip_gram else _MIN_CBOW_EPOCHS
    return int(np.clip(_TOKENS_TO_READ // corpus.size, fewest, _MAX_EPOCHS))


def train(corpus: Corpus, settings: Word2VecSettings, checkpoint: Checkpoint, report: Report) -> Floats:
    """Unit vectors, with a row for each word id that is frequent enough. Punctuation and numbers have zeros."""
    vocabulary = corpus.vocabulary_size(settings.vector_min_count, _MAX_VOCABULARY)
    is_trained = corpus.is_word & (np.arange(len(corpus.words)) < vocabulary)
    ids = np.flatnonzero(is_trained)
    if len(ids) < 2:
        raise KindofError(f"Hardly any word occurs {settings.vector_min_count} times. Lower vector_min_count.")
    counts = corpus.counts[ids]

    model = _new_model(corpus, settings)
    model.build_vocab_from_freq(dict(zip(ids.tolist(), counts.tolist(), strict=True)))  # its words are our ids
    epoch_count = epochs(corpus, settings)
    stream = _Stream(corpus.tokens, is_trained, epoch_count, model, checkpoint, report)

    # A resumed run takes up the falling learning rate where it was.
    words_left = round(int(counts.sum()) * epoch_count * (1 - stream.resumed_share))
    first_rate = model.alpha - (model.alpha - model.min_alpha) * stream.resumed_share
    model.train(stream, total_words=max(words_left, 1), start_alpha=first_rate, epochs=1)
    if stream.error:
        raise stream.error

    vectors = np.zeros((vocabulary, settings.vector_dim), np.float32)
    vectors[model.wv.index_to_key] = model.wv.get_normed_vectors()
    return vectors


def _new_model(corpus: Corpus, settings: Word2VecSettings) -> Any:
    from gensim.models import Word2Vec

    return Word2Vec(
        sg=int(settings.skip_gram),
        vector_size=settings.vector_dim,
        window=settings.vector_window,
        negative=settings.vector_negatives,
        sample=settings.vector_sample,
        min_count=1,
        seed=settings.seed,
        workers=settings.threads or _automatic_threads(corpus),
    )


def _automatic_threads(corpus: Corpus) -> int:
    if corpus.size < _ONE_THREAD_BELOW:
        return 1
    return min(os.cpu_count() or 1, _MAX_THREADS)


class _Stream:
    """The text that is left to read, in pieces. Making one restores the model's weights from the checkpoint.

    gensim reads a few batches ahead of its training, so a resumed run never learns from those.
    """

    def __init__(
        self, tokens: Ints, is_trained: Bools, epoch_count: int, model: Any, checkpoint: Checkpoint, report: Report
    ) -> None:
        self._tokens = tokens
        self._is_trained = is_trained  # by word id
        self._checkpoint = checkpoint
        self._report = report
        self._weights = {"words": model.wv.vectors, "contexts": model.syn1neg}

        saved = checkpoint.load()
        if saved:
            for name, table in self._weights.items():
                table[:] = saved[name]

        self._resumed_at = int(saved.get("done", 0))  # tokens, counted through all epochs
        self._total = epoch_count * len(tokens)
        self.resumed_share = self._resumed_at / self._total
        self.error: BaseException | None = None  # what ended the stream early, for the caller to raise

    def __iter__(self) -> Iterator[list[int]]:
        done = self._resumed_at
        while done < self._total:
            start = done % len(self._tokens)
            if start % _TOKENS_A_REPORT == 0:
                try:
                    self._save_and_report(done)
                except BaseException as error:
                    # This runs in one of gensim's threads. If that died, gensim would wait for it for ever.
                    self.error = error
                    return
            piece = self._tokens[start : start + _PIECE]
            yield piece[self._is_trained[piece]].tolist()
            done += len(piece)

    def _save_and_report(self, done: int) -> None:
        if self._checkpoint.due:
            # Copies are saved, since training goes on meanwhile.
            state = {name: table.copy() for name, table in self._weights.items()}
            state["done"] = np.array(done)
            self._checkpoint.save(state)
        self._report(Progress("Training word vectors", done, self._total))
