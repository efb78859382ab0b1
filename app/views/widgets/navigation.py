"""The bar of a page's sections, and the ways to another page. The address holds the open section."""

from collections.abc import Mapping
from typing import NoReturn

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.state.session import Session
from kindof.app.state.view import SECTIONS
from kindof.app.views.widgets.components import tied

PAGES = "pages"  # in Streamlit's session state: its pages by title


def section_bar(session: Session, page: str, titles: Mapping[str, str], shown: str) -> DeltaGenerator:
    """Draw a button for each section. Returns their row, which has room for the section's main controls."""
    row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"{page.lower()} bar")
    row.segmented_control(
        "Section",
        list(titles),
        format_func=titles.__getitem__,
        required=True,
        label_visibility="collapsed",
        **tied(f"{page.lower()} sections", shown, session.view.turn_to),
    )
    return row


def section_area(page: str, shown: str) -> DeltaGenerator:
    """The place for the open section. Each has its own, or the last one's controls would linger during a slow draw."""
    areas = {name: st.container(key="section") if name == shown else st.empty() for name in SECTIONS[page]}
    return areas[shown]


def go_to(session: Session, page: str, section: str = "") -> NoReturn:
    """End this draw, and open a page: at the given section, or else at the one that it opens on."""
    session.view.turn_to(section)
    st.switch_page(st.session_state[PAGES][page])


def button(session: Session, label: str, page: str, section: str = "", primary: bool = False) -> None:
    if st.button(label, type="primary" if primary else "tertiary", icon=":material/arrow_forward:"):
        go_to(session, page, section)
