"""The side of the Present page: open a saved comparison and, as the owner, edit, save or delete it.

Streamlit's session state keeps a draft of each comparison that is being edited, under keys that end in its saved name:
the typed "name" and "notes", the version that was "seen" when editing began, and the last "refusal" of a save.
A comparison that is not saved yet has the empty name.
"""

from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.api.comparisons import Comparison
from kindof.app.state.session import Session
from kindof.app.views.widgets import address, components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError

_UNSAVED_VIEW = "unsaved view"  # what the visitor was looking at before they opened a saved comparison


def draw(session: Session, saved: dict[str, Comparison]) -> Comparison:
    """Draw the form, and return the comparison as it stands there, saved or not."""
    name = session.view.comparison
    if saved:
        _picker(session, saved)
    if not session.owner:
        return _reader(session, saved.get(name))

    # The editor keeps to the version that editing began with, whatever others have done to it since.
    if name in saved:
        st.session_state.setdefault(_key("seen", name), saved[name])
    return _editor(session, st.session_state.get(_key("seen", name)))


def _picker(session: Session, saved: dict[str, Comparison]) -> None:
    name = session.view.comparison if session.view.comparison in saved else ""
    st.selectbox(
        "Comparison",
        ["", *sorted(saved)],
        format_func=lambda option: option or "A new one",
        **components.tied("comparison", name, partial(_open, session, saved)),
    )


def _open(session: Session, saved: dict[str, Comparison], name: str) -> None:
    if not session.view.comparison:
        st.session_state[_UNSAVED_VIEW] = session.view

    if name:
        address.replace_view(saved[name].view)
    else:
        address.replace_view(st.session_state.get(_UNSAVED_VIEW) or replace(session.view, comparison=""))

    if st.session_state.get(_key("seen", name)) != saved.get(name):  # someone has saved another version meanwhile
        _discard_draft(name)


def _reader(session: Session, opened: Comparison | None) -> Comparison:
    pickers.pinned(session, "Terms", session.presented_terms, wrap=True)
    name = opened.name if opened else ""
    notes = opened.notes if opened else ""
    st.text(notes)
    return session.as_comparison(name, notes)


def _editor(session: Session, opened: Comparison | None) -> Comparison:
    saved_name = opened.name if opened else ""
    saved_notes = opened.notes if opened else ""
    name = st.text_input("Name", saved_name, key=_key("name", saved_name), persist_state="session").strip()
    pickers.pinned(session, "Terms", session.presented_terms, wrap=True)
    notes = st.text_area("Notes", saved_notes, key=_key("notes", saved_name), persist_state="session")
    edited = session.as_comparison(name, notes)
    replaced = opened if name == saved_name else None  # under another name, it is saved as a new comparison

    with pickers.toolbar():
        pressed = st.button("Save changes" if replaced else "Save", icon=":material/save:", key="save comparison")
        if opened:
            _delete_button(session, opened)
            st.caption("Saved" if edited == opened else "Unsaved changes", width="content")
    if pressed:
        _save(session, edited, replaced, saved_name)

    refused_name, reason = st.session_state.get(_key("refusal", saved_name), (None, ""))
    if refused_name == name:
        st.error(escaped(reason))
    return edited


def _save(session: Session, edited: Comparison, replaced: Comparison | None, saved_name: str) -> None:
    try:
        session.workspace.comparisons.save(edited, over=replaced)
    except KindofError as error:
        # The reason is kept, since the other person's change is about to draw the page again.
        st.session_state[_key("refusal", saved_name)] = (edited.name, str(error))
        return

    _discard_draft(saved_name)
    _discard_draft(edited.name)
    session.view.update({"comparison": edited.name, "corpus": edited.view.corpus, "runs": edited.view.runs})
    st.rerun()


def _delete_button(session: Session, opened: Comparison) -> None:
    @components.refusing()
    def delete() -> None:
        session.workspace.comparisons.delete(opened)
        _discard_draft(opened.name)

    with st.popover("Delete", key=f"delete {opened.name}"):
        st.caption(escaped(f"Delete “{opened.name}” and its notes? Its runs stay."))
        st.button("Delete it", type="primary", on_click=delete)


def _key(part: str, name: str) -> str:
    return f"{part} of {name}"


def _discard_draft(name: str) -> None:
    for part in ("name", "notes", "seen", "refusal"):
        st.session_state.pop(_key(part, name), None)
