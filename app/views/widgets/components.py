"""The bridge to the scripts in assets/, and to Streamlit's Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kindof import assets
from kindof.app.api.columns import Column
from kindof.app.panels.board import SCRIPTS, Message, Panel, board, table
from kindof.app.state.session import Session
from kindof.app.state.view import MAX_PINNED
from kindof.engine.errors import KindofError
from kindof.engine.workspace.taxonomies import Taxonomy

REFUSAL = "refusal"
_MARK = '<rect width="32" height="32" rx="7" fill="#3b5bdb"/><path d="M23 9h-7a7 7 0 0 0 0 14h7" {stroke}/>'.format(
    stroke='fill="none" stroke="#fff" stroke-width="3.5" stroke-linecap="round"'
)
ICON = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">{_MARK}</svg>'
LOGO = (
    f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 124 32" width="124" height="32">{_MARK}'
    '<text x="39" y="24" font-family="sans-serif" font-size="22" font-weight="700" fill="#5873e6">kindof</text></svg>'
)


def escaped(text: str) -> str:
    """Users' text, for a place where Streamlit reads Markdown.

    Links, emoji and arrows are found after escapes are undone, so a word joiner breaks their patterns too.
    """
    marks = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
    return re.sub(r"(?i)www(?=\\\.)|\\[:@](?=\S)|\\[<>-](?=\\[-=>])", "\\g<0>\u2060", marks)


@contextmanager
def problems() -> Iterator[None]:
    """Ends the block at a mistake or a damaged file, and says why."""
    try:
        yield
    except (KindofError, OSError) as error:
        st.error(escaped(str(error)))


@contextmanager
def refusing() -> Iterator[None]:
    """For callbacks, which run before the page: the page shows why one could not do its work."""
    try:
        yield
    except (KindofError, OSError) as error:
        st.session_state[REFUSAL] = str(error)


def tied(key: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and gives the user's changes to `store`."""

    def on_change() -> None:
        # A poll that left the browser before `value` arrived carries the old one, which Streamlit takes for an edit.
        is_poll = (context := get_script_run_ctx()) and context.fragment_ids_this_run
        if not is_poll and st.session_state[key] != value:
            store(st.session_state[key])

    st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def apply_styles() -> None:
    st.html(f"<style>{assets.read('page.css', 'kindof.css')}</style>")


def draw_board(
    key: str, session: Session, shown: Sequence[Column], panels: Sequence[Panel], interactive: bool = True
) -> None:
    def handle(message: Message) -> None:
        st.session_state[f"{key} edits"] = message["edits"]
        _obey(session, message)

    data = board(shown, panels, interactive) | {"edits": st.session_state.get(f"{key} edits", 0)}
    _mount(_component("mountBoard", *SCRIPTS), key, data, handle)


def draw_taxonomy(session: Session, taxonomy: Taxonomy, revision: int, panels: Sequence[Panel]) -> None:
    def handle(message: Message) -> None:
        session.reviewer.hear(taxonomy, message["mount"], message["orders"])
        _obey(session, message)

    data = board([], panels, session.owner) | {"revision": revision, "heard": session.reviewer.heard}
    _mount(_component("mountBoard", *SCRIPTS), f"taxonomy {taxonomy.list_id}", data, handle)


def draw_table(key: str, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    _mount(
        _component("mountBoard", *SCRIPTS), key, board([], [table(title, headings, rows, compact=True)]), lambda _: None
    )


def draw_search(session: Session, question: str, offers: Sequence[dict[str, Any]], resets: dict[str, Any]) -> None:
    """`resets` are the fields of the view that a new term sets too."""
    assert session.corpus
    data = {"corpus": session.corpus.id, "term": session.term, "question": question, "offers": offers, "resets": resets}
    _mount(_component("mountSearch", "dom.js", "search.js"), "search", data, lambda message: _obey(session, message))


@cache
def _component(mount: str, *scripts: str) -> Any:
    # Plotly's styles do not reach into a shadow root.
    script = f"{assets.read(*scripts)}\nexport default {mount};"
    return st.components.v2.component(f"kindof_{mount}", js=script, isolate_styles=False)


def _mount(component: Any, key: str, data: dict[str, Any], handle: Callable[[Message], None]) -> None:
    def on_message() -> None:
        with refusing():
            if message := st.session_state[key].message:
                handle(message)

    component(key=key, data=data, on_message_change=on_message)


def _obey(session: Session, message: Message) -> None:
    view = session.view
    view.update({"alphas": view.alphas | message.get("alphas", {})})
    if upward := message.get("follow"):
        view.update({"trail": [*view.trail, session.term][-MAX_PINNED:], "term": upward, "candidate": ""})
    if run_id := message.get("save"):
        session.library.save_alpha(session.library.run(run_id), view.alphas.get(run_id) if message["keep"] else None)
        view.alphas.pop(run_id, None)
    if (order := message.get("order")) and session.taxonomy:
        session.reviewer.obey(session.taxonomy, order)
    view.update(message.get("set", {}))
    if page := message.get("page"):
        st.session_state["next page"] = page
