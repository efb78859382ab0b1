"""The part that a word can play in an English noun phrase, told from its class and ending alone: there is no tagger."""

from enum import IntEnum

from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.text.morphology import WordClass

LONGEST_PHRASE = 4  # words; the language model's windows have the margin to blank no more


class Role(IntEnum):
    """What a word can do in a noun phrase. The roles from NOUN upwards can be its head."""

    NONE = 0
    PARTICIPLE = 1  # a modifier at the start, but a verb once a noun has gone before
    MODIFIER = 2
    NOUN = 3
    PLURAL = 4  # only ever the last word


def role_of(word: str, lemma: str, word_class: int) -> Role:
    if word in stop_words():
        return Role.NONE

    # A word that WordNet lacks is taken for a noun, unless it looks like a participle.
    if word_class == WordClass.NOUN or (word_class == WordClass.UNKNOWN and not word.endswith("ed")):
        return Role.NOUN if word == lemma else Role.PLURAL

    is_adverb = word.endswith("ly")
    is_verb = word.endswith("s") and not word.endswith(("ous", "ss"))
    if is_adverb or is_verb:
        return Role.NONE
    return Role.PARTICIPLE if word.endswith(("ed", "ing")) else Role.MODIFIER
