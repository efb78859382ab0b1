"""The side of the Present page: open a saved comparison and, as the owner, edit, save or delete it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.api.comparisons import Comparison
from kindof.app.state.session import Session
from kindof.app.state.view import MAX_PINNED, View
from kindof.app.views.present import drafts
from kindof.app.views.widgets import address, components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError

_NOTE_HEIGHT = 68  # pixels: two lines
# Keys of Streamlit's session state.
_UNSAVED_VIEW = "unsaved view"  # what the visitor was looking at before they opened a saved comparison
_JUST_SAVED = "just saved"  # the view of a comparison that is open only because the visitor has saved it
_REFUSAL = "refused save"  # the draft's saved name and its typed name, with the reason


def on_show(session: Session, saved: dict[str, Comparison], terms: list[str]) -> Comparison:
    """The comparison as it stands, saved or not: the view, with the owner's draft or else the saved name and notes."""
    if session.owner:
        saved_name = _saved_name(session, saved)
        drafts.begin(saved_name, saved.get(saved_name))
        typed = drafts.typed(saved_name)
        shown = replace(session.as_comparison(typed["name"].strip(), typed["notes"]), term_notes=typed["term_notes"])
    else:
        opened = saved.get(session.view.comparison, Comparison("", View(), ""))
        shown = replace(session.as_comparison(opened.name, opened.notes), term_notes=opened.term_notes)

    # The list is pinned like the runs, so that a newer one does not take its place in the report.
    term_list = session.view.term_list or (session.taxonomy.list_id if session.taxonomy else "")
    return replace(shown, view=replace(shown.view, pinned=terms, term_list=term_list))


def draw(session: Session, saved: dict[str, Comparison], shown: Comparison, telling: list[str]) -> None:
    """Draw the form. `telling` are terms to offer."""
    picker(session, saved)
    if session.owner:
        _editor(session, saved, shown, telling)
    else:
        _reader(session, saved.get(session.view.comparison), shown, telling)


def keep_drafts(session: Session, saved: dict[str, Comparison], shown: Comparison) -> None:
    if session.owner:
        drafts.keep_in_browser(_saved_name(session, saved), shown.view.pinned)


def all_notes(comparison: Comparison) -> str:
    """For a comparison that cannot be shown, whose notes are the user's own work."""
    term_notes = [f"{term}: {note}" for term, note in comparison.term_notes.items()]
    return "\n\n".join([comparison.notes, *term_notes]).strip()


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


def _saved_name(session: Session, saved: dict[str, Comparison]) -> str:
    """If someone deletes the comparison that is being edited, its draft stays."""
    name = session.view.comparison
    return name if name in saved or drafts.seen(name) else ""


def _terms(session: Session, terms: list[str], telling: list[str]) -> None:
    pickers.pinned(session, "Terms", terms, wrap=True)
    with_telling = list(dict.fromkeys(terms + telling))
    if len(terms) < len(with_telling) <= MAX_PINNED:
        st.button(
            "Add telling terms",
            type="tertiary",
            icon=":material/add:",
            help="A few terms of the gold set, on which the recommended run is right about as often as on all.",
            on_click=session.view.update,
            args=({"pinned": with_telling},),
        )


def _reader(session: Session, opened: Comparison | None, shown: Comparison, telling: list[str]) -> None:
    _terms(session, shown.view.pinned, telling)
    if opened is None:
        return
    st.text(opened.notes)
    if not _is_as_saved(shown, opened):
        st.caption("What is on show differs from the saved comparison.")


def _term_notes(session: Session, terms: list[str], saved_name: str) -> None:
    """Writing a note pins the terms, so that more judging cannot take its term away."""
    with st.container(key="term-notes", gap="xsmall"):
        for term in dict.fromkeys(terms):
            st.text_area(
                escaped(f"Note on {term}"),
                height=_NOTE_HEIGHT,
                on_change=session.view.update,
                args=({"pinned": terms},),
                **drafts.term_field(term, saved_name),
            )


def _editor(session: Session, saved: dict[str, Comparison], edited: Comparison, telling: list[str]) -> None:
    saved_name = _saved_name(session, saved)
    name = edited.name
    with st.container(key="draft"):
        st.text_input("Name", **drafts.field("name", saved_name))
        saving = st.container()  # above the notes, which may fill several screens
        st.text_area("Notes", placeholder="What should a reader take away?", **drafts.field("notes", saved_name))
        _terms(session, edited.view.pinned, telling)
    _term_notes(session, edited.view.pinned, saved_name)
    opened = drafts.seen(saved_name)
    replaced = opened if name == saved_name else None  # under another name, it is saved as a new comparison

    with saving, pickers.toolbar():
        pressed = st.button("Save changes" if replaced else "Save", icon=":material/save:", key="save comparison")
        if opened:
            delete_button(session, opened)
            _status(session, saved, edited, opened)
    if pressed:
        _save(session, edited, replaced, saved_name)

    refused_names, reason = st.session_state.get(_REFUSAL, (None, ""))
    if refused_names == (saved_name, name):
        saving.error(escaped(reason))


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
    term_list = saved.view.term_list or shown.view.term_list
    return shown == replace(saved, view=replace(saved.view, scorer=scorer, term_list=term_list))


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
