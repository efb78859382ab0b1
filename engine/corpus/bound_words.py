"""Words that a corpus uses only as part of one name, such as "aureus", "mellitus" and "los"."""

from weakref import WeakKeyDictionary

import numpy as np

from kindof.engine.arrays import Bools, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.text.fragments import BOUND_SHARE
from kindof.engine.text.morphology import WordClass

_TOKENS_READ = 2_000_000  # a first query waits for this, so a large corpus is judged by its beginning
_FEWEST_CONTEXTS = 5
_INITIALS = ".bcdefghjklmnopqrstuvwxyz"
_FOUND: WeakKeyDictionary[Corpus, frozenset[str]] = WeakKeyDictionary()  # all of a corpus's runs ask


def bound_words(corpus: Corpus) -> frozenset[str]:
    """The words that WordNet lacks, and that nearly always stand next to the same content word."""
    if corpus not in _FOUND:
        # In another language, function words would pass for content words.
        _FOUND[corpus] = _find(corpus) if corpus.english else frozenset()
    return _FOUND[corpus]


def _find(corpus: Corpus) -> frozenset[str]:
    tokens = corpus.tokens[:_TOKENS_READ]
    is_unknown = corpus.is_word & (corpus.word_classes == WordClass.UNKNOWN) & (corpus.counts >= _FEWEST_CONTEXTS)
    positions = np.flatnonzero(is_unknown.take(tokens[:-2]))

    # "S. aureus" is no use of "aureus" alone.
    initials = [corpus.ids[initial] for initial in _INITIALS if initial in corpus.ids]
    positions = positions[~np.isin(tokens[positions - 1], initials)]

    # Leaving out repeats is the slow step, so it is taken only for the few words that may be bound.
    suspects = _with_one_neighbour(corpus, positions)
    positions = positions[np.isin(tokens[positions], suspects)]
    return frozenset(corpus.words[_with_one_neighbour(corpus, _in_distinct_contexts(tokens, positions))])


def _with_one_neighbour(corpus: Corpus, positions: Ints) -> list[int]:
    """The ids of the words at these positions that mostly have the same content word on one side."""
    word_ids = corpus.tokens[positions].astype(np.int64)
    uses = np.bincount(word_ids)
    bound_ids = []
    for side in (-1, 1):
        pairs, counts = np.unique(word_ids * len(corpus.words) + corpus.tokens[positions + side], return_counts=True)
        words, neighbours = np.divmod(pairs, len(corpus.words))
        is_usual = (counts >= _FEWEST_CONTEXTS) & (counts >= BOUND_SHARE * uses[words])
        bound_ids += words[is_usual][_are_content_words(corpus, neighbours[is_usual])].tolist()
    return bound_ids


def _in_distinct_contexts(tokens: Ints, positions: Ints) -> Ints:
    """One position for each run of five tokens, since a sentence that is repeated shows nothing of its words."""
    hashes = np.zeros(len(positions), np.int64)
    for offset in range(-2, 3):
        hashes = hashes * 1_000_003 + tokens[positions + offset]
    _, firsts = np.unique(hashes, return_index=True)
    return positions[firsts]


def _are_content_words(corpus: Corpus, word_ids: Ints) -> Bools:
    is_stop_word = np.array([word in stop_words() for word in corpus.words[word_ids]], bool)
    is_content_word: Bools = corpus.is_word[word_ids] & ~is_stop_word
    return is_content_word
