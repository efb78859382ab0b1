"""The controls that every form that takes files shares, on the Data page and elsewhere."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.base import MAX_NAME_LENGTH, Named
from kindof.app.api.data import uploads
from kindof.app.state.session import Session
from kindof.app.views.widgets import table_roles
from kindof.app.views.widgets.components import error_text
from kindof.engine.datasets.term_files import TermTable
from kindof.engine.errors import KindofError
from kindof.engine.reading.roles import TERMS

_ENCODINGS = ("utf-8", "windows-1252", "utf-16le", "macintosh", "windows-1250", "windows-1251", "shift_jis", "gb18030")
# A count in the session's state. It is part of each upload box's key, since only a new key empties a box.
_FORMS_SENT = "data forms sent"


def columns() -> Sequence[DeltaGenerator]:
    """A column for the controls, and a wider one for the preview."""
    return st.columns([2, 3], gap="large")


def upload(session: Session, label: str, *, several: bool = False, about: str | None = None) -> list[Path]:
    """An upload box. Returns its files, on disk. A file that is taken out of the box is deleted."""
    key = f"upload {label} {st.session_state.get(_FORMS_SENT, 0)}"
    chosen = st.file_uploader(label, accept_multiple_files=several, help=about, key=key)
    if not isinstance(chosen, list):
        chosen = [chosen] if chosen else []
    paths = [session.workspace.uploads.save(file.file_id, file.name, file.getvalue()) for file in chosen]
    return _replace_staged(key, paths)


def upload_folders(session: Session, label: str) -> list[Path]:
    """An upload box for whole folders. Returns them, on disk."""
    key = f"upload {label} {st.session_state.get(_FORMS_SENT, 0)}"
    chosen = st.file_uploader(label, accept_multiple_files="directory", key=key)
    upload_id = " ".join(file.file_id for file in chosen)
    paths = session.workspace.uploads.save_folders(upload_id, {file.name: file.getvalue() for file in chosen})
    return _replace_staged(key, paths)


def _replace_staged(key: str, paths: list[Path]) -> list[Path]:
    """Delete what the box held before, and holds no longer."""
    earlier_paths = st.session_state.get(f"{key} staged", ())
    uploads.discard(set(earlier_paths) - set(paths))
    st.session_state[f"{key} staged"] = paths
    return paths


def hand_over(imported: Iterable[Path] = ()) -> None:
    """Empty the form's upload boxes, and delete the `imported` files. Its other files now belong to their job."""
    uploads.discard(imported)
    st.session_state[_FORMS_SENT] = st.session_state.get(_FORMS_SENT, 0) + 1


def encoding() -> str:
    about = "Change it if letters with accents look wrong. Any name that browsers know can be typed."
    return st.selectbox("Encoding", _ENCODINGS, accept_new_options=True, help=about)


def sheet(paths: Sequence[Path], label: str = "Sheet") -> str | None:
    """A menu of the files' sheets. None, with no menu, unless there are several."""
    names = uploads.sheet_names(paths)
    return st.selectbox(label, names) if len(names) > 1 else None


def term_table(session: Session, path: Path) -> TermTable:
    """Ask how to read a file of terms, read it, and say how it was read."""
    with st.container(horizontal=True):
        chosen_encoding = encoding()
        chosen_sheet = sheet([path])
    reader = partial(session.workspace.uploads.preview_terms, path, chosen_encoding, chosen_sheet)
    _, table = table_roles.read([path], TERMS, chosen_encoding, chosen_sheet, reader)
    table_roles.show([table.reading])
    return table


def seed() -> int:
    return st.number_input("Seed", 0, help="The same seed gives the same split.")


def name(session: Session, kind: Named, file_name: str) -> str:
    """A box for the name of what is imported. Returns "", and shows why, if the name is missing or taken."""
    suggestion = file_name.partition(".")[0][:MAX_NAME_LENGTH]
    typed = st.text_input("Name", suggestion, max_chars=MAX_NAME_LENGTH)
    tidied = " ".join(typed.split())
    if not tidied:
        st.caption(":red[Type a name.]")
        return ""
    if tidied in session.workspace.names(kind):
        st.caption(":red[That name is taken. Choose another.]")
        return ""
    return tidied


@contextmanager
def problems(place: DeltaGenerator) -> Iterator[None]:
    """End the block at a file that cannot be read, and say why in `place`."""
    try:
        yield
    except (KindofError, OSError) as error:
        place.error(error_text(str(error)), icon=":material/error:")
