"""Long tables, a page at a time."""

import math
from collections.abc import Sequence
from typing import TypeVar

import streamlit as st

T = TypeVar("T")
ROWS = 100


def page_of(rows: Sequence[T], key: str, length: int = ROWS) -> Sequence[T]:
    """The rows of the chosen page. If there are several it draws the pager, with `key` as the rows' name."""
    if len(rows) <= length:
        return rows
    with st.container(horizontal=True, vertical_alignment="center"):
        number = st.pagination(math.ceil(len(rows) / length), key=f"page of {key}")
        st.caption(f"{len(rows):,} {key}")
    return rows[(number - 1) * length : number * length]
