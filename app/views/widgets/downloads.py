"""Buttons that save a file."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.export import tables
from kindof.app.panels import sheets
from kindof.app.panels.board import Panel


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


def csv(make_frame: Callable[[], pd.DataFrame], name: str) -> None:
    """`name` says in words what the table is."""

    def make_file() -> bytes:
        return tables.to_csv(make_frame()).encode("utf-8-sig")  # without a byte order mark, Excel misreads accents

    button("CSV", make_file, tables.file_name(name, ".csv"), "text/csv")


def excel(frame: pd.DataFrame, name: str) -> None:
    button("Excel", partial(tables.to_excel, frame), tables.file_name(name, ".xlsx"))


def for_papers(panel: Panel, columns: Sequence[Column]) -> None:
    """A table as Markdown and as LaTeX. What its CSV repeats in every row is in the caption."""
    headings, rows = sheets.as_text(panel["sheet"], {column.run.id: column.step() for column in columns})
    name: str = panel.get("name", "") or panel["title"]
    markdown = tables.to_markdown(headings, rows, panel["caption"])
    latex = tables.to_latex(headings, rows, panel["caption"])
    button(f"{panel['title']} as Markdown", markdown, tables.file_name(name, ".md"))
    button(f"{panel['title']} as LaTeX", latex, tables.file_name(name, ".tex"))
