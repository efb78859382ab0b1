"""The part that a word can play in an English noun phrase, told from its class and ending alone: there is no tagger."""

import re
from enum import IntEnum

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.text.morphology import WordClass

LONGEST_PHRASE = 4  # words; the language model's windows have the margin to blank no more
DETERMINERS = frozenset({"a", "an", "the", "its", "their", "our", "your", "his", "each", "every", "any", "'s"})
PREPOSITIONS = frozenset({"of", "in", "for", "with", "to", "on", "from", "by", "at", "as", "during", "after"})
# Modifiers that say how the writer came upon a class, not which it is: "certain instruments"
VAGUE_MODIFIERS = """
    certain various different numerous multiple common rare important major main specific particular new additional
    similar related possible potential famous notable well-known unusual interesting familiar typical significant
    good best better excellent useful key whole entire first second third last next following only single
    brightest larger largest smaller smallest bigger biggest greater greatest older oldest younger youngest newer newest
    latest closer closest nearest strongest simplest earliest
"""
_NUMBER = re.compile(
    r"(?:(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|dozen|hundred|thousand|[mb]illion|trillion)-?)+"
)


class Role(IntEnum):
    """What a word can do in a noun phrase. The roles from NOUN upwards can be its head."""

    NONE = 0
    PARTICIPLE = 1  # a modifier at the start, but a verb once a noun has gone before
    MODIFIER = 2
    NOUN = 3
    PLURAL = 4  # only ever the last word


def role_of(word: str, lemma: str, word_class: int) -> Role:
    if word in stop_words() or is_number_word(word):
        return Role.NONE

    if word_class == WordClass.UNKNOWN and word.endswith(("ively", "ically", "ously", "edly", "ently")):
        return Role.NONE

    # Any other word that WordNet lacks is taken for a noun, unless it looks like a participle.
    if word_class == WordClass.NOUN or (word_class == WordClass.UNKNOWN and not word.endswith("ed")):
        return Role.NOUN if word == lemma else Role.PLURAL

    is_adverb = word.endswith("ly") and word not in wordnet.single_words("adj")
    is_verb = word.endswith("s") and not word.endswith(("ous", "ss"))
    if is_adverb or is_verb:
        return Role.NONE
    if word.endswith(("ed", "ing")) or word in wordnet.irregular_verb_forms():
        return Role.PARTICIPLE

    is_verb_or_adverb = word in wordnet.single_words("verb") or word in wordnet.single_words("adv")
    if is_verb_or_adverb and word_class == WordClass.OTHER and word not in wordnet.single_words("adj"):
        return Role.NONE
    return Role.MODIFIER


def is_number_word(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))
