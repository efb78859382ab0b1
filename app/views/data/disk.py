"""What takes up the disk, and deleting it after a confirmation that names what else goes."""

import streamlit as st

from kindof.app.api.data.disk import Deletion, Disk
from kindof.app.state.session import Session
from kindof.app.views.data import left_out
from kindof.app.views.widgets import forms
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted

_HEADINGS = {
    "corpora": "**Corpora**",
    "golds": "**Gold sets**",
    "pairs": "**Pair sets**",
    "lists": "**Term lists**",
    "models": "**Vector files**",
    "pretrained": "**Pretrained models**",
    "runs": "**Runs** &nbsp; :gray[:small[A model that is trained for several is counted under each.]]",
    "graders": "**Trained on pair sets**",
    "uploads": "**Uploads** &nbsp; :gray[:small[Files that were not imported go by themselves within a day.]]",
}
_LEFTOVERS = "Checkpoints of cancelled work, unused models and unreadable folders"


def section(session: Session) -> None:
    disk = session.workspace.disk
    items = disk.items()
    corpus_names = {corpus_id: name for name, corpus_id in session.workspace.names("corpora").items()}
    shared_size = disk.shared_size()
    shared = f" Of that, {_size_text(shared_size)} is shared with other workspaces." if shared_size else ""
    st.markdown(f"The workspace takes **{_size_text(disk.total_size())}**.{shared}")

    for kind, heading in _HEADINGS.items():
        items_of_kind = [item for item in items if item.kind == kind]
        if items_of_kind:
            st.markdown(heading)
            with st.container(border=True, gap="xxsmall"):
                for item in items_of_kind:
                    _draw_row(disk, item.id, item.title, item.details, item.size)
                    if item.id in corpus_names:
                        left_out.of_corpus(session.workspace, corpus_names[item.id])

    leftovers = disk.preview_deletion(None)
    if leftovers.size:
        with st.container(border=True):
            _draw_row(disk, None, "Leftovers", _LEFTOVERS, leftovers.size)


def _draw_row(disk: Disk, item_id: str | None, title: str, details: str, size: int) -> None:
    with st.container(key=f"stored-{item_id}"):
        title_cell, details_cell, size_cell, button_cell = st.columns([4, 6, 1.2, 1.2], vertical_alignment="center")
    title_cell.markdown(escaped(title))
    details_cell.markdown(f":gray[{escaped(details)}]")
    size_cell.markdown(_size_text(size), text_alignment="right")
    key = f"delete {item_id}"
    if button_cell.button("Delete", key=key, type="tertiary", icon=":material/delete:", width="stretch"):
        _confirm(disk, item_id, title)


@st.dialog("Delete for good?")
def _confirm(disk: Disk, item_id: str | None, title: str) -> None:
    with forms.problems(st.container()):
        _describe(disk.preview_deletion(item_id), title)
        with st.container(horizontal=True, horizontal_alignment="right"):
            keep = st.button("Keep")
            delete = st.button("Delete", type="primary")
        if delete:
            disk.delete(item_id)
        if keep or delete:
            st.rerun()


def _describe(deletion: Deletion, title: str) -> None:
    st.markdown(f"Deleting **{escaped(title)}** frees {_size_text(deletion.size)}.")
    if deletion.restored_version:
        st.markdown(f"Its earlier version, **{escaped(deletion.restored_version)}**, stays and takes over the name.")
    _list_if_any(f"It also deletes {counted(len(deletion.runs), 'run')} built on it:", deletion.runs)
    _list_if_any("It also deletes the runs that were built only to vote in it:", deletion.voters)
    _list_if_any("It also deletes these trained systems:", deletion.trained_systems)
    _list_if_any("These saved comparisons are kept, but lose what is deleted:", deletion.comparisons)
    if deletion.loses_verdicts:
        st.markdown("**All the verdicts on this list are deleted too.** Export its taxonomy first to keep them.")
    _list_if_any("It also deletes these unreadable folders:", deletion.unreadable_folders)
    _list_if_any("These jobs need it, so they are taken off the list:", deletion.jobs)
    if deletion.loses_checkpoints:
        st.markdown("It also deletes checkpoints of cancelled work, whose training would have to start again.")


def _list_if_any(lead: str, names: list[str]) -> None:
    if names:
        bullets = [f"- {escaped(name)}" for name in names]
        st.markdown("\n".join([lead, *bullets]))


def _size_text(size: int) -> str:
    if size >= 1e9:
        return f"{size / 1e9:,.1f} GB"
    if size >= 1e6:
        return f"{size / 1e6:,.1f} MB"
    return f"{max(size / 1e3, 1):,.0f} kB"
