"""The part of List that shows the corpus's own terms, with their counts and definitions. It needs no run."""

import streamlit as st

from kindof.app.api.corpus_terms import USUAL_TOP
from kindof.app.panels.definitions import terms_table
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, downloads, pickers

_SIZES = (50, USUAL_TOP, 1000, 5000)


def section(session: Session) -> None:
    assert session.corpus
    with pickers.toolbar():
        pickers.data(session)
        top = st.selectbox(
            "How many terms",
            _SIZES,
            index=_SIZES.index(USUAL_TOP),
            format_func="Top {:,}".format,
            label_visibility="collapsed",
            width=130,
            key="corpus terms top",
            persist_state="session",
        )
        defined = st.toggle("Only defined terms", key="corpus terms defined", persist_state="session")
        st.space("stretch")
        with st.spinner("Finding the terms…"):
            terms = session.workspace.terms_of(session.corpus.id, top, defined, session.sentences)
        name = f"Terms of {session.workspace.name_of('corpora', session.corpus.id)}"
        downloads.csv(lambda: terms, name)
        downloads.excel(terms, name)
    components.draw_board("corpus terms", session, [], terms_table(terms))
