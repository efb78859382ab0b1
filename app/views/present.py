"""Present: save the view as a comparison, show it in large type, or export it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.api.comparisons import Comparison
from kindof.app.export.comparison import to_html
from kindof.app.panels.slides import slides
from kindof.app.state.session import Session
from kindof.app.views.widgets import comparison_form, components, guidance, pickers
from kindof.app.views.widgets.components import escaped

_MAX_PRESENTED_CANDIDATES = 10  # more would not fit a screen in large type


def page(session: Session) -> None:
    saved = session.workspace.comparisons.all()
    if not guidance.has_runs(session):
        for comparison in saved.values():  # their runs are gone, but notes are the user's own work
            st.expander(escaped(f"Notes of “{comparison.name}”")).text(comparison.notes)
        return

    columns = session.load_columns()
    if session.view.presenting:
        _present(session, columns)
        return

    side, main = st.columns([1, 3], gap="medium")
    with side:
        comparison = comparison_form.draw(session, saved)
    with main:
        _toolbar(session, columns, comparison)
        preview = slides(session, columns, session.presented_terms, session.view.top)
        components.draw_board("preview", session, columns, [preview], interactive=False)


def _present(session: Session, columns: list[Column]) -> None:
    top = min(session.view.top, _MAX_PRESENTED_CANDIDATES)
    full_screen = slides(session, columns, session.presented_terms, top)
    full_screen["exit"] = {"set": {"presenting": False}}
    components.draw_board("presentation", session, columns, [full_screen], interactive=False)


def _toolbar(session: Session, columns: list[Column], comparison: Comparison) -> None:
    with pickers.toolbar():
        st.button(
            "Start presenting",
            type="primary",
            icon=":material/play_arrow:",
            on_click=session.view.update,
            args=({"presenting": True},),
        )
        _export(session, comparison)
        st.space("stretch")
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.filters(session)
        pickers.link(session, columns)


def _export(session: Session, comparison: Comparison) -> None:
    with st.popover("Export", icon=":material/download:", key="export"):
        st.caption("One HTML file that opens anywhere, with no server and no network. Its sliders and charts work.")
        sentences = session.sentences and st.checkbox("Include sentences from the corpus as evidence")
        titled = replace(comparison, name=comparison.name or "kindof comparison")
        make_file = partial(to_html, session.workspace, titled, sentences)
        st.download_button("Download the report", make_file, "kindof-report.html", "text/html", on_click="ignore")
