"""The part of List that shows the corpus's own terms, with their counts and definitions. It needs no run."""

import streamlit as st

from kindof.app.panels.definitions import terms_table
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, downloads, pickers, term_choice


def section(session: Session) -> None:
    assert session.corpus
    with pickers.toolbar():
        pickers.data(session)
        top, defined = term_choice.controls("corpus terms")
        st.space("stretch")
        with st.spinner("Finding the terms…"):
            terms = session.workspace.terms_of(session.corpus.id, top, defined, session.sentences)
        name = f"Terms of {session.workspace.name_of('corpora', session.corpus.id)}"
        downloads.csv(lambda: terms, name)
        downloads.excel(terms, name)
    components.draw_board("corpus terms", session, [], terms_table(terms))
