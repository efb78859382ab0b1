"""Buttons that save a file."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from kindof.app.export import tables


def button(
    label: str,
    content: str | Callable[[], str | bytes],
    file_name: str,
    mime: str | None = None,
    key: str | None = None,
) -> None:
    """If `content` is a function, the file is made only when the button is pressed."""
    # A rerun on the click would withdraw the file before it is made.
    st.download_button(label, content, file_name, mime, key=key, icon=":material/download:", on_click="ignore")


def candidates_csv(make_frame: Callable[[], pd.DataFrame]) -> None:
    csv(make_frame, "kindof-candidates.csv")


def csv(make_frame: Callable[[], pd.DataFrame], file_name: str) -> None:
    def make_file() -> bytes:
        return tables.to_csv(make_frame()).encode("utf-8-sig")  # without a byte order mark, Excel misreads accents

    button("CSV", make_file, file_name, "text/csv")
