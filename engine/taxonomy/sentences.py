"""Sentences that help to judge a proposed parent: the ones in which it stands close to the term."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote, quotes
from kindof.engine.text.markers import END_ID

_QUOTES = 3
_SAMPLED_OCCURRENCES = 6  # of the term alone, spread over the corpus

# These are in tokens.
_LONGEST_GAP = 12  # between the term and the parent
_BEST_GAP = 2.1  # two, as in "X is a Y" and "Y such as X"; the fraction puts three ahead of one
_APART = 2 * _LONGEST_GAP  # places that are no further apart would quote much the same words


class _Occurrences(NamedTuple):
    starts: Ints  # in rising order
    length: int  # tokens


def supporting(corpus: Corpus, term: str, parent: str) -> tuple[list[Quote], list[Quote]]:
    """Quotes with both terms, marked from one to the other, and then, to make up the number, with the term alone."""
    of_term = _occurrences(corpus, term)
    if not len(of_term.starts):
        return [], []
    together = _spans_with_both(corpus, of_term, _occurrences(corpus, parent))

    step = len(of_term.starts) // _SAMPLED_OCCURRENCES + 1
    alone = [start for start in of_term.starts[::step].tolist() if _is_apart(start, together)]
    alone = alone[: _QUOTES - len(together)]

    starts = [*together, *alone]
    lengths = [*together.values(), *[of_term.length] * len(alone)]
    quoted = quotes(corpus, np.array(starts, np.int64), np.array(lengths, np.int64))
    return quoted[: len(together)], quoted[len(together) :]


def _occurrences(corpus: Corpus, term: str) -> _Occurrences:
    """Where the term occurs, in the singular or the plural."""
    forms = corpus.inflections(term)
    if not forms:
        return _Occurrences(np.zeros(0, np.int64), 0)
    starts = np.concatenate([corpus.positions(form) for form in forms])
    length = max(len(corpus.encode(form)) for form in forms)
    return _Occurrences(np.sort(starts), length)


def _spans_with_both(corpus: Corpus, term: _Occurrences, parent: _Occurrences) -> dict[int, int]:
    """The best stretches of text that run from the term to the parent or back, as start -> length."""
    inside_term = term.starts[:, None] + np.arange(term.length)
    parent_starts = np.setdiff1d(parent.starts, inside_term)  # "belt" in "seat belt" shows nothing
    if not len(parent_starts):
        return {}

    # Each occurrence of the term is paired twice: with the parent's nearest before it, and with its nearest after it.
    before = np.searchsorted(parent_starts, term.starts - parent.length, "right") - 1
    after = np.searchsorted(parent_starts, term.starts + term.length)
    nearest = np.concatenate([before, after]).clip(0, len(parent_starts) - 1)
    paired_parents = parent_starts[nearest]
    paired_terms = np.tile(term.starts, 2)

    starts = np.minimum(paired_terms, paired_parents)
    ends = np.maximum(paired_terms + term.length, paired_parents + parent.length)
    gaps = ends - starts - term.length - parent.length
    close_pairs = np.flatnonzero((gaps >= 0) & (gaps <= _LONGEST_GAP))
    best_first = close_pairs[np.argsort(np.abs(gaps[close_pairs] - _BEST_GAP), kind="stable")]

    spans: dict[int, int] = {}
    for pair in best_first:
        start = int(starts[pair])
        end = int(ends[pair])
        in_one_sentence = END_ID not in corpus.tokens[start:end]
        if in_one_sentence and _is_apart(start, spans):
            spans[start] = end - start
            if len(spans) == _QUOTES:
                break
    return spans


def _is_apart(start: int, other_starts: Iterable[int]) -> bool:
    return all(abs(start - other) > _APART for other in other_starts)
