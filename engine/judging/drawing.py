"""Which terms an analyst is asked about: the corpus's characteristic ones, at random across the frequency bins.

Terms that the text or WordNet defines are not preferred, since that would favour the runs that read definitions.
"""

import zlib
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.evaluation.frequency import Bins
from kindof.engine.lexicon import wordnet
from kindof.engine.text.vagueness import VAGUE_HEADS

_USUAL = 200  # terms; further down the list, more and more are everyday words, so those are drawn only after these
_CONSIDERED = 600
_EVERYDAY_USES = 10  # in WordNet's tagged texts


@lru_cache(4)
def drawing_order(corpus: Corpus) -> list[str]:
    """All the terms that can be drawn. The order follows from the corpus alone, so drawing more continues one draw."""
    random = np.random.default_rng(zlib.crc32(corpus.id.encode()))
    terms = characteristic_terms(corpus, _CONSIDERED)
    order = []
    for tier in (terms[:_USUAL], terms[_USUAL:]):
        order += _across_bins([term for term in tier if _can_be_judged(term, corpus)], corpus, random)
    return order


def _across_bins(terms: list[str], corpus: Corpus, random: np.random.Generator) -> list[str]:
    """The bins take turns, so the first few terms already span the rare and the common."""
    if not terms:
        return []
    counts = corpus.count_all_forms([corpus.read(term) for term in terms])
    bin_of_term = Bins.spanning([counts]).of(counts)
    bins = random.permutation(np.unique(bin_of_term))
    members = [random.permutation(np.flatnonzero(bin_of_term == index)).tolist() for index in bins]
    return [terms[member] for turn in zip_longest(*members) for member in turn if member is not None]


def _can_be_judged(term: str, corpus: Corpus) -> bool:
    """Not a word as vague as "object", nor a mere description, such as "distant galaxy"."""
    first_word, *other_words = term.lower().split(" ")
    if not other_words:
        return first_word not in VAGUE_HEADS
    is_adjective = first_word in wordnet.single_words("adj")
    other_uses = wordnet.tagged_counts()[first_word] - wordnet.tagged_counts(only_nouns=True)[first_word]
    if not is_adjective or other_uses < _EVERYDAY_USES:
        return True
    return wordnet.has_noun(term.lower()) or bool(definitions_of(corpus).of(term))
