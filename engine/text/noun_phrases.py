"""English noun phrases, told from the vocabulary's word classes alone: there is no tagger."""

from enum import IntEnum

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.filters import stop_words
from kindof.engine.text.corpus import Corpus
from kindof.engine.text.morphology import WordClass

LONGEST = 4  # words


class Role(IntEnum):
    """What a word can do in a noun phrase."""

    NONE = 0
    PARTICIPLE = 1  # a modifier at the start, but a verb once a noun has gone before
    MODIFIER = 2
    NOUN = 3
    PLURAL = 4  # only ever the last word


def roles(corpus: Corpus) -> Ints:
    """The role of each word id."""
    stop = stop_words()

    def role(word: str, lemma: str, word_class: int) -> Role:
        if word in stop:
            return Role.NONE
        if word_class >= WordClass.UNKNOWN and not (word_class == WordClass.UNKNOWN and word.endswith("ed")):
            return Role.NOUN if word == lemma else Role.PLURAL
        if word.endswith("ly") or (word.endswith("s") and not word.endswith(("ous", "ss"))):
            return Role.NONE
        return Role.PARTICIPLE if word.endswith(("ed", "ing")) else Role.MODIFIER

    found = np.array(list(map(role, corpus.words, corpus.lemmas, corpus.word_classes.tolist())), np.int8)
    return np.where(corpus.is_word, found, Role.NONE).astype(np.int8)


def suffixes(phrase: str) -> list[str]:
    """The phrase, then ever shorter ends of it, down to its last word."""
    words = phrase.split(" ")
    return [" ".join(words[start:]) for start in range(len(words))]
