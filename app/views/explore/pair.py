"""Pair: to what degree is one term a kind of another, and the other way round?"""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.columns import Column
from kindof.app.panels import evidence
from kindof.app.panels.board import row, sliders, text
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, pickers

_BOX_WIDTH = 220


def section(session: Session, bar: DeltaGenerator) -> None:
    with bar:
        _question(session)
    guidance.sending_notice(session)
    candidate = session.view.candidate
    columns = session.load_columns([session.term, candidate] if candidate.strip() else [])
    _toolbar(session, columns)
    if not candidate.strip():
        st.caption("Type a second term and press Enter. Each run grades the pair in both directions.")
        return

    evidence_panels = []
    for column in columns:
        evidence_panels += evidence.evidence(session, column, session.term, candidate)
    panels = [
        evidence.both_ways(columns, session.term, candidate, session.filters),
        text("Scores compare only within a run. A true “kind of” ranks or grades higher than its reverse."),
        sliders(columns),
        row(*evidence_panels),
    ]
    components.draw_board("pair", session, columns, panels)
    guidance.demo_notice(session)


def _question(session: Session) -> None:
    view = session.view
    with pickers.toolbar():
        st.text("To what degree is")
        st.text_input(
            "Term", label_visibility="collapsed", width=_BOX_WIDTH, **pickers.bound(view, "term", session.term)
        )
        st.text("a kind of")
        st.text_input(
            "Hypernym",
            placeholder="Type a second term",
            label_visibility="collapsed",
            width=_BOX_WIDTH,
            **pickers.bound(view, "candidate"),
        )


def _toolbar(session: Session, columns: list[Column]) -> None:
    with pickers.toolbar():
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.filters(session)
        st.space("stretch")
        pickers.link(session, columns)
