"""Upload text, see how it was read, and add it as a corpus."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms, table_roles
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import Preview
from kindof.engine.reading.roles import CORPUS, Choices

_INTRODUCTION = (
    "##### Your text becomes a corpus\n"
    "Upload plain text, tables (CSV, Excel, JSON, Parquet) or archives of them (zip, gz, bz2, xz). "
    "You will see how they were read before anything is added.\n\n"
    "Results become useful at about a million words."
)
_TABLES_SHOWN = 3
_PASSAGES_SHOWN = 5
_PASSAGE_CHARACTERS = 220
_REPEATED_LINE_CHARACTERS = 80


def section(session: Session) -> None:
    uploads = session.workspace.uploads
    controls, preview_area = forms.columns()
    with controls, forms.problems(preview_area):
        paths = forms.upload(session, "Text files, tables or archives", several=True)
        if not paths:
            preview_area.markdown(_INTRODUCTION)
            return

        options, preview = _read(session, paths)
        left, right = st.columns(2)
        with left:
            name = forms.name(session, "corpora", paths[0].name)
        subject = right.text_input("Subject", placeholder="Optional, such as medicine").strip()

        with preview_area:
            _show_preview(preview, options.keep_repeats)
        uploads.check_corpus(preview, options)

        if st.button("Add this corpus", type="primary", disabled=not name):
            forms.hand_over()
            uploads.start_corpus(name, paths, options, subject)
            steps.show_started_jobs(session, name)


def _read(session: Session, paths: list[Path]) -> tuple[ReadOptions, Preview]:
    """Ask how to read the files, and read their start."""
    with st.container(horizontal=True):
        encoding = forms.encoding()
        sheet = forms.sheet(paths)
    once = st.checkbox("Count repeated lines once", True, help="So that a signature or a footer does not dominate.")
    tokenised = st.checkbox("Already tokenised", help="Spaces alone part the tokens, and each line is a sentence.")
    options = ReadOptions(encoding=encoding, sheet=sheet, keep_repeats=not once, tokenised=tokenised)

    def read(choices: Choices) -> tuple[ReadOptions, Preview]:
        chosen = replace(options, columns=table_roles.as_texts(choices), header=choices.header)
        with st.spinner("Reading the files"):
            return chosen, session.workspace.uploads.preview_corpus(paths, chosen)

    _, previewed = table_roles.read(paths, CORPUS, encoding, sheet, read)
    return previewed


def _show_preview(preview: Preview, keep_repeats: bool) -> None:
    extent = "" if preview.share is None else f"In the first {preview.share:.0%} of the upload: "
    sizes = f"**{counted(preview.passages, 'passage')}**, about **{counted(preview.words, 'word')}**."
    st.markdown(f"{extent}{sizes} {_describe_repeats(preview, keep_repeats)}")
    table_roles.show(preview.readings[:_TABLES_SHOWN])

    shown = preview.first[:_PASSAGES_SHOWN]
    rows = [[passage.source, _shorten(passage.text, _PASSAGE_CHARACTERS)] for passage in shown]
    draw_table("corpus preview", "The first passages", ["Source", "Text"], rows)


def _describe_repeats(preview: Preview, keep_repeats: bool) -> str:
    if not preview.repeats:
        return "No line is repeated."
    fate = "kept" if keep_repeats else "left out"
    commonest = escaped(_shorten(preview.most_repeated, _REPEATED_LINE_CHARACTERS))
    return f"**{counted(preview.repeats, 'repeated line')}** {fate}, most often “{commonest}”"


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
