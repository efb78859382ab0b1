"""The frozen vectors that SDSN reads for a term: an encoder's of all of it, or those of the word that stands for it."""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.datasets.matching import match_key
from kindof.engine.errors import UnanswerableError
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.models.vectors.encoder_vectors import EncoderVectors
from kindof.engine.models.vectors.word_vectors import load_vectors, vector_row
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.heads import head_word
from kindof.engine.text.tokens import tokenise

_HEAD_WEIGHT = 0.6
_LEAST_LENGTH = 1e-9  # of a vector, so that zeros are not divided by zero


class WordVectors:
    """A vector for each frequent word of the corpus. One of those stands in for any other term."""

    def __init__(self, corpus: Corpus, vectors: Artifact) -> None:
        self._corpus = corpus
        self.table = load_vectors(vectors)  # by word id

    def scored_as(self, term: str) -> str:
        """Raises UnanswerableError if no word can stand in for the term."""
        return str(self._corpus.words[vector_row(term, self._corpus, self.table)])

    def __call__(self, texts: Sequence[str]) -> Floats:
        """(texts, dim). A phrase has the mean of its words' vectors."""
        return mean_vectors(texts, self._corpus, self.table)

    def of_terms(self, terms: Sequence[str]) -> Floats:
        return self(terms)


class TermVectors(EncoderVectors):
    """An encoder's vector of the whole term, which need not occur in the corpus."""

    def __init__(self, corpus: Corpus, vectors: Artifact, encoder: Artifact) -> None:
        super().__init__(vectors, encoder)
        self._corpus = corpus

    def scored_as(self, term: str) -> str:
        """An encoder gives any string a vector, so this raises UnanswerableError for one without a known word."""
        if term in self._corpus.ids or wordnet.has_noun(term):
            require_words(tokenise(term))
            return term
        words = require_words(tokenise(term))
        parts = {part for word in words for part in [word, *word.split("-")] if len(part) > 1}
        if not any(map(self._is_known, parts - stop_words())):
            subject = "It is in neither" if len(words) == 1 else "Its words are in neither"
            raise UnanswerableError(f"{subject} the corpus nor WordNet.")
        return term

    def of_terms(self, terms: Sequence[str]) -> Floats:
        """An encoder weighs all words alike, but the head says most of what a term is a kind of. So it counts again."""
        whole, heads = np.split(self([*terms, *map(head_word, terms)]), 2)
        return _at_unit_length(whole + _HEAD_WEIGHT * heads)

    def _is_known(self, word: str) -> bool:
        if any(self._corpus.is_word[self._corpus.ids[form]] for form in self._corpus.inflections(word)):
            return True
        if wordnet.has_noun(word) or wordnet.has_noun(match_key(word)):
            return True
        return word in wordnet.single_words("adj") or word in wordnet.single_words("verb")


def mean_vectors(phrases: Sequence[str], corpus: Corpus, vectors: Floats) -> Floats:
    """The mean of each phrase's word vectors, at unit length. Zeros if none of its words has a vector."""
    sums = np.zeros((len(phrases), vectors.shape[1]), np.float32)
    for row, phrase in enumerate(phrases):
        word_ids = [corpus.ids.get(word, 0) for word in phrase.split()]
        known_ids = [word_id for word_id in word_ids if word_id < len(vectors)]
        sums[row] = vectors[known_ids].sum(0)
    return _at_unit_length(sums)


def _at_unit_length(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, _LEAST_LENGTH))
