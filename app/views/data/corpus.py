"""Upload text, see how it was read, and add it as a corpus."""

from pathlib import Path

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.corpus.importing import MIN_WORDS
from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import Preview

_INTRODUCTION = (
    "##### Your text becomes a corpus\n"
    "Upload plain text, tables (CSV, Excel, JSON Lines, Parquet) or archives of them (zip, gz, bz2, xz). "
    "You will see how they were read before anything is added.\n\n"
    "Results become useful at about a million words."
)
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

        options = _ask_options(session, paths)
        left, right = st.columns(2)
        with left:
            name = forms.name(session, "corpora", paths[0].name)
        subject = right.text_input("Subject", placeholder="Optional, such as medicine").strip()

        with preview_area:
            with st.spinner("Reading the files"):
                preview = uploads.preview_corpus(paths, options)
            _show_preview(preview, options.keep_repeats)

        if st.button("Add this corpus", type="primary", disabled=not name):
            forms.hand_over()
            uploads.start_corpus(name, paths, options, subject)
            steps.show_started_jobs(session, name)


def _ask_options(session: Session, paths: list[Path]) -> ReadOptions:
    with st.container(horizontal=True):
        encoding = forms.encoding()
        sheet = forms.sheet(paths)

    text_columns: list[str] = []
    id_column = None
    column_names = session.workspace.uploads.column_names(paths, encoding, sheet)
    if column_names:
        left, right = st.columns(2)
        text_columns = left.multiselect("Text columns", column_names, placeholder="Automatic")
        about = "Shown beside each sentence that is quoted as evidence."
        id_column = right.selectbox("Id column", column_names, None, placeholder="None", help=about)

    once = st.checkbox("Count repeated lines once", True, help="So that a signature or a footer does not dominate.")
    tokenised = st.checkbox("Already tokenised", help="Spaces alone part the tokens, and each line is a sentence.")
    return ReadOptions(
        encoding=encoding,
        sheet=sheet,
        columns=tuple(text_columns),
        id_column=id_column,
        keep_repeats=not once,
        tokenised=tokenised,
    )


def _show_preview(preview: Preview, keep_repeats: bool) -> None:
    extent = "" if preview.share is None else f"In the first {preview.share:.0%} of the upload: "
    sizes = f"**{counted(preview.passages, 'passage')}**, about **{counted(preview.words, 'word')}**."
    st.markdown(f"{extent}{sizes} {_describe_repeats(preview, keep_repeats)}")
    if preview.share is None and preview.words < MIN_WORDS:
        st.warning(f"A corpus needs at least {MIN_WORDS:,} words. Add more files, or check the text columns.")

    rows = [[passage.source, _shorten(passage.text, _PASSAGE_CHARACTERS)] for passage in preview.first]
    draw_table("corpus preview", "The first passages", ["Source", "Text"], rows)


def _describe_repeats(preview: Preview, keep_repeats: bool) -> str:
    if not preview.repeats:
        return "No line is repeated."
    fate = "kept" if keep_repeats else "left out"
    commonest = escaped(_shorten(preview.most_repeated, _REPEATED_LINE_CHARACTERS))
    return f"**{counted(preview.repeats, 'repeated line')}** {fate}, most often “{commonest}”"


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
