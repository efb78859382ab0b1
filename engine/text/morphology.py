"""Singular forms and parts of speech, both for words that WordNet has and for a domain's own words."""

from collections.abc import Container
from enum import IntEnum

from kindof.engine.lexicon.wordnet import PartsOfSpeech

_SHORTEST_PLURAL = 4  # letters

# An inflected ending, and what the base form has in its place. Earlier rows make better guesses.
_PLURAL_ENDINGS = [
    ("s", ""),
    ("ies", "y"),
    ("ses", "s"),
    ("xes", "x"),
    ("zes", "z"),
    ("ches", "ch"),
    ("shes", "sh"),
    ("oes", "o"),
]
_VERB_AND_ADJECTIVE_ENDINGS = [
    *((ending, "") for ending in ("s", "es", "ed", "ing", "er", "est")),
    *((ending, "e") for ending in ("s", "es", "ed", "ing", "er", "est")),
    *((ending, "y") for ending in ("ies", "ied", "ier", "iest")),
]
_ANY_VERB_OR_ADJECTIVE_ENDING = tuple({ending for ending, _ in _VERB_AND_ADJECTIVE_ENDINGS})


class WordClass(IntEnum):
    """How likely a word is to be a noun, in rising order. Corpora store these numbers."""

    OTHER = 0  # WordNet has it, but never as a noun
    SELDOM_NOUN = 1
    UNKNOWN = 2  # such as a drug's name, or a word of another language
    NOUN = 3


def singular_guesses(word: str) -> list[str]:
    """What the singular could be if the word is a regular plural: "bodie" and "body" for "bodies"."""
    if len(word) < _SHORTEST_PLURAL or not word.endswith("s") or word.endswith("ss"):
        return []
    return _base_forms(word, _PLURAL_ENDINGS)


def singular(word: str, corpus_words: Container[str], lexicon: PartsOfSpeech) -> str:
    """The singular that WordNet has, else one that the corpus has, else the word itself.

    A noun with an entry of its own stays as it is: "blues" is no plural of "blue".
    """
    if word in lexicon.nouns:
        return word
    if word in lexicon.singulars:
        return lexicon.singulars[word]

    guesses = [f"{word.removesuffix('men')}man"] if word.endswith("men") else singular_guesses(word)
    for guess in guesses:
        if guess in lexicon.nouns:
            return guess
    for guess in guesses:
        if guess in corpus_words and guess not in lexicon.others:
            return guess
    return word


def word_class(lemma: str, lexicon: PartsOfSpeech) -> WordClass:
    if lemma in lexicon.nouns:
        return WordClass.SELDOM_NOUN if lemma in lexicon.seldom_nouns else WordClass.NOUN
    if lemma in lexicon.others:
        return WordClass.OTHER
    if not lemma.endswith(_ANY_VERB_OR_ADJECTIVE_ENDING):  # a fast path, which most names take
        return WordClass.UNKNOWN
    if lexicon.others.isdisjoint(_base_forms(lemma, _VERB_AND_ADJECTIVE_ENDINGS)):
        return WordClass.UNKNOWN
    return WordClass.OTHER


def _base_forms(word: str, endings: list[tuple[str, str]]) -> list[str]:
    return [word.removesuffix(ending) + replacement for ending, replacement in endings if word.endswith(ending)]
