"""Upload text, see how it was read, and add it as a corpus."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import left_out, steps
from kindof.app.views.widgets import forms, table_roles
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import Preview
from kindof.engine.reading.roles import CORPUS, Choices

_INTRODUCTION = (
    "##### Your text becomes a corpus\n"
    "Upload documents (PDF, Word, PowerPoint, EPUB, HTML, Markdown, RTF, OpenDocument), plain text, "
    "tables (CSV, Excel, JSON, Parquet), or folders and archives of them (zip, gz, bz2, xz). "
    "You will see how they were read before anything is added. A file that cannot be read is left out, and listed.\n\n"
    "Results become useful at about a million words."
)
_FILES = "Files"
_FOLDER = "A whole folder"
_TABLES_SHOWN = 3
_PASSAGES_SHOWN = 5
_PASSAGE_CHARACTERS = 220
_REPEATED_LINE_CHARACTERS = 80


def section(session: Session) -> None:
    controls, preview_area = forms.columns()
    with controls, forms.problems(preview_area):
        extended = _ask_corpus_to_extend(session)
        paths = _ask_files(session)
        if not paths:
            preview_area.markdown(_INTRODUCTION)
            return

        options, preview = _read(session, paths, extended)
        with preview_area:
            _show_preview(preview, options.keep_repeats)
        if extended:
            _offer_extension(session, extended, paths, options)
        else:
            _offer_new_corpus(session, paths, options, preview)


def _ask_corpus_to_extend(session: Session) -> str | None:
    corpora = session.workspace.extendable_corpora()
    if not corpora:
        return None
    about = "Choose a corpus to give it a new version with more text. Its earlier version keeps its runs."
    return st.selectbox("Add to", corpora, None, placeholder="A new corpus", help=about, key="corpus to extend")


def _ask_files(session: Session) -> list[Path]:
    what = st.radio("What to upload", [_FILES, _FOLDER], horizontal=True, label_visibility="collapsed")
    if what == _FOLDER:
        return forms.upload_folders(session, "A folder, with all that is in it")
    return forms.upload(session, "Documents, text files, tables or archives", several=True)


def _offer_new_corpus(session: Session, paths: list[Path], options: ReadOptions, preview: Preview) -> None:
    uploads = session.workspace.uploads
    left, right = st.columns(2)
    with left:
        name = forms.name(session, "corpora", paths[0].name)
    subject = right.text_input("Subject", placeholder="Optional, such as medicine").strip()
    uploads.check_corpus(preview, options)

    if st.button("Add this corpus", type="primary", disabled=not name):
        forms.hand_over()
        uploads.start_corpus(name, paths, options, subject)
        steps.show_started_jobs(session, name)


def _offer_extension(session: Session, corpus: str, paths: list[Path], options: ReadOptions) -> None:
    st.caption(escaped(f"Passages that {corpus} has already are skipped. Saved comparisons keep their runs."))
    if st.button(f"Add to {escaped(corpus)}", type="primary"):
        forms.hand_over()
        session.workspace.uploads.start_extension(corpus, paths, options)
        steps.show_started_jobs(session, corpus)


def _ask_options(session: Session, paths: list[Path], extended: str | None) -> ReadOptions:
    with st.container(horizontal=True):
        options = ReadOptions(encoding=forms.encoding(), sheet=forms.sheet(paths))
    if extended:
        return session.workspace.uploads.extension_options(extended, options)
    once = st.checkbox("Count repeated lines once", True, help="So that a signature or a footer does not dominate.")
    tokenised = st.checkbox("Already tokenised", help="Spaces alone part the tokens, and each line is a sentence.")
    return replace(options, keep_repeats=not once, tokenised=tokenised)


def _read(session: Session, paths: list[Path], extended: str | None) -> tuple[ReadOptions, Preview]:
    """Ask how to read the files, and read their start."""
    options = _ask_options(session, paths, extended)

    def read(choices: Choices) -> tuple[ReadOptions, Preview]:
        chosen = replace(options, columns=table_roles.as_texts(choices), header=choices.header)
        with st.spinner("Reading the files"):
            return chosen, session.workspace.uploads.preview_corpus(paths, chosen)

    _, previewed = table_roles.read(paths, CORPUS, options.encoding, options.sheet, read)
    return previewed


def _show_preview(preview: Preview, keep_repeats: bool) -> None:
    extent = "" if preview.share is None else f"In the first {preview.share:.0%} of the upload: "
    sizes = f"**{counted(preview.passages, 'passage')}**, about **{counted(preview.words, 'word')}**."
    st.markdown(f"{extent}{sizes} {_describe_repeats(preview, keep_repeats)}")
    table_roles.show(preview.readings[:_TABLES_SHOWN])

    shown = preview.first[:_PASSAGES_SHOWN]
    rows = [[passage.source, _shorten(passage.text, _PASSAGE_CHARACTERS)] for passage in shown]
    draw_table("corpus preview", "The first passages", ["Source", "Text"], rows, preview=True)
    if preview.left_out:
        left_out.show("left out of the preview", preview.left_out)


def _describe_repeats(preview: Preview, keep_repeats: bool) -> str:
    if not preview.repeats:
        return "No line is repeated."
    fate = "kept" if keep_repeats else "left out"
    commonest = escaped(_shorten(preview.most_repeated, _REPEATED_LINE_CHARACTERS))
    return f"**{counted(preview.repeats, 'repeated line')}** {fate}, most often “{commonest}”"


def _shorten(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
