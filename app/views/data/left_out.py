"""The files that an import could not read, and why."""

from collections.abc import Sequence

import streamlit as st

from kindof.app.api import Workspace
from kindof.app.export import tables
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.errors import KindofError

_FILES_SHOWN = 10


def of_corpus(workspace: Workspace, corpus: str, expanded: bool = False) -> None:
    """Draws nothing if every file was read."""
    try:
        files = workspace.left_out(corpus)
    except KindofError:  # a damaged corpus must still be listed, to be deleted
        return
    if files.empty:
        return
    with st.expander(f"{counted(len(files), 'file')} left out of {escaped(corpus)}", expanded, icon=":material/block:"):
        show(f"left out {corpus}", list(files.itertuples(index=False)))
        if len(files) > _FILES_SHOWN:
            st.download_button("Download the whole list", tables.to_csv(files), "left-out.csv", key=f"list {corpus}")


def show(key: str, files: Sequence[Sequence[str]]) -> None:
    """The first few files, each as its name and the reason."""
    extent = f": the first {_FILES_SHOWN} of {len(files):,}" if len(files) > _FILES_SHOWN else ""
    draw_table(key, f"Left out{extent}", ["File", "Why"], [list(file) for file in files[:_FILES_SHOWN]])
