"""The files that an import could not read, and why."""

from collections.abc import Sequence

import streamlit as st

from kindof.app.api import Workspace
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine import advice
from kindof.engine.errors import KindofError

_FILES_IN_VIEW = 8
_LONG_LIST_HEIGHT = 300  # pixels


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


def show(key: str, files: Sequence[Sequence[str]]) -> None:
    """Each file's name and the reason. A long list scrolls."""
    rows = [[name, advice.reworded(reason, "page")] for name, reason in files]
    with st.container(height=_LONG_LIST_HEIGHT if len(files) > _FILES_IN_VIEW else "content", border=False):
        draw_table(key, "Left out", ["File", "Why"], rows, name="Files left out")
