"""The frozen vectors that SDSN reads for a corpus's words and for phrases made of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.vectors.encoder_vectors import ensure_encoder_vectors
from kindof.engine.models.vectors.word_vectors import ensure_vectors
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact, Store

_MOST_ENCODED = 100_000  # words


def ensure_corpus_vectors(store: Store, corpus: Corpus, settings: Any, report: Report) -> Artifact:
    """One row a word id, whether from word2vec, a vector file or an encoder."""
    if not settings.vector_encoder:
        return ensure_vectors(store, corpus, settings, report)
    words = np.where(corpus.is_word, corpus.words, "")[
        : corpus.vocabulary_size(settings.vector_min_count, _MOST_ENCODED)
    ]
    encoder = model_copies.ensure(store, settings.vector_encoder, report)
    return ensure_encoder_vectors(store, encoder, words.tolist(), settings.encoder_layer, settings.encoder_dim, report)


def mean_vectors(phrases: Sequence[str], corpus: Corpus, vectors: Floats) -> Floats:
    """Unit-length means of the words' vectors; zeros for a phrase of which no word has one."""
    sums = np.zeros((len(phrases), vectors.shape[1]), np.float32)
    for row, phrase in enumerate(phrases):
        sums[row] = vectors[[id_ for word in phrase.split() if (id_ := corpus.ids.get(word, 0)) < len(vectors)]].sum(0)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9))
