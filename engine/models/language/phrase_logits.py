"""An output embedding and a bias for each phrase, which the language model has only for words.

A phrase starts as its head, made rarer by `count(phrase) / count(head)`. Its embedding then moves towards the one that
its own blanks predict, by the linear map that best takes the nouns' mean contexts to their embeddings. The bias keeps
the logit unchanged in the average noun's blank. Logits stay linear in z, so the matrix stays low-rank.
"""

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import Spans
from kindof.engine.text.markers import UNKNOWN_ID
from kindof.engine.text.morphology import WordClass

_MIN_NOUN_COUNT = 50  # the map learns only from nouns that occur this often
_NOUNS_A_DIMENSION = 4  # with fewer nouns than this, the map is trusted less
_HALFWAY_COUNT = 20  # a phrase seen this often moves half as far as a very frequent one
_MAX_MOVE = 0.5  # a share of the way; the head's trained embedding is the better estimate


def phrase_logits(
    corpus: Corpus, spans: Spans, word_means: Floats, phrase_means: Floats, embeddings: Floats, biases: Floats
) -> tuple[Floats, Floats]:
    """The phrases' embeddings (phrases, dim) and biases (phrases,).

    `word_means` and `phrase_means` are mean context vectors. `embeddings` and `biases` are the model's, for words.
    """
    heads = np.array([phrase[-1] for phrase in spans.phrases], np.int64)
    counts = np.bincount(spans.which, minlength=len(heads))
    head_rows = np.where(heads < len(biases), heads, UNKNOWN_ID)
    phrase_embeddings = embeddings[head_rows]
    phrase_biases = biases[head_rows] + np.log(counts / corpus.counts[heads])

    nouns = _frequent_nouns(corpus, below_id=min(len(word_means), len(biases)))
    if len(nouns):
        noun_means = word_means[nouns]
        mapping = _ridge_regression(_with_intercept(noun_means), embeddings[nouns])
        predicted = _with_intercept(phrase_means) @ mapping

        trust_in_map = min(len(nouns) / (_NOUNS_A_DIMENSION * embeddings.shape[1]), 1)
        share_moved = _MAX_MOVE * trust_in_map * counts / (counts + _HALFWAY_COUNT)
        moves = share_moved[:, None] * (predicted - phrase_embeddings)
        phrase_embeddings = phrase_embeddings + moves
        phrase_biases = phrase_biases - moves @ noun_means.mean(axis=0)

    return phrase_embeddings.astype(np.float32), phrase_biases.astype(np.float32)


def _frequent_nouns(corpus: Corpus, below_id: int) -> Ints:
    may_be_noun = corpus.is_word & (corpus.word_classes >= WordClass.UNKNOWN)
    is_frequent_noun = may_be_noun & (corpus.counts >= _MIN_NOUN_COUNT)
    return np.flatnonzero(is_frequent_noun[:below_id])


def _with_intercept(inputs: Floats) -> Floats:
    return np.column_stack([inputs, np.ones(len(inputs))])


def _ridge_regression(inputs: Floats, targets: Floats) -> Floats:
    """The matrix that best takes the rows of `inputs` to those of `targets`, with an L2 penalty of 1."""
    penalty = np.eye(inputs.shape[1])
    return np.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ targets)
