"""Builds a corpus's vocabulary table. The spellings "DNA" and "dna" become one word, numbered by falling count."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kindof.engine.arrays import Ints
from kindof.engine.lexicon.wordnet import NO_LEXICON, parts_of_speech
from kindof.engine.store import tables
from kindof.engine.text import morphology
from kindof.engine.text.encoder import Encoded
from kindof.engine.text.languages import is_english
from kindof.engine.text.markers import END_ID, FIRST_WORD_ID, UNKNOWN_ID
from kindof.engine.text.tokens import is_word


class SpellingCounts:
    """How often each spelling has occurred so far, by the encoder's id for it."""

    def __init__(self) -> None:
        self.anywhere = np.zeros(0, np.int64)
        self.first_in_sentence = np.zeros(0, np.int64)

    def add(self, encoded: Encoded, spellings: int) -> None:
        """Count a batch, after which the encoder has `spellings` ids."""
        growth = (0, spellings - len(self.anywhere))
        self.anywhere = np.pad(self.anywhere, growth)
        self.first_in_sentence = np.pad(self.first_in_sentence, growth)

        self.anywhere += np.bincount(encoded.tokens, minlength=spellings)
        self.first_in_sentence += np.bincount(encoded.tokens[encoded.sentence_starts], minlength=spellings)


@dataclass(frozen=True)
class Vocabulary:
    columns: tables.Columns  # one row for each word id
    word_of_spelling: Ints  # the encoder's id -> word id
    english: bool

    @property
    def word_count(self) -> int:
        """The tokens of the text that are neither numbers nor punctuation."""
        return int(self.columns["count"][self.columns["is_word"]].sum())


def build_vocabulary(spellings: list[str], counts: SpellingCounts) -> Vocabulary:
    words, word_counts, word_of_spelling = _fold_case(spellings, counts.anywhere)
    usual_spellings = _usual_spellings(word_of_spelling, counts, len(words))

    # Other languages get no lexicon: to WordNet, German "Messer" is a form of "mess" and "Reis" the plural of "real".
    english = is_english(words, word_counts, parts_of_speech())
    lexicon = parts_of_speech() if english else NO_LEXICON
    corpus_words = set(words)
    lemmas = [morphology.singular(word, corpus_words, lexicon) for word in words]

    columns: tables.Columns = {
        "id": np.arange(len(words), dtype=np.int32),
        "word": np.array(words, object),
        "spelling": np.array(spellings, object)[usual_spellings],
        "count": word_counts,
        "is_word": np.array([is_word(word) for word in words]),
        "lemma": np.array(lemmas, object),
        "word_class": np.array([morphology.word_class(lemma, lexicon) for lemma in lemmas], np.int8),
    }
    return Vocabulary(columns, word_of_spelling, english)


def _fold_case(spellings: list[str], spelling_counts: Ints) -> tuple[list[str], Ints, Ints]:
    """The lower-case words in the order of their ids, the count of each, and the word id of each spelling."""
    folded = pa.array([spelling.lower() for spelling in spellings]).dictionary_encode()
    group_of_spelling = folded.indices.to_numpy()  # a group is a word, numbered by first use
    group_counts = np.bincount(group_of_spelling, spelling_counts).astype(np.int64)

    by_falling_count = FIRST_WORD_ID + np.argsort(-group_counts[FIRST_WORD_ID:], kind="stable")
    group_of_word = np.concatenate([[END_ID, UNKNOWN_ID], by_falling_count])  # the markers keep their ids
    word_of_group = np.argsort(group_of_word)

    words = folded.dictionary.take(group_of_word).to_pylist()
    return words, group_counts[group_of_word], word_of_group[group_of_spelling].astype(np.int32)


def _usual_spellings(word_of_spelling: Ints, counts: SpellingCounts, words: int) -> Ints:
    """The id of each word's commonest spelling.

    Any word has a capital at the start of a sentence, so its uses there only break ties.
    """
    inside_sentence = counts.anywhere - counts.first_in_sentence
    by_word_then_use = np.lexsort((-counts.anywhere, -inside_sentence, word_of_spelling))
    first_of_each_word = np.searchsorted(word_of_spelling[by_word_then_use], np.arange(words))
    return by_word_then_use[first_of_each_word]
