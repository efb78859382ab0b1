"""The bridge to the scripts in assets/, and to Streamlit's Markdown."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from kindof.app.panels.board import Panel, Shown, board
from kindof.app.view import View

Message = dict[str, Any]
_BOARD_SCRIPTS = ("dom.js", "slider.js", "lists.js", "figures.js", "board.js")
_MARK = '<rect width="32" height="32" rx="7" fill="#3b5bdb"/><path d="M23 9h-7a7 7 0 0 0 0 14h7" {stroke}/>'.format(
    stroke='fill="none" stroke="#fff" stroke-width="3.5" stroke-linecap="round"'
)
ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_MARK}</svg>'
LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 124 32" width="124" height="32">{_MARK}'
    '<text x="39" y="24" font-family="sans-serif" font-size="22" font-weight="700" fill="#5873e6">kindof</text></svg>'
)


def asset(*names: str) -> str:
    return "\n".join(files("kindof.assets").joinpath(name).read_text("utf-8") for name in names)


def escaped(text: str) -> str:
    """Users' text, for a place where Streamlit reads Markdown.

    Links, emoji and arrows are found after escapes are undone, so a word joiner breaks their patterns too.
    """
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"\\{mark[0]}" + "\u2060" * (mark[0] in ":.@-<>"), text)


def apply_styles() -> None:
    st.html(f"<style>{asset('page.css', 'kindof.css')}</style>")


@cache
def _component(mount: str, *scripts: str) -> Any:
    # Plotly's styles do not reach into a shadow root.
    script = f"{asset(*scripts)}\nexport default {mount};"
    return st.components.v2.component(f"kindof_{mount}", js=script, isolate_styles=False)


def _mount(component: Any, key: str, data: dict[str, Any], handle: Callable[[Message], None]) -> None:
    def on_message() -> None:
        if message := st.session_state[key].message:
            handle(message)

    component(key=key, data=data, on_message_change=on_message)


def draw_board(key: str, view: View, shown: Sequence[Shown], panels: Sequence[Panel]) -> None:
    def handle(message: Message) -> None:
        view.alphas.update(message["alphas"])
        st.session_state[f"{key} edits"] = message["edits"]

    data = board(shown, panels) | {"edits": st.session_state.get(f"{key} edits", 0)}
    _mount(_component("mountBoard", *_BOARD_SCRIPTS), key, data, handle)


def draw_search(view: View, corpus_id: str, term: str, offers: Mapping[str, Sequence[str]]) -> None:
    def handle(message: Message) -> None:
        view.term = message["term"]

    rows = [{"label": label, "terms": list(terms)} for label, terms in offers.items() if terms]
    data = {"corpus": corpus_id, "term": term, "offers": rows}
    _mount(_component("mountSearch", "dom.js", "search.js"), "search", data, handle)
