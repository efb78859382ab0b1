"""A corpus's terms as a table, each with its count and its best definition."""

import pandas as pd

from kindof.engine.corpus.characteristic_terms import characteristic_terms
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of

USUAL_TOP = 200
FROM_SENTENCES = ["definition", "source"]  # the columns that quote the corpus


def corpus_terms(corpus: Corpus, top: int | None, defined: bool) -> pd.DataFrame:
    """The most characteristic terms first. With no `top`, there are `USUAL_TOP`, or all that are `defined`."""
    terms = _defined_terms(corpus)[:top] if defined else characteristic_terms(corpus, top or USUAL_TOP)
    counts = corpus.count_all_forms([corpus.term(term) for term in terms])
    definitions = definitions_of(corpus)

    rows = []
    for term, count in zip(terms, counts.tolist(), strict=True):
        best = next(iter(definitions.of(term)), None)
        about = (best.text, best.quote.source, best.kind) if best else (None, None, None)
        rows.append((term, count, *about))
    return pd.DataFrame(rows, columns=["term", "count", *FROM_SENTENCES, "defined_by"])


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
