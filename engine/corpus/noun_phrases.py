"""Finds a corpus's frequent noun phrases, and the places where they occur."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.text.phrases import LONGEST_PHRASE, Role, role_of


def roles(corpus: Corpus) -> Ints:
    """The `Role` of each word id."""
    word_roles = list(map(role_of, corpus.words, corpus.lemmas, corpus.word_classes.tolist()))
    return np.where(corpus.is_word, np.array(word_roles, np.int8), Role.NONE).astype(np.int8)


def suffixes(phrase: str) -> list[str]:
    """The phrase, then ever shorter ends of it, down to its last word."""
    words = phrase.split(" ")
    return [" ".join(words[start:]) for start in range(len(words))]


@dataclass(frozen=True)
class Spans:
    """Every occurrence of some phrases, in the order of the text."""

    phrases: list[tuple[int, ...]]
    starts: Ints  # of each occurrence, in the corpus's tokens
    which: Ints  # each occurrence's index in `phrases`

    @classmethod
    def of(cls, corpus: Corpus, phrases: list[tuple[int, ...]]) -> "Spans":
        start_batches: list[Ints] = [np.zeros(0, np.int64)]  # so that there is always something to concatenate
        which_batches: list[Ints] = [np.zeros(0, np.int64)]
        for starts, which in occurrences.matches(corpus.tokens, phrases, len(corpus.words)):
            start_batches.append(starts)
            which_batches.append(which)

        starts = np.concatenate(start_batches)
        which = np.concatenate(which_batches)
        order = np.argsort(starts, kind="stable")
        return cls(phrases, starts[order], which[order])


def frequent_phrases(corpus: Corpus, min_count: int, limit: int) -> list[tuple[int, ...]]:
    """Word ids of the phrases of two or more words that most often end a noun phrase, the commonest first.

    "blood pressure" counts in "high blood pressure", but "high blood" does not. Phrases grow leftwards from their
    heads, a word a round, and only while they are frequent.
    """
    if not corpus.english:  # every word would pass for a noun
        return []
    tokens = corpus.tokens
    token_roles = roles(corpus)[tokens]

    # One entry for each occurrence that is still growing. Occurrences of the same phrase have the same id.
    starts = _head_positions(token_roles)
    phrase_ids = tokens[starts].astype(np.int64)

    count_of: dict[tuple[int, ...], int] = {}
    for length in range(2, LONGEST_PHRASE + 1):
        role_before = token_roles[starts - 1]  # index -1 is the text's last marker, which has no role
        grows = (role_before != Role.NONE) & (role_before != Role.PLURAL) & (token_roles[starts] != Role.PARTICIPLE)
        starts = starts[grows] - 1

        # A longer phrase is told apart by the shorter phrase and the word that was added to it.
        keys = phrase_ids[grows] * len(corpus.words) + tokens[starts]
        _, firsts, phrase_ids, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
        is_frequent = counts >= min_count

        first_starts = starts[firsts[is_frequent]]
        phrases = tokens[first_starts[:, None] + np.arange(length)]  # (frequent phrases, length)
        for phrase, count in zip(phrases.tolist(), counts[is_frequent].tolist(), strict=True):
            count_of[tuple(phrase)] = count

        keeps_growing = is_frequent[phrase_ids]
        starts = starts[keeps_growing]
        phrase_ids = phrase_ids[keeps_growing]
    return sorted(count_of, key=lambda phrase: (-count_of[phrase], phrase))[:limit]


def _head_positions(token_roles: Ints) -> Ints:
    """Where noun phrases end: at each plural, and at each noun that no other noun follows."""
    role = token_roles[:-1]
    next_role = token_roles[1:]
    return np.flatnonzero((role == Role.PLURAL) | ((role == Role.NOUN) & (next_role < Role.NOUN)))
