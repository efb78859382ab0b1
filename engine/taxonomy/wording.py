"""What the wording of a list's terms says of their parents: a "sports car" is a "car", a "lifeboat" a "boat"."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kindof.engine.text.heads import up_to_head

# In letters, of the two parts of a compound word such as "lifeboat".
_SHORTEST_FIRST_PART = 2
_SHORTEST_LAST_PART = 3
_MOST_COMPOUNDS = 5  # being the head of more terms than this says no more


def wording_features(lemmas: Sequence[str]) -> dict[str, NDArray[Any]]:
    """Features of the list's terms, by name. A row is a child and a column a parent; one row stands for all."""
    row_of = {lemma.replace("-", " "): row for row, lemma in enumerate(lemmas)}
    shape = (len(lemmas), len(lemmas))
    longest_end = np.zeros(shape, bool)
    modifier = np.zeros(shape, bool)
    word_ending = np.zeros(shape, bool)

    for row, lemma in enumerate(lemmas):
        words = up_to_head(lemma).replace("-", " ").split(" ")
        for end in _phrase_ends(words):
            if end in row_of and row_of[end] != row:
                longest_end[row, row_of[end]] = True
                break
        for phrase in _modifiers(words):
            if phrase in row_of:
                modifier[row, row_of[phrase]] = True
        for ending in _word_endings(words[-1]):
            if ending in row_of:
                word_ending[row, row_of[ending]] = True

    compounds_headed = (longest_end | word_ending).sum(axis=0).clip(max=_MOST_COMPOUNDS)
    is_phrase = np.array([" " in lemma for lemma in lemmas])
    return {
        "longest end": longest_end,
        "modifier": modifier,
        "ending": word_ending,
        "reversed end": longest_end.T,
        "has a head": compounds_headed[None] ** 0.5,
        "phrase": is_phrase[None],
    }


def _phrase_ends(words: list[str]) -> Iterator[str]:
    """The runs of words that reach the last word, the longest first."""
    for start in range(len(words)):
        yield " ".join(words[start:])


def _modifiers(words: list[str]) -> Iterator[str]:
    """The runs of words that stop short of the last word."""
    for start in range(len(words)):
        for stop in range(start + 1, len(words)):
            yield " ".join(words[start:stop])


def _word_endings(word: str) -> Iterator[str]:
    for start in range(_SHORTEST_FIRST_PART, len(word) - _SHORTEST_LAST_PART + 1):
        yield word[start:]
