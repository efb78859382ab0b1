"""A sentence that shows the analyst what a term means in the corpus."""

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote, quotes
from kindof.engine.lexicon.stop_words import stop_words

_CONSIDERED = 20  # occurrences, spread over the corpus
_BEST_LENGTH = 140  # characters


def example(corpus: Corpus, term: str, unlike: Quote | None) -> Quote | None:
    """`unlike` is the sentence that defines the term, which is on show already."""
    uses = corpus.spans(corpus.read(term))
    if not len(uses.starts):
        return None
    step = len(uses.starts) // _CONSIDERED + 1
    shown = _text(unlike) if unlike else ""
    others = [quote for quote in quotes(corpus, uses.starts[::step], uses.lengths[::step]) if _text(quote) not in shown]
    return min(others, key=lambda quote: (_may_modify(quote), abs(len(_text(quote)) - _BEST_LENGTH)), default=None)


def _may_modify(quote: Quote) -> bool:
    """Whether the next word could be a noun, as in "mass murderer", which says nothing of mass."""
    next_word = quote.after.removeprefix(" ").partition(" ")[0]
    return next_word[:1].isalpha() and next_word.lower() not in stop_words()


def _text(quote: Quote) -> str:
    return (quote.before + quote.marked + quote.after).strip("… ")
