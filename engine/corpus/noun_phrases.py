"""English noun phrases, told from the vocabulary's word classes alone: there is no tagger."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.text.morphology import WordClass

LONGEST = 4  # words; the language model's windows have the margin to blank no more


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


@dataclass(frozen=True)
class Spans:
    """Every occurrence of some phrases, in the order of the text."""

    phrases: list[tuple[int, ...]]
    starts: Ints
    which: Ints  # index of the phrase

    @classmethod
    def of(cls, corpus: Corpus, phrases: list[tuple[int, ...]]) -> "Spans":
        nothing = np.zeros(0, np.int64)
        batches = occurrences.matches(corpus.tokens, phrases, len(corpus.words)) if phrases else ()
        starts, which = (np.concatenate(column) for column in zip((nothing, nothing), *batches, strict=True))
        order = np.argsort(starts, kind="stable")
        return cls(phrases, starts[order], which[order])


def frequent_phrases(corpus: Corpus, min_count: int, limit: int) -> list[tuple[int, ...]]:
    """Word ids of the phrases of two or more words that most often end a noun phrase, the commonest first.

    "blood pressure" counts in "high blood pressure", but "high blood" does not. Phrases grow leftwards from their
    heads, a word a round, and only while they are frequent.
    """
    if not corpus.english:  # every word would pass for a noun
        return []
    tokens, size = corpus.tokens, len(corpus.words)
    role = roles(corpus)[tokens]
    starts = np.flatnonzero((role[:-1] == Role.PLURAL) | ((role[:-1] == Role.NOUN) & (role[1:] < Role.NOUN)))
    ends = tokens[starts].astype(np.int64)  # which phrase runs from each start; at first, just the head's id
    found: list[tuple[int, tuple[int, ...]]] = []
    for length in range(2, LONGEST + 1):
        before = role[starts - 1]  # at -1 stands the text's last marker
        grows = (before != Role.NONE) & (before != Role.PLURAL) & (role[starts] != Role.PARTICIPLE)
        starts = starts[grows] - 1
        keys = ends[grows] * size + tokens[starts]
        _, firsts, ends, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        frequent = counts >= min_count
        words = tokens[starts[firsts[frequent], None] + np.arange(length)]
        found += zip((-counts[frequent]).tolist(), map(tuple, words.tolist()), strict=True)
        starts, ends = starts[frequent[ends]], ends[frequent[ends]]
    return [phrase for _, phrase in sorted(found)[:limit]]
