"""The dashboard's title and logo."""

import streamlit as st

_MARK = (
    '<rect width="32" height="32" rx="7" fill="#3b5bdb"/>'
    '<path d="M23 9h-7a7 7 0 0 0 0 14h7" fill="none" stroke="#fff" stroke-width="3.5" stroke-linecap="round"/>'
)
_ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_MARK}</svg>'
LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 124 32" width="124" height="32">{_MARK}'
    '<text x="39" y="24" font-family="sans-serif" font-size="22" font-weight="700" fill="#5873e6">kindof</text></svg>'
)


def apply() -> None:
    st.set_page_config(page_title="kindof", page_icon=_ICON, layout="wide")
    st.logo(LOGO)
