"""Present: save the view as a comparison, show it in large type, or export it."""

from dataclasses import replace

import streamlit as st

from kindof.app.export import report
from kindof.app.panels.slides import slides
from kindof.app.state import comparisons
from kindof.app.state.comparisons import Comparison
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError

_PRESENTED = 10  # candidates; more would not fit a screen in large type


def page(session: Session) -> None:
    saved = comparisons.saved(session.library)
    if not guidance.has_runs(session):
        for comparison in saved.values():  # their runs are gone, but notes are the user's own work
            st.expander(escaped(f"Notes of “{comparison.name}”")).text(comparison.notes)
        return
    view, terms, shown = session.view, comparisons.terms_of(session), session.loaded()
    if view.presenting:
        deck = slides(session, shown, terms, min(view.top, _PRESENTED)) | {"exit": {"set": {"presenting": False}}}
        components.draw_board("presentation", session, shown, [deck], interactive=False)
        return
    side, main = st.columns([1, 3], gap="medium")
    with side:
        _saved_ones(session, saved)
        if session.owner:
            current = _editor(session, _opened(view.comparison, saved), terms)
        else:
            current = _reader(session, saved.get(view.comparison), terms)
    with main:
        with pickers.toolbar():
            begin = {"on_click": view.update, "args": ({"presenting": True},)}
            st.button("Start presenting", type="primary", icon=":material/play_arrow:", **begin)  # type: ignore[arg-type]
            _export(session, current)
            st.space("stretch")
            pickers.data(session)
            pickers.runs(session, shown)
            pickers.filters(session)
            pickers.link(session, shown)
        components.draw_board("preview", session, shown, [slides(session, shown, terms, view.top)], interactive=False)


def _saved_ones(session: Session, saved: dict[str, Comparison]) -> None:
    def switch(name: str) -> None:
        if not session.view.comparison:
            st.session_state["unsaved view"] = session.view
        unsaved = st.session_state.get("unsaved view") or replace(session.view, comparison="")
        st.session_state["view"] = saved[name].view if name else unsaved
        if st.session_state.get(f"seen of {name}") != saved.get(name):
            _forget(name)

    if saved:
        opened = components.tied(
            "comparison", session.view.comparison if session.view.comparison in saved else "", switch
        )
        label = lambda name: name or "A new one"  # noqa: E731
        st.selectbox("Comparison", ["", *sorted(saved)], format_func=label, **opened)


def _opened(name: str, saved: dict[str, Comparison]) -> Comparison | None:
    """The comparison as it was when its editing began, whatever others have done to it since."""
    if name in saved:
        st.session_state.setdefault(f"seen of {name}", saved[name])
    opened: Comparison | None = st.session_state.get(f"seen of {name}")
    return opened


def _forget(name: str) -> None:
    for field in ("name", "notes", "seen", "refusal"):
        st.session_state.pop(f"{field} of {name}", None)


def _reader(session: Session, opened: Comparison | None, terms: list[str]) -> Comparison:
    pickers.pinned(session, "Terms", terms, wrap=True)
    name, notes = (opened.name, opened.notes) if opened else ("", "")
    st.text(notes)
    return comparisons.from_selection(session, name, notes)


def _editor(session: Session, opened: Comparison | None, terms: list[str]) -> Comparison:
    @components.refusing()
    def delete(seen: Comparison) -> None:
        comparisons.delete(session.library, seen)
        _forget(key)

    key = opened.name if opened else ""
    name = st.text_input("Name", key, key=f"name of {key}", persist_state="session").strip()
    pickers.pinned(session, "Terms", terms, wrap=True)
    notes = st.text_area("Notes", opened.notes if opened else "", key=f"notes of {key}", persist_state="session")
    current = comparisons.from_selection(session, name, notes)
    with pickers.toolbar():
        updating = opened is not None and name == opened.name
        pressed = st.button("Save changes" if updating else "Save", icon=":material/save:", key="save comparison")
        if opened:
            with st.popover("Delete", key=f"delete {key}"):
                st.caption(escaped(f"Delete “{key}” and its notes? Its runs stay."))
                st.button("Delete it", type="primary", on_click=delete, args=(opened,))
            st.caption("Saved" if current == opened else "Unsaved changes", width="content")
    if pressed:
        try:
            comparisons.save(session.library, current, over=opened if updating else None)
        except KindofError as error:  # kept, since the other's change draws the page again
            st.session_state[f"refusal of {key}"] = (name, str(error))
        else:
            _forget(key)
            _forget(name)
            session.view.update({"comparison": name, "corpus": current.view.corpus, "runs": current.view.runs})
            st.rerun()
    refused_name, reason = st.session_state.get(f"refusal of {key}", (None, ""))
    if refused_name == name:
        st.error(escaped(reason))
    return current


def _export(session: Session, comparison: Comparison) -> None:
    with st.popover("Export", icon=":material/download:", key="export"):
        st.caption("One HTML file that opens anywhere, with no server and no network. Its sliders and charts work.")
        sentences = session.sentences and st.checkbox("Include sentences from the corpus as evidence")
        named = replace(comparison, name=comparison.name or "kindof comparison")
        made = lambda: report.to_html(session.library, named, sentences)  # noqa: E731
        st.download_button("Download the report", made, "kindof-report.html", "text/html", on_click="ignore")
