"""A few sentences that use a term, for the models that read it in context."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.quotes import Quote, quotes
from kindof.engine.text.heads import up_to_head

_USES = 6
_SHORTEST_SENTENCE = 8  # words; a heading or a cell of a table says little
_CACHED_TERMS = 64  # several methods ask for the same term in turn


class Uses(NamedTuple):
    of: str  # the term, or the longest end of it that the corpus has
    quotes: list[Quote]  # spread over the text, in its order. Empty if the corpus lacks even the term's head


@lru_cache(_CACHED_TERMS)
def uses(corpus: Corpus, term: str) -> Uses:
    for name in dict.fromkeys([term, term.replace(" ", "-"), term.replace("-", " "), *suffixes(up_to_head(term))]):
        starts, lengths = corpus.spans(name)
        if not len(starts):
            continue
        picked = _spread(len(starts), 2 * _USES)  # some will be headings or repeats
        found = list({_words(quote): quote for quote in quotes(corpus, starts[picked], lengths[picked])}.values())
        found = [quote for quote in found if len(_words(quote)) >= _SHORTEST_SENTENCE] or found
        is_whole = name.replace("-", " ") == term.replace("-", " ")
        return Uses(term if is_whole else name, [found[place] for place in _spread(len(found), _USES)])
    return Uses(term, [])


def window(quote: Quote, before: int, after: int) -> tuple[str, str]:
    """At most so many words on each side of the marked ones."""
    words_before = quote.before.removeprefix("…").split()
    words_after = quote.after.removesuffix("…").split()
    return " ".join(words_before[max(len(words_before) - before, 0) :]), " ".join(words_after[:after])


def _words(quote: Quote) -> tuple[str, ...]:
    return tuple((quote.before + quote.marked + quote.after).split())


def _spread(total: int, count: int) -> list[int]:
    """Up to `count` places at even steps. The first is 0, since a text tends to explain a term at its first use."""
    return sorted(set(np.linspace(0, total - 1, count).astype(int).tolist()))
