"""The Judge section of Evaluate: an analyst ticks the true hypernyms of a few terms, and gets a recommendation."""

import streamlit as st

from kindof.app.state.session import Session


def section(session: Session) -> None:
    st.caption("Judge about 30 terms to learn which run to trust.")
