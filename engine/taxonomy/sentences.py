"""Sentences that help to judge a proposed parent: the ones in which it stands close to the term."""

from collections.abc import Iterable

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.occurrences import Occurrences
from kindof.engine.corpus.quotes import Quote, quotes
from kindof.engine.text.markers import END_ID

_QUOTES = 3
_SAMPLED_OCCURRENCES = 6  # of the term alone, spread over the corpus

# These are in tokens.
_LONGEST_GAP = 12  # between the term and the parent
_BEST_GAP = 2.1  # two, as in "X is a Y" and "Y such as X"; the fraction puts three ahead of one
_APART = 2 * _LONGEST_GAP  # places that are no further apart would quote much the same words


def supporting(corpus: Corpus, term: str, parent: str) -> tuple[list[Quote], list[Quote]]:
    """Quotes with both terms, marked from one to the other, and then, to make up the number, with the term alone."""
    of_term = corpus.spans(term)
    if not len(of_term.starts):
        return [], []
    together = _spans_with_both(corpus, of_term, corpus.spans(parent))

    step = len(of_term.starts) // _SAMPLED_OCCURRENCES + 1
    alone = [start for start in of_term.starts[::step].tolist() if _is_apart(start, together)]
    alone = alone[: _QUOTES - len(together)]

    starts = [*together, *alone]
    lengths = [*together.values(), *of_term.lengths[np.searchsorted(of_term.starts, alone)].tolist()]
    quoted = quotes(corpus, np.array(starts, np.int64), np.array(lengths, np.int64))
    return quoted[: len(together)], quoted[len(together) :]


def _spans_with_both(corpus: Corpus, term: Occurrences, parent: Occurrences) -> dict[int, int]:
    """The best stretches of text that run from the term to the parent or back, as start -> length."""
    inside_term = term.starts[:, None] + np.arange(term.lengths.max())
    is_outside = ~np.isin(parent.starts, inside_term[inside_term < (term.starts + term.lengths)[:, None]])
    parent_starts = parent.starts[is_outside]  # "belt" in "seat belt" shows nothing
    parent_ends = parent_starts + parent.lengths[is_outside]
    if not len(parent_starts):
        return {}

    # Each occurrence of the term is paired twice: with the parent's nearest before it, and with its nearest after it.
    before = np.searchsorted(parent_ends, term.starts, "right") - 1
    after = np.searchsorted(parent_starts, term.starts + term.lengths)
    nearest = np.concatenate([before, after]).clip(0, len(parent_starts) - 1)
    term_starts = np.tile(term.starts, 2)
    term_ends = np.tile(term.starts + term.lengths, 2)

    starts = np.minimum(term_starts, parent_starts[nearest])
    ends = np.maximum(term_ends, parent_ends[nearest])
    gaps = np.maximum(term_starts, parent_starts[nearest]) - np.minimum(term_ends, parent_ends[nearest])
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
