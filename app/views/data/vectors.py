"""Upload a file of word vectors, see how it was read, and add it."""

from functools import lru_cache

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets.components import draw_table
from kindof.engine.models.vectors.vector_files import read_vectors
from kindof.jobs.plans import imports

_SHOWN = 6  # words, and numbers of each
_read = lru_cache(4)(read_vectors)


def section(session: Session) -> None:
    controls, shown = data_forms.columns()
    with controls, data_forms.problems(shown):
        paths = data_forms.upload(session, "Vector file")
        if not paths:
            shown.markdown(
                "##### Pretrained word vectors\n"
                "They are optional. Methods that need word vectors train their own on your text, unless you choose "
                "these when you build.\n\n"
                "Upload word2vec's text or binary format (`.bin`), a GloVe file or fastText's `.vec`, "
                "plain or compressed (gz, bz2, xz)."
            )
            return
        encoding = data_forms.encoding()
        name = data_forms.name(session, "vectors", paths[0].name)
        found = _read(paths[0], encoding, _SHOWN)
        rows = [
            [word, " ".join(f"{value:.3f}" for value in vector[:_SHOWN]) + " …" * (len(vector) > _SHOWN)]
            for word, vector in zip(found.words, found.vectors, strict=True)
        ]
        with shown:
            title = f"The first words, with {found.vectors.shape[1]} dimensions each"
            draw_table("vectors preview", title, ["Word", "Vector"], rows)
        if st.button("Add these vectors", type="primary", disabled=not name):
            data_forms.hand_over()
            data_steps.start(session, [imports.vectors_job(name, paths[0], encoding)])
