"""The frozen vectors that SDSN reads for a corpus's words and for phrases made of them."""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.sdsn.settings import NetworkSettings
from kindof.engine.models.vectors.encoder_vectors import ensure_encoder_vectors
from kindof.engine.models.vectors.word_vectors import ensure_vectors
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store

_MOST_ENCODED_WORDS = 100_000
_LEAST_LENGTH = 1e-9  # of a vector, so that zeros are not divided by zero


def ensure_corpus_vectors(store: Store, corpus: Corpus, settings: NetworkSettings, report: Report) -> Artifact:
    """Vectors with a row for each word id, whether from word2vec, a vector file or an encoder."""
    if not settings.vector_encoder:
        return ensure_vectors(store, corpus, settings, report)

    size = corpus.vocabulary_size(settings.vector_min_count, _MOST_ENCODED_WORDS)
    # Punctuation and numbers keep their rows as empty texts, which get zeros.
    words = np.where(corpus.is_word, corpus.words, "")[:size].tolist()
    encoder = model_copies.ensure(store, settings.vector_encoder, report)
    return ensure_encoder_vectors(store, encoder, words, settings.encoder_layer, settings.encoder_dim, report)


def mean_vectors(phrases: Sequence[str], corpus: Corpus, vectors: Floats) -> Floats:
    """The mean of each phrase's word vectors, at unit length. Zeros if none of its words has a vector."""
    sums = np.zeros((len(phrases), vectors.shape[1]), np.float32)
    for row, phrase in enumerate(phrases):
        word_ids = [corpus.ids.get(word, 0) for word in phrase.split()]
        known_ids = [word_id for word_id in word_ids if word_id < len(vectors)]
        sums[row] = vectors[known_ids].sum(0)

    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    return np.asarray(sums / np.maximum(lengths, _LEAST_LENGTH))
