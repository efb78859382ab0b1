"""Which terms an analyst is asked about: the corpus's characteristic ones, at random across the frequency bins."""

import zlib
from functools import lru_cache
from itertools import zip_longest

import numpy as np

from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.evaluation.frequency import Bins

_CONSIDERED = 400  # terms; further down the list, more and more are everyday words


@lru_cache(4)
def drawing_order(corpus: Corpus) -> list[str]:
    """All the terms that can be drawn. The bins take turns, so the first few already span rare and common terms.

    The order follows from the corpus alone, so drawing more continues the same draw.
    """
    terms = characteristic_terms(corpus, _CONSIDERED)
    if not terms:
        return []
    counts = corpus.count_all_forms([corpus.term(term) for term in terms])
    bin_of_term = Bins.spanning([counts]).of(counts)

    random = np.random.default_rng(zlib.crc32(corpus.id.encode()))
    bins = random.permutation(np.unique(bin_of_term))
    members = [random.permutation(np.flatnonzero(bin_of_term == index)).tolist() for index in bins]
    return [terms[member] for turn in zip_longest(*members) for member in turn if member is not None]
