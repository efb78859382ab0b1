"""Which of a corpus's terms to list."""

import streamlit as st

from kindof.app.api.corpus_terms import USUAL_TOP

_SIZES = (50, USUAL_TOP, 1000, 5000)


def controls(key: str) -> tuple[int, bool]:
    """How many, and whether only those that the text defines."""
    top = st.selectbox(
        "How many terms",
        _SIZES,
        index=_SIZES.index(USUAL_TOP),
        format_func="Top {:,}".format,
        label_visibility="collapsed",
        width=130,
        key=f"{key} top",
        persist_state="session",
    )
    defined = st.toggle("Only defined terms", key=f"{key} defined", persist_state="session")
    return top, defined
