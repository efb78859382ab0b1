"""Upload text, see how it was read, and add it as a corpus."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.corpus.importing import MIN_WORDS
from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import Preview, preview, table_columns
from kindof.jobs.plans import imports

_QUOTED = 220  # characters of a passage
_preview = lru_cache(16)(preview)
_columns = lru_cache(16)(table_columns)


def section(session: Session) -> None:
    controls, shown = data_forms.columns()
    with controls, data_forms.problems(shown):
        paths = data_forms.upload(session, "Text files, tables or archives", several=True)
        if not paths:
            shown.markdown(
                "##### Your text becomes a corpus\n"
                "Upload plain text, tables (CSV, Excel, JSON Lines, Parquet) or archives of them (zip, gz, bz2, xz). "
                "You will see how they were read before anything is added.\n\n"
                "Results become useful at about a million words."
            )
            return
        options = _options(paths)
        left, right = st.columns(2)
        with left:
            name = data_forms.name(session, "corpora", paths[0].name)
        subject = right.text_input("Subject", placeholder="Optional, such as medicine").strip()
        with shown, st.spinner("Reading the files"):
            found = _preview(tuple(paths), options)
        with shown:
            _show(found, options.keep_repeats)
        if st.button("Add this corpus", type="primary", disabled=not name):
            data_forms.hand_over()
            data_steps.start(session, [imports.corpus_job(name, paths, options, subject)], name)


def _options(paths: list[Path]) -> ReadOptions:
    with st.container(horizontal=True):
        encoding, sheet = data_forms.encoding(), data_forms.sheet(paths)
    text: list[str] = []
    ids = None
    if names := _columns(tuple(paths), encoding, sheet):
        left, right = st.columns(2)
        text = left.multiselect("Text columns", names, placeholder="Automatic")
        about = "Column beside each sentence that is quoted as evidence."
        ids = right.selectbox("Id column", names, None, placeholder="None", help=about)
    once = st.checkbox("Count repeated lines once", True, help="So that a signature or a footer does not dominate.")
    tokenised = st.checkbox("Already tokenised", help="Spaces alone part the tokens, and each line is a sentence.")
    return ReadOptions(encoding, sheet, tuple(text), ids, not once, tokenised)


def _show(found: Preview, keep_repeats: bool) -> None:
    part = "" if found.share is None else f"In the first {found.share:.0%} of the upload: "
    repeats = "No line is repeated."
    if found.repeats:
        fate = "kept" if keep_repeats else "left out"
        commonest = escaped(_cut(found.most_repeated, 80))
        repeats = f"**{counted(found.repeats, 'repeated line')}** {fate}, most often “{commonest}”"
    st.markdown(f"{part}**{counted(found.passages, 'passage')}**, about **{counted(found.words, 'word')}**. {repeats}")
    if found.share is None and found.words < MIN_WORDS:
        st.warning(f"A corpus needs at least {MIN_WORDS:,} words. Add more files, or check the text columns.")
    rows = [[passage.source, _cut(passage.text, _QUOTED)] for passage in found.first]
    draw_table("corpus preview", "The first passages", ["Source", "Text"], rows)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
