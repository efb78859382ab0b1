"""Drafts: the name and notes that the owner has typed for a comparison, and has not saved.

Each is known by its comparison's saved name, which is empty for a new one. It also holds the version that was "seen"
when editing began, so that saving cannot overwrite a later one. A reload starts a new session, so assets/drafts.js
keeps a copy in the browser's tab.
"""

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


def begin(saved_name: str, saved: Comparison | None) -> None:
    """Start a draft from the saved version, unless one is under way."""
    _seen_by_name().setdefault(saved_name, saved)
    st.session_state.setdefault(_key("name", saved_name), saved_name)
    st.session_state.setdefault(_key("notes", saved_name), saved.notes if saved else "")


def seen(saved_name: str) -> Comparison | None:
    """The version that the draft began with, whatever others have done to it since."""
    return _seen_by_name().get(saved_name)


def field(part: str, saved_name: str) -> dict[str, Any]:
    """Arguments that tie a text widget to a draft's "name" or "notes"."""
    return {"key": _key(part, saved_name), "persist_state": "session"}


def discard(saved_name: str) -> None:
    _seen_by_name().pop(saved_name, None)
    for part in _PARTS:
        st.session_state.pop(_key(part, saved_name), None)


def discard_if_unedited(saved_name: str) -> None:
    version = seen(saved_name)
    if version and _typed(saved_name) == {"name": version.name, "notes": version.notes}:
        discard(saved_name)


def keep_in_browser(open_name: str) -> None:
    """Give the tab a copy of the drafts. In a new session, first take back those that it holds."""
    drafts = {saved_name: _as_json(saved_name) for saved_name in _seen_by_name()}
    data = {"drafts": drafts, "open": open_name, "restored": _RESTORED in st.session_state}
    components.mount(components.component("mountDrafts", "drafts.js"), "unseen drafts", data, _restore)


def _typed(saved_name: str) -> dict[str, str]:
    return {part: st.session_state[_key(part, saved_name)] for part in _PARTS}


def _as_json(saved_name: str) -> dict[str, Any]:
    version = seen(saved_name)
    seen_json = {"params": version.view.to_params(), "notes": version.notes} if version else None
    return {**_typed(saved_name), "seen": seen_json}


def _restore(message: Message) -> None:
    if _RESTORED in st.session_state:
        return
    for saved_name, draft in message["drafts"].items():
        version = draft["seen"]
        if version:
            version = Comparison(saved_name, View.from_params(version["params"]), version["notes"])
        _seen_by_name()[saved_name] = version
        for part in _PARTS:
            st.session_state[_key(part, saved_name)] = draft[part]
    st.session_state[_RESTORED] = True


def _seen_by_name() -> dict[str, Comparison | None]:
    seen_by_name: dict[str, Comparison | None] = st.session_state.setdefault(_SEEN, {})
    return seen_by_name


def _key(part: str, saved_name: str) -> str:
    return f"{part} of {saved_name}"
