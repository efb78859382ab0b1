"""Pair: to what degree is one term a kind of another, and the other way round?"""

import streamlit as st

from kindof.app.panels import evidence as pairs
from kindof.app.panels.board import row, sliders, text
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, pickers


def page(session: Session) -> None:
    if not guidance.has_runs(session):
        return
    view, shown = session.view, session.loaded()
    with pickers.toolbar():
        st.text("To what degree is")
        st.text_input("Term", label_visibility="collapsed", width=220, **pickers.bound(view, "term", session.term))
        st.text("a kind of")
        other = pickers.bound(view, "candidate")
        st.text_input("Hypernym", placeholder="Type a second term", label_visibility="collapsed", width=220, **other)
        st.space("stretch")
        pickers.data(session)
        pickers.runs(session, shown)
        pickers.link(session, shown)
    if not view.candidate.strip():
        st.caption("Type a second term and press Enter. Each run grades the pair in both directions.")
        return
    legend = "Scores compare only within a run. A true “kind of” ranks or grades higher than its reverse."
    evidence = [panel for one in shown for panel in pairs.evidence(session, one, session.term, view.candidate)]
    panels = [
        pairs.both_ways(shown, session.term, view.candidate, session.filters),
        text(legend),
        sliders(shown),
        row(*evidence),
    ]
    components.draw_board("pair", session, shown, panels)
    guidance.demo_notice(session)
