"""Drafts: the name, notes and terms' notes that the owner has typed for a comparison, and has not saved.

Each is known by its comparison's saved name, which is empty for a new one. It also holds the version that was "seen"
when editing began, so that saving cannot overwrite a later one. A reload starts a new session, so assets/drafts.js
keeps a copy in the browser's tab.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from kindof.app.api.comparisons import Comparison
from kindof.app.panels.board import Message
from kindof.app.state.view import View
from kindof.app.views.widgets import components

_PARTS = ("name", "notes")
# Keys of Streamlit's session state.
_SEEN = "seen comparisons"
_RESTORED = "drafts restored"
_NOTED_TERMS = "noted terms"


def begin(saved_name: str, saved: Comparison | None) -> None:
    """Start a draft from the saved version, unless one is under way."""
    if saved_name not in _seen_by_name():
        _seen_by_name()[saved_name] = saved
        _set_term_notes(saved_name, saved.term_notes if saved else {})
    st.session_state.setdefault(_key("name", saved_name), saved_name)
    st.session_state.setdefault(_key("notes", saved_name), saved.notes if saved else "")


def seen(saved_name: str) -> Comparison | None:
    """The version that the draft began with, whatever others have done to it since."""
    return _seen_by_name().get(saved_name)


def field(part: str, saved_name: str) -> dict[str, Any]:
    """Arguments that tie a text widget to a draft's "name" or "notes"."""
    return {"key": _key(part, saved_name), "persist_state": "session"}


def term_field(term: str, saved_name: str) -> dict[str, Any]:
    """Arguments that tie a text widget to a draft's note on a term."""
    return {"key": _term_key(term, saved_name), "persist_state": "session"}


def typed(saved_name: str) -> dict[str, Any]:
    """The draft's "name", "notes" and "term_notes". A term keeps its note while it is not on show."""
    notes = {term: st.session_state.get(_term_key(term, saved_name), "") for term in _noted_terms(saved_name)}
    parts = {part: st.session_state[_key(part, saved_name)] for part in _PARTS}
    return {**parts, "term_notes": {term: note for term, note in notes.items() if note}}


def discard(saved_name: str) -> None:
    """The terms' notes are reset when the draft begins again."""
    _seen_by_name().pop(saved_name, None)
    for part in _PARTS:
        st.session_state.pop(_key(part, saved_name), None)


def discard_if_unedited(saved_name: str) -> None:
    version = seen(saved_name)
    if version is None:
        return
    if typed(saved_name) == {"name": version.name, "notes": version.notes, "term_notes": version.term_notes}:
        discard(saved_name)


def keep_in_browser(open_name: str, terms: Sequence[str]) -> None:
    """Give the tab a copy of the drafts. In a new session, first take back those that it holds.

    `terms` are those that have a field for a note, in order.
    """
    drafts = {saved_name: _as_json(saved_name) for saved_name in _seen_by_name()}
    data = {"drafts": drafts, "open": open_name, "terms": list(terms), "restored": _RESTORED in st.session_state}
    components.mount(components.component("mountDrafts", "drafts.js"), "unseen drafts", data, _restore)


def _as_json(saved_name: str) -> dict[str, Any]:
    version = seen(saved_name)
    if version is None:
        return {**typed(saved_name), "seen": None}
    seen_json = {"params": version.view.to_params(), "notes": version.notes, "term_notes": version.term_notes}
    return {**typed(saved_name), "seen": seen_json}


def _restore(message: Message) -> None:
    if _RESTORED in st.session_state:
        return
    for saved_name, draft in message["drafts"].items():
        version = draft["seen"]
        if version:
            view = View.from_params(version["params"])
            version = Comparison(saved_name, view, version["notes"], version.get("term_notes", {}))
        _seen_by_name()[saved_name] = version
        for part in _PARTS:
            st.session_state[_key(part, saved_name)] = draft[part]
        _set_term_notes(saved_name, draft.get("term_notes", {}))
    st.session_state[_RESTORED] = True


def _seen_by_name() -> dict[str, Comparison | None]:
    seen_by_name: dict[str, Comparison | None] = st.session_state.setdefault(_SEEN, {})
    return seen_by_name


def _set_term_notes(saved_name: str, notes: Mapping[str, str]) -> None:
    for term in [*_noted_terms(saved_name), *notes]:
        st.session_state[_term_key(term, saved_name)] = notes.get(term, "")


def _noted_terms(saved_name: str) -> dict[str, None]:
    """The terms that may have a note in the draft, as an ordered set."""
    terms: dict[str, None] = st.session_state.setdefault(_NOTED_TERMS, {}).setdefault(saved_name, {})
    return terms


def _term_key(term: str, saved_name: str) -> str:
    """The key of a term's note. From now on the draft knows of the term."""
    _noted_terms(saved_name)[term] = None
    return _key(f"note on {term!r}", saved_name)


def _key(part: str, saved_name: str) -> str:
    return f"{part} of {saved_name}"
