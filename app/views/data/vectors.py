"""Upload a file of word vectors, see how it was read, and add it."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms
from kindof.app.views.widgets.components import draw_table
from kindof.engine.models.vectors.vector_files import WordVectors

_INTRODUCTION = (
    "##### Pretrained word vectors\n"
    "They are optional. Methods that need word vectors train their own on your text, unless you choose "
    "these when you build.\n\n"
    "Upload word2vec's text or binary format (`.bin`), a GloVe file or fastText's `.vec`, "
    "plain or compressed (gz, bz2, xz)."
)
_WORDS_SHOWN = 6
_DIMENSIONS_SHOWN = 6


def section(session: Session) -> None:
    uploads = session.workspace.uploads
    controls, preview_area = forms.columns()
    with controls, forms.problems(preview_area):
        paths = forms.upload(session, "Vector file")
        if not paths:
            preview_area.markdown(_INTRODUCTION)
            return

        path = paths[0]
        encoding = forms.encoding()
        name = forms.name(session, "vectors", path.name)
        with preview_area:
            _show_preview(uploads.preview_vectors(path, encoding, _WORDS_SHOWN))

        if st.button("Add these vectors", type="primary", disabled=not name):
            forms.hand_over()
            uploads.start_vectors(name, path, encoding)
            steps.show_started_jobs(session)


def _show_preview(preview: WordVectors) -> None:
    dimensions = preview.vectors.shape[1]
    ellipsis = " …" if dimensions > _DIMENSIONS_SHOWN else ""
    rows = []
    for word, vector in zip(preview.words, preview.vectors, strict=True):
        numbers = " ".join(f"{value:.3f}" for value in vector[:_DIMENSIONS_SHOWN])
        rows.append([word, numbers + ellipsis])
    draw_table(
        "vectors preview", f"The first words, with {dimensions} dimensions each", ["Word", "Vector"], rows, preview=True
    )
