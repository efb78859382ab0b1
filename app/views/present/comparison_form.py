"""The side of the Present page: open a saved comparison and, as the owner, edit, save or delete it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.api.comparisons import Comparison
from kindof.app.state.session import Session
from kindof.app.state.view import View
from kindof.app.views.present import drafts
from kindof.app.views.widgets import address, components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError

# Keys of Streamlit's session state.
_UNSAVED_VIEW = "unsaved view"  # what the visitor was looking at before they opened a saved comparison
_JUST_SAVED = "just saved"  # the view of a comparison that is open only because the visitor has saved it
_REFUSAL = "refused save"  # the draft's saved name and its typed name, with the reason


def draw(session: Session, saved: dict[str, Comparison]) -> Comparison:
    """Draw the form, and return the comparison as it stands there, saved or not."""
    picker(session, saved)
    name = session.view.comparison
    if not session.owner:
        return _reader(session, saved.get(name))

    # If someone deletes the comparison that is being edited, its draft stays.
    saved_name = name if name in saved or drafts.seen(name) else ""
    drafts.begin(saved_name, saved.get(saved_name))
    edited = _editor(session, saved, saved_name)
    drafts.keep_in_browser(saved_name)
    return edited


def picker(session: Session, saved: dict[str, Comparison]) -> None:
    if not saved:
        return
    name = session.view.comparison if session.view.comparison in saved else ""
    st.selectbox(
        "Comparison",
        ["", *sorted(saved)],
        format_func=lambda option: option or "A new one",
        **components.tied("comparison", name, partial(_open, session, saved)),
    )


def delete_button(session: Session, opened: Comparison) -> None:
    @components.refusing()
    def delete() -> None:
        session.workspace.comparisons.delete(opened)
        drafts.discard(opened.name)
        _open(session, {}, "")

    with st.popover("Delete", key=f"delete {opened.name}"):
        st.caption(escaped(f"Delete “{opened.name}” and its notes? Its runs stay."))
        st.button("Delete it", type="primary", on_click=delete)


def close_if_just_saved(session: Session) -> None:
    """For the other pages, before they choose anything: saving must not turn their defaults into choices."""
    if st.session_state.pop(_JUST_SAVED, None) == session.view:
        session.view = _own_view(session)
        address.replace_view(session.view)


def notice(session: Session) -> None:
    """For the other pages: say that a comparison has made their choices, and offer to leave it."""
    if not session.view.comparison:
        return
    with pickers.toolbar():
        st.caption(escaped(f"Showing the comparison “{session.view.comparison}”."), width="content")
        st.button("Leave it", type="tertiary", icon=":material/close:", on_click=_open, args=(session, {}, ""))


def _open(session: Session, saved: dict[str, Comparison], name: str) -> None:
    """Show a comparison as it was saved. Any other name leads back to the visitor's own view."""
    if not session.view.comparison:
        st.session_state[_UNSAVED_VIEW] = session.view

    if name in saved:
        address.replace_view(replace(saved[name].view, comparison=name))
        drafts.discard_if_unedited(name)  # someone may have saved another version since it began
    else:
        address.replace_view(_own_view(session))


def _own_view(session: Session) -> View:
    """The view from before a comparison was opened. After a link or a reload there is none, so the pins are dropped."""
    unpinned = replace(session.view)
    unpinned.follow_new_work()
    view: View = st.session_state.get(_UNSAVED_VIEW, unpinned)
    return view


def _reader(session: Session, opened: Comparison | None) -> Comparison:
    pickers.pinned(session, "Terms", session.presented_terms, wrap=True)
    if opened is None:
        return session.as_comparison("", "")
    st.text(opened.notes)
    shown = session.as_comparison(opened.name, opened.notes)
    if not _is_as_saved(shown, opened):
        st.caption("What is on show differs from the saved comparison.")
    return shown


def _editor(session: Session, saved: dict[str, Comparison], saved_name: str) -> Comparison:
    with st.container(key="draft"):
        name = st.text_input("Name", **drafts.field("name", saved_name)).strip()
        pickers.pinned(session, "Terms", session.presented_terms, wrap=True)
        notes = st.text_area("Notes", **drafts.field("notes", saved_name))
    edited = session.as_comparison(name, notes)
    opened = drafts.seen(saved_name)
    replaced = opened if name == saved_name else None  # under another name, it is saved as a new comparison

    with pickers.toolbar():
        pressed = st.button("Save changes" if replaced else "Save", icon=":material/save:", key="save comparison")
        if opened:
            delete_button(session, opened)
            _status(session, saved, edited, opened)
    if pressed:
        _save(session, edited, replaced, saved_name)

    refused_names, reason = st.session_state.get(_REFUSAL, (None, ""))
    if refused_names == (saved_name, name):
        st.error(escaped(reason))
    return edited


def _status(session: Session, saved: dict[str, Comparison], edited: Comparison, opened: Comparison) -> None:
    def discard() -> None:
        drafts.discard(opened.name)
        st.session_state.pop(_REFUSAL, None)
        _open(session, saved, opened.name)

    if saved.get(opened.name) != opened:
        st.caption("Changed or deleted elsewhere", width="content")
        st.button("Discard my version", type="tertiary", icon=":material/undo:", on_click=discard)
    elif _is_as_saved(edited, opened):
        st.caption("Saved", width="content")
    else:
        st.caption("Unsaved changes", width="content")
        st.button("Discard changes", type="tertiary", icon=":material/undo:", on_click=discard)


def _is_as_saved(shown: Comparison, saved: Comparison) -> bool:
    scorer = saved.view.scorer or shown.view.scorer  # a comparison that names no scorer has its gold set's own
    return shown == replace(saved, view=replace(saved.view, scorer=scorer))


def _save(session: Session, edited: Comparison, replaced: Comparison | None, saved_name: str) -> None:
    try:
        session.workspace.comparisons.save(edited, over=replaced)
    except KindofError as error:
        # The reason is kept, since the other person's change is about to draw the page again.
        st.session_state[_REFUSAL] = ((saved_name, edited.name), str(error))
        return

    st.session_state.pop(_REFUSAL, None)
    drafts.discard(saved_name)
    drafts.discard(edited.name)
    if not session.view.comparison or _JUST_SAVED in st.session_state:
        st.session_state[_JUST_SAVED] = edited.view
    _open(session, {edited.name: edited}, edited.name)
    st.rerun()
