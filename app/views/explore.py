"""Explore: one term's candidates under each run."""

import streamlit as st

from kindof.app.panels.lists import lists
from kindof.app.views import components, guidance, pickers
from kindof.app.visit import Visit
from kindof.app.wording import counted
from kindof.engine.datasets import demo
from kindof.engine.evaluation.metrics import ANSWERS
from kindof.engine.filters import Filters
from kindof.engine.text.corpus import Corpus
from kindof.engine.text.examples import example_terms, near_matches
from kindof.engine.text.tokens import normalise


def page(visit: Visit) -> None:
    corpus, view = visit.corpus, visit.view
    if corpus is None or not visit.shown:
        guidance.nothing_built(visit)
        guidance.demo_notice(visit)
        pickers.data(visit)
        return
    examples = demo.EXAMPLES if visit.is_demo else example_terms(corpus, visit.gold)
    term = view.term or examples[0]
    near = near_matches(corpus, normalise(term))
    offers = {"Did you mean": near} if near else {"Try": [other for other in examples if other != demo.ALPHA_EXAMPLE]}
    if visit.is_demo and not near:
        offers["or drag α on"] = [demo.ALPHA_EXAMPLE]
    with st.container(horizontal=True, vertical_alignment="center"):
        components.draw_search(view, corpus.id, term, offers)
        pickers.data(visit)
    st.caption(components.escaped(_about(visit, corpus, term)))
    shown = visit.loaded()
    components.draw_board("lists", view, shown, [lists(shown, term, Filters(), ANSWERS, visit.gold)])
    guidance.demo_notice(visit)


def _about(visit: Visit, corpus: Corpus, term: str) -> str:
    key = normalise(term)
    times, name = counted(int(corpus.count([key])[0]), "time"), visit.library.name_of("corpora", corpus.id)
    line = f"“{term[:80]}” occurs {times} in {name}."
    if visit.gold and (found := visit.gold.find(key) or visit.gold.find(corpus.lemma(key))):
        split, entry = found
        line += f" ✓ marks its gold hypernyms ({split} split): {', '.join(entry.hypernyms)}."
    return line
