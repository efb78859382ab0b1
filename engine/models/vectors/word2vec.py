"""word2vec's settings, and the choice between its two trainers: `cbow` and `skip_gram`."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.progress import Report
from kindof.engine.settings import seed_setting, setting

_MAX_VOCABULARY = 1_000_000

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
    threads: int | None = setting(None, "skip-gram: threads; only 1 repeats exactly", kind=int, low=1)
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
    counts = np.where(is_trained, corpus.counts, 0)

    # Each takes a second to import its library.
    if settings.skip_gram:
        from kindof.engine.models.vectors.skip_gram import train as train_vectors
    else:
        from kindof.engine.models.vectors.cbow import train as train_vectors
    trained = train_vectors(corpus.tokens, counts, epochs(corpus, settings), settings, checkpoint, report)

    vectors = np.zeros((vocabulary, settings.vector_dim), np.float32)
    vectors[ids] = trained / np.linalg.norm(trained, axis=1, keepdims=True)
    return vectors
