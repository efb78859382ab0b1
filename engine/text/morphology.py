"""Singular forms and parts of speech, for words that WordNet knows and for a domain's own."""

from collections.abc import Container
from enum import IntEnum

from kindof.engine.lexicon.wordnet import PartsOfSpeech

_PLURAL_ENDINGS = [("s", ""), ("ies", "y"), *((f"{stem}es", stem) for stem in ("s", "x", "z", "ch", "sh", "o"))]
_OTHER_ENDINGS = [
    *((ending, stem) for ending in ("s", "es", "ed", "ing", "er", "est") for stem in ("", "e")),
    *((ending, "y") for ending in ("ies", "ied", "ier", "iest")),
]


class WordClass(IntEnum):
    OTHER = 0  # WordNet has it, but never as a noun
    SELDOM_NOUN = 1
    UNKNOWN = 2  # such as a drug's name, or a word of another language
    NOUN = 3


def _stems(word: str, endings: list[tuple[str, str]]) -> list[str]:
    return [word[: -len(ending)] + stem for ending, stem in endings if word.endswith(ending)]


def singular_guesses(word: str) -> list[str]:
    if len(word) < 4 or not word.endswith("s") or word.endswith("ss"):
        return []
    return _stems(word, _PLURAL_ENDINGS)


def singular(word: str, corpus_words: Container[str], lexicon: PartsOfSpeech) -> str:
    """A noun with an entry of its own stays as it is: "blues" is no plural of "blue"."""
    if word in lexicon.nouns:
        return word
    if word in lexicon.singulars:
        return lexicon.singulars[word]
    if not (guesses := singular_guesses(word)):
        return word
    known = [guess for guess in guesses if guess in lexicon.nouns]
    seen = [guess for guess in guesses if guess in corpus_words and guess not in lexicon.others]
    return (known or seen or [word])[0]


def word_class(lemma: str, lexicon: PartsOfSpeech) -> WordClass:
    if lemma in lexicon.nouns:
        return WordClass.SELDOM_NOUN if lemma in lexicon.seldom_nouns else WordClass.NOUN
    if lemma in lexicon.others or not lexicon.others.isdisjoint(_stems(lemma, _OTHER_ENDINGS)):
        return WordClass.OTHER
    return WordClass.UNKNOWN
