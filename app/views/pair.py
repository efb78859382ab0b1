"""Pair: to what degree is one term a kind of another, and the other way round?"""

import streamlit as st

from kindof.app.panels import pairs
from kindof.app.panels.board import row, sliders, text
from kindof.app.views import components, guidance, pickers
from kindof.app.visit import Visit


def page(visit: Visit) -> None:
    if not guidance.has_runs(visit):
        return
    view, shown = visit.view, visit.loaded()
    with pickers.toolbar():
        st.text("To what degree is")
        st.text_input("Term", label_visibility="collapsed", width=220, **pickers.bound(view, "term", visit.term))
        st.text("a kind of")
        other = pickers.bound(view, "candidate")
        st.text_input("Hypernym", placeholder="Type a second term", label_visibility="collapsed", width=220, **other)
        st.space("stretch")
        pickers.data(visit)
        pickers.runs(visit, shown)
        pickers.link(visit, shown)
    if not view.candidate.strip():
        st.caption("Type a second term and press Enter. Each run grades the pair in both directions.")
        return
    legend = "Scores compare only within a run. A true “kind of” ranks or grades higher than its reverse."
    evidence = [panel for one in shown for panel in pairs.evidence(visit, one, visit.term, view.candidate)]
    panels = [
        pairs.both_ways(shown, visit.term, view.candidate, visit.filters),
        text(legend),
        sliders(shown),
        row(*evidence),
    ]
    components.draw_board("pair", visit, shown, panels)
    guidance.demo_notice(visit)
