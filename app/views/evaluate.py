"""Evaluate: how each run does on a gold set, following α."""

import streamlit as st

from kindof.app.panels.board import sliders
from kindof.app.panels.metrics import hypernym_frequency_chart, metrics_table
from kindof.app.views import components, guidance, pickers
from kindof.app.visit import Visit
from kindof.engine.evaluation.results import Scope


def page(visit: Visit) -> None:
    view = visit.view
    with st.container(horizontal=True, vertical_alignment="center"):
        if visit.evaluated:
            pickers.choice(view, "split", "Split", {"test": "Test split", "validation": "Validation split"})
            pickers.choice(view, "only", "Terms", {"all": "All terms", "concepts": "Concepts", "entities": "Entities"})
        pickers.data(visit)
    if not visit.shown:
        guidance.nothing_built(visit)
    elif not visit.evaluated:
        st.info("Metrics need a gold set: terms with known hypernyms. See `kindof gold add` and `kindof evaluate`.")
    else:
        scope, shown = Scope(view.split, view.only), [one for one, _ in visit.evaluated]
        figures = [metrics_table(visit.evaluated, scope), hypernym_frequency_chart(visit.evaluated, scope)]
        components.draw_board("metrics", view, shown, [sliders(shown), *figures])
    guidance.demo_notice(visit)
