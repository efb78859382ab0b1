"""What a page says when it has nothing to show yet, and what the demo says of itself."""

import streamlit as st

from kindof.app.views import pickers
from kindof.app.visit import Visit


def to_data(label: str) -> None:
    st.page_link(st.session_state["pages"]["Data"], label=label, icon=":material/arrow_forward:")


def demo_notice(visit: Visit) -> None:
    if visit.is_demo:
        with pickers.toolbar():
            st.caption(
                "This is a toy corpus, made of WordNet's definitions. Its scores are no benchmark.", width="content"
            )
            to_data("Use your own text")


def has_runs(visit: Visit) -> bool:
    """If there are none, the page says what to do instead."""
    if visit.corpus and visit.shown:
        pickers.run_notices(visit)
        return True
    if visit.is_demo or st.session_state.get("building"):
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    else:
        st.info("Nothing is built yet. kindof learns from your own text: add some, build, and this page fills in.")
        to_data("Build on this corpus" if visit.corpus else "Add your text")
    demo_notice(visit)
    pickers.data(visit)
    return False
