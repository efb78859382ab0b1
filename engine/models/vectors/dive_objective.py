"""What DIVE maximises, reduced to arrays.

With n(v, c) the counts that pass the PMI filter and k negatives, the objective is

    Σ_v Σ_c n(v, c) · [log σ(v · c) + k · (tokens / types) / count(v) · E_{c' ~ unigram} log σ(-v · c')]
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.counts.cooccurrences import count_bands
from kindof.engine.store import sparse
from kindof.engine.store.artifacts import Artifact


@dataclass(frozen=True)
class Objective:
    # An entry for each pair that passed the filter
    words: Ints
    contexts: Ints
    counts: Floats
    # An entry for each word id
    negative_weights: Floats  # all that multiplies the word's expectation over negatives
    unigrams: Floats  # its count; 0 for punctuation and numbers

    @classmethod
    def of(cls, counts: Artifact, corpus: Corpus, threshold: float, negatives: int) -> "Objective":
        """A pair passes the filter if tokens · count(v, c) ≥ threshold · count(v) · count(c)."""
        vocabulary = counts.facts["words"]
        unigrams = np.where(corpus.is_word[:vocabulary], corpus.counts[:vocabulary], 0).astype(np.float64)
        tokens = unigrams.sum()
        types = np.count_nonzero(unigrams)

        kept_words = []
        kept_contexts = []
        kept_counts = []
        word_totals = np.zeros(vocabulary)
        for first_word, band in count_bands(counts):
            words = first_word + sparse.row_numbers(band)
            passes = band.data * tokens >= threshold * unigrams[words] * unigrams[band.indices]
            kept_words.append(words[passes])
            kept_contexts.append(band.indices[passes])
            kept_counts.append(band.data[passes])
            word_totals += np.bincount(words[passes], band.data[passes], vocabulary)
        if not word_totals.any():
            raise KindofError("No pair of words passes DIVE's filter. Lower dive_filter, or use more text.")

        inclusion_shifts = tokens / types / np.maximum(unigrams, 1)
        return cls(
            words=np.concatenate(kept_words),
            contexts=np.concatenate(kept_contexts),
            counts=np.concatenate(kept_counts),
            negative_weights=negatives * inclusion_shifts * word_totals,
            unigrams=unigrams,
        )
