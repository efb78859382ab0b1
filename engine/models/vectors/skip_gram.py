"""Train skip-gram with gensim. All epochs form one stream, from within which progress is reported and saved."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from gensim.models import Word2Vec

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.progress import Progress, Report

if TYPE_CHECKING:
    from kindof.engine.models.vectors.word2vec import Word2VecSettings

_PIECE = 1000  # tokens handed to gensim as one sentence; it silently drops all after 10,000
_TOKENS_A_REPORT = 100 * _PIECE
_ONE_THREAD_BELOW = 300_000  # tokens
_MAX_THREADS = 16


def train(
    tokens: Ints, counts: Ints, epochs: int, settings: "Word2VecSettings", checkpoint: Checkpoint, report: Report
) -> Floats:
    """A vector for each word whose count is not 0, in the order of their ids."""
    model = Word2Vec(
        sg=1,
        vector_size=settings.vector_dim,
        window=settings.vector_window,
        negative=settings.vector_negatives,
        sample=settings.vector_sample,
        min_count=1,
        seed=settings.seed,
        workers=settings.threads or _automatic_threads(len(tokens)),
    )
    ids = np.flatnonzero(counts)
    model.build_vocab_from_freq(dict(zip(ids.tolist(), counts[ids].tolist(), strict=True)))  # its words are our ids
    stream = _Stream(tokens, counts > 0, epochs, model, checkpoint, report)

    # A resumed run takes up the falling learning rate where it was.
    words_left = round(int(counts.sum()) * epochs * (1 - stream.resumed_share))
    first_rate = model.alpha - (model.alpha - model.min_alpha) * stream.resumed_share
    model.train(stream, total_words=max(words_left, 1), start_alpha=first_rate, epochs=1)
    if stream.error:
        raise stream.error
    vectors: Floats = model.wv.vectors[np.argsort(model.wv.index_to_key)]
    return vectors


def _automatic_threads(token_count: int) -> int:
    if token_count < _ONE_THREAD_BELOW:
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
