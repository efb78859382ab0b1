"""A corpus's terms as a table, each with its count and its best definition."""

from collections.abc import Callable
from itertools import islice

import pandas as pd

from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.errors import KindofError

USUAL_TOP = 200
FROM_SENTENCES = ["definition", "source"]  # the columns that quote the corpus


def corpus_terms(
    corpus: Corpus, top: int | None, defined: bool, sentences: bool, is_wanted: Callable[[str], bool] = bool
) -> pd.DataFrame:
    """The most characteristic terms first. With no `top`, there are `USUAL_TOP`, or all that are `defined`."""
    if top is not None and top < 1:
        raise KindofError(f"A list needs at least one term, not {top}.")
    if defined:
        terms = list(islice(filter(is_wanted, _defined_terms(corpus)), top))
    else:
        terms = _characteristic_terms(corpus, top or USUAL_TOP, is_wanted)
    counts = corpus.count_all_forms([corpus.term(term) for term in terms])
    definitions = definitions_of(corpus)

    rows = []
    for term, count in zip(terms, counts.tolist(), strict=True):
        best = next(iter(definitions.of(term)), None)
        about = (best.text, best.quote.source, best.kind) if best else (None, None, None)
        rows.append((term, count, *about))
    frame = pd.DataFrame(rows, columns=["term", "count", *FROM_SENTENCES, "defined_by"])
    return frame if sentences else frame.drop(columns=FROM_SENTENCES)


def _characteristic_terms(corpus: Corpus, top: int, is_wanted: Callable[[str], bool]) -> list[str]:
    """It looks further down until it has `top` wanted terms, or the corpus has no more."""
    size = top
    while True:
        found = characteristic_terms(corpus, size)
        terms = list(islice(filter(is_wanted, found), top))
        if len(terms) == top or len(found) < size:
            return terms
        size *= 2


def _defined_terms(corpus: Corpus) -> list[str]:
    """The characteristic ones in their order, then the others by falling count. A term with two names is given once."""
    definitions = definitions_of(corpus)
    names = list(definitions.terms())
    counts = corpus.count_all_forms([corpus.term(name) for name in names])
    by_count = [corpus.spelling(names[index]) for index in (-counts).argsort(kind="stable")]

    term_by_definition: dict[object, str] = {}
    for term in characteristic_terms(corpus, USUAL_TOP) + by_count:
        for best in definitions.of(term)[:1]:
            term_by_definition.setdefault(best.quote, term)
    return list(term_by_definition.values())
