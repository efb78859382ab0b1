"""An output embedding and a bias for each phrase, which the language model has only for words.

A phrase starts as its head, made rarer by `count(phrase) / count(head)`. Its embedding then moves towards the one that
its own blanks predict, by the linear map that best takes the nouns' mean contexts to their embeddings. The bias keeps
the logit unchanged in the average noun's blank. Logits stay linear in z, so the matrix stays low-rank.
"""

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import Spans
from kindof.engine.text.markers import UNKNOWN_ID
from kindof.engine.text.morphology import WordClass

_RELIABLE = 50  # occurrences of a noun that the map learns from
_NOUNS_A_DIMENSION = 4  # with fewer, the map is trusted less
_DOUBT = 20  # a phrase seen this often moves half as far as a very frequent one
_FURTHEST = 0.5  # share of the way; the head's trained embedding is the better estimate


def phrase_logits(
    corpus: Corpus, spans: Spans, word_means: Floats, phrase_means: Floats, embeddings: Floats, biases: Floats
) -> tuple[Floats, Floats]:
    """The embeddings (phrases, dim) and the biases (phrases,)."""
    heads = np.array([phrase[-1] for phrase in spans.phrases], np.int64)
    counts = np.bincount(spans.which, minlength=len(heads))
    rows = np.where(heads < len(biases), heads, UNKNOWN_ID)
    own, own_biases = embeddings[rows], biases[rows] + np.log(counts / corpus.counts[heads])

    reliable = corpus.is_word & (corpus.word_classes >= WordClass.UNKNOWN) & (corpus.counts >= _RELIABLE)
    nouns = np.flatnonzero(reliable[: min(len(word_means), len(biases))])
    if len(nouns):
        known, wanted = (np.column_stack([m, np.ones(len(m))]) for m in (word_means[nouns], phrase_means))
        mapping = np.linalg.solve(known.T @ known + np.eye(known.shape[1]), known.T @ embeddings[nouns])
        trust = _FURTHEST * min(len(nouns) / (_NOUNS_A_DIMENSION * own.shape[1]), 1) * counts / (counts + _DOUBT)
        moves = trust[:, None] * (wanted @ mapping - own)
        own, own_biases = own + moves, own_biases - moves @ word_means[nouns].mean(axis=0)
    return own.astype(np.float32), own_biases.astype(np.float32)
