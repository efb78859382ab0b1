"""What the forms that take files share."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.state.session import Session
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError
from kindof.engine.reading.tables import sheet_names
from kindof.engine.workspace.library import MAX_NAME_LENGTH, Named
from kindof.jobs.queue import uploads

T = TypeVar("T")
_ENCODINGS = ("utf-8", "windows-1252", "utf-16le", "macintosh", "windows-1250", "windows-1251", "shift_jis", "gb18030")
# The readers' messages name options of the command line. These are the same controls here.
_CONTROLS = {
    "--encoding": "Encoding",
    "--sheet": "Sheet",
    "--column": "Text columns",
    "--id-column": "Id column",
    "--validation-gold, --test-gold or --split-gold": "SemEval’s two files",
}
_sheet_names = lru_cache(64)(sheet_names)  # an upload never changes under its path


def columns() -> Sequence[DeltaGenerator]:
    """For the controls and the preview."""
    return st.columns([2, 3], gap="large")


def upload(session: Session, label: str, *, several: bool = False, about: str | None = None) -> list[Path]:
    """The chosen files, on disk. One that is taken out of the box is deleted."""
    key = f"upload {label} {st.session_state.get('data forms sent', 0)}"
    chosen = st.file_uploader(label, accept_multiple_files=several, help=about, key=key)
    files = chosen if isinstance(chosen, list) else [chosen] if chosen else []
    paths = [uploads.stage(session.queue, file.file_id, file.name, file.getvalue()) for file in files]
    uploads.discard(set(st.session_state.get(f"{key} staged", ())) - set(paths))
    st.session_state[f"{key} staged"] = paths
    return paths


def hand_over(imported: Iterable[Path] = ()) -> None:
    """Empties the form. Files that are not `imported` yet now belong to their job."""
    uploads.discard(imported)
    st.session_state["data forms sent"] = st.session_state.get("data forms sent", 0) + 1


def encoding() -> str:
    about = "Change it if letters with accents look wrong. Any name that browsers know can be typed."
    return st.selectbox("Encoding", _ENCODINGS, accept_new_options=True, help=about)


def sheet(paths: Sequence[Path], label: str = "Sheet") -> str | None:
    names = list(dict.fromkeys(name for path in paths for name in _sheet_names(path)))
    return st.selectbox(label, names) if len(names) > 1 else None


def read_each(files: Mapping[str, list[Path]], read: Callable[[list[Path], str | None], T]) -> dict[str, T]:
    """The parts that are uploaded, each from a sheet of its own, so that one workbook can serve for all."""
    return {part: read(paths, sheet(paths, f"{part.capitalize()} sheet")) for part, paths in files.items() if paths}


def seed() -> int:
    return st.number_input("Seed", 0, help="The same seed gives the same split.")


def name(session: Session, kind: Named, file_name: str) -> str:
    """Empty, with the reason shown, unless it is free."""
    suggestion = file_name.partition(".")[0][:MAX_NAME_LENGTH]
    typed = " ".join(st.text_input("Name", suggestion, max_chars=MAX_NAME_LENGTH).split())
    if typed and typed not in session.library.names(kind):
        return typed
    st.caption(f":red[{'That name is taken. Choose another.' if typed else 'Type a name.'}]")
    return ""


@contextmanager
def problems(place: DeltaGenerator) -> Iterator[None]:
    """Ends the block at a file that cannot be read, and says why."""
    try:
        yield
    except (KindofError, OSError) as error:
        place.error(message(str(error)), icon=":material/error:")


def message(text: str) -> str:
    return escaped(re.sub("|".join(_CONTROLS), lambda option: f"“{_CONTROLS[option[0]]}”", text))
