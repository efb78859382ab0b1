"""Scans a corpus for Hearst patterns: places where the text itself says that X is a kind of Y.

The patterns' anchors are found in the token ids, and only the few words around each are read in Python.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import names_after_nouns, token_roles
from kindof.engine.lexicon import wordnet
from kindof.engine.progress import Progress, Report
from kindof.engine.text.morphology import WordClass, singular_guesses
from kindof.engine.text.patterns import PATTERNS, TITLE, Pattern, Window

_REACH = 40  # tokens read on each side of an anchor


class Match(NamedTuple):
    hyponym: str  # in the singular, as is the hypernym
    hypernym: str
    pattern: str
    weight: float
    start: int  # with `length`, the tokens that hold both phrases and what lies between them
    length: int


def matches(corpus: Corpus, report: Report) -> Iterator[Match]:
    """Every pair that a pattern states in the corpus, once for each place."""
    pattern_by_anchor = _encoded_anchors(corpus)
    roles = token_roles(corpus)
    anchors = _find_anchors(corpus, list(pattern_by_anchor), report)
    titles = ((position, ()) for position in names_after_nouns(corpus, roles).tolist())

    for position, anchor in chain(anchors, titles):
        pattern = pattern_by_anchor[anchor] if anchor else TITLE
        window_start = max(position - _REACH, 0)
        reach = slice(window_start, position + _REACH)
        ids = corpus.tokens[reach]
        window = Window(corpus.words[ids].tolist(), corpus.lemmas[ids].tolist(), roles[reach].tolist())
        anchor_start = position - window_start

        for hyponym_span, hypernym_span in window.pairs(pattern.shape, anchor_start, anchor_start + len(anchor)):
            hyponym = corpus.lemma(window.phrase(hyponym_span))
            hypernym = corpus.lemma(window.phrase(hypernym_span))
            if pattern.shape not in ("definition", "entry"):
                hypernym = _force_singular(hypernym, corpus)
            if hyponym != hypernym:
                start = min(hyponym_span[0], hypernym_span[0])
                end = max(hyponym_span[1], hypernym_span[1])
                yield Match(hyponym, hypernym, pattern.name, pattern.weight, window_start + start, end - start)


def _encoded_anchors(corpus: Corpus) -> dict[tuple[int, ...], Pattern]:
    """The word ids of each anchor whose words the corpus has, with the anchor's pattern."""
    pattern_by_anchor = {}
    for pattern in PATTERNS:
        for anchor in pattern.anchors:
            ids = corpus.encode(anchor)
            if ids:
                pattern_by_anchor[ids] = pattern
    return pattern_by_anchor


def _find_anchors(
    corpus: Corpus, anchors: list[tuple[int, ...]], report: Report
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """The position and the word ids of each occurrence of an anchor."""
    for starts, which in occurrences.matches(corpus.tokens, anchors, len(corpus.words)):
        if len(starts):
            block_start = starts[0] - starts[0] % occurrences.BLOCK
            report(Progress("Reading patterns", block_start, len(corpus.tokens)))
        for start, index in zip(starts.tolist(), which.tolist(), strict=True):
            yield start, anchors[index]


def _force_singular(plural: str, corpus: Corpus) -> str:
    """The singular of a phrase that names what a list holds, and so is a plural if it looks like one.

    The corpus's lemmas leave "organs" and "works" alone, because WordNet has them as nouns of their own.
    """
    modifiers, space, last_word = plural.rpartition(" ")
    everyday_counts = wordnet.tagged_counts(only_nouns=True)
    for guess in singular_guesses(last_word):
        is_commoner = everyday_counts[guess] > everyday_counts[last_word]  # "specie" is not
        if corpus.word_class(guess) == WordClass.NOUN or (corpus.english and is_commoner):
            singular = modifiers + space + guess
            return plural if corpus.is_plural_name(plural, singular) else singular
    return plural
