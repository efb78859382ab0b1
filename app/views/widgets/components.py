"""The bridge between kindof and Streamlit: safe text, errors, widgets' values, and the scripts in assets/."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kindof import assets
from kindof.app.api.columns import Column
from kindof.app.panels.board import SCRIPTS, Message, Panel, board, table
from kindof.app.state.session import Session
from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.models import devices

NEXT_PAGE = "next page"  # the title of the page that a script asked for
WATCHDOG = "unseen draw"  # the key of the component that asks for a lost draw again
_REFUSAL = "refusal"
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# In escaped text, the starts of what Streamlit would make into a link, an emoji or an arrow.
_STILL_SPECIAL = re.compile(r"(?i)www(?=\\\.)|\\[:@](?=\S)|\\[<>-](?=\\[-=>])")
_WORD_JOINER = "\u2060"


def escaped(text: str) -> str:
    """Users' text, for a place where Streamlit reads Markdown.

    Links, emoji and arrows are found after escapes are undone, so an invisible word joiner breaks their patterns too.
    """
    with_backslashes = _PUNCTUATION.sub(r"\\\g<0>", text)
    return _STILL_SPECIAL.sub(rf"\g<0>{_WORD_JOINER}", with_backslashes)


def error_text(message: str) -> str:
    """An error's message as Markdown, with its advice in the words of the pages."""
    return escaped(advice.reworded(message, "page"))


@contextmanager
def problems() -> Iterator[None]:
    """End the block at a user's mistake or an unusable file, and show why."""
    try:
        with devices.explaining_full_gpu():
            yield
    except (KindofError, OSError) as error:
        st.error(error_text(str(error)))


@contextmanager
def refusing() -> Iterator[None]:
    """As `problems`, for callbacks. They run before the page is drawn, so the reason is kept for `show_refusal`."""
    try:
        yield
    except (KindofError, OSError) as error:
        st.session_state[_REFUSAL] = str(error)


def show_refusal() -> None:
    reason = st.session_state.pop(_REFUSAL, None)
    if reason:
        st.toast(error_text(reason), icon=":material/error:")


def tied(key: str, value: Any, on_edit: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and gives the user's changes to `on_edit`."""

    def on_change() -> None:
        if _may_report_edit() and st.session_state[key] != value:
            on_edit(st.session_state[key])

    st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def _may_report_edit() -> bool:
    """Every request but a poll sends every widget's value, and Streamlit takes an old one for an edit.

    The watchdog's request has old values, since its page has missed a draw. A fragment's is about its own buttons.
    """
    context = get_script_run_ctx()
    is_fragment = context and context.fragment_ids_this_run
    is_watchdog = st.session_state.get(WATCHDOG, {}).get("message") is not None
    return not is_fragment and not is_watchdog


def draw_board(
    key: str, session: Session, columns: Sequence[Column], panels: Sequence[Panel], interactive: bool = True
) -> None:
    """Draw panels that follow the columns' α. `key` tells the board from the others in the session."""
    # The board counts its sliders' moves. Sending the count back tells it whether the α in the data are up to date.
    edits_key = f"{key} edits"

    def on_message(message: Message) -> None:
        st.session_state[edits_key] = message["edits"]
        apply_message(session, message)

    data = board(columns, panels, interactive)
    data["edits"] = st.session_state.get(edits_key, 0)
    mount(board_component(), key, data, on_message)


def draw_table(key: str, title: str, headings: Sequence[str], rows: Iterable[Sequence[str]], **options: Any) -> None:
    """`options` are those of `table`."""
    data = board([], [table(title, headings, rows, compact=True, **options)])
    mount(board_component(), key, data, lambda message: None)


def draw_search(session: Session, question: str, offers: Sequence[dict[str, Any]], resets: dict[str, Any]) -> None:
    """Draw the search box, with rows of terms to click. `resets` are the fields of the view that a new term sets."""
    data = {"corpus": session.corpus_id, "term": session.term, "question": question, "offers": offers, "resets": resets}
    mount(component("mountSearch", "dom.js", "search.js"), "search", data, partial(apply_message, session))


def apply_page_rules() -> None:
    """Set the rules for double clicks, downloads, the browser's history and a stopped server."""
    component("mountPage", "dom.js", "stopped.js", "page.js")(key="unseen rules")


def board_component() -> Any:
    return component("mountBoard", *SCRIPTS)


@cache
def component(entry_point: str, *scripts: str) -> Any:
    """A component made of scripts in assets/. `entry_point` names the function in them that Streamlit calls."""
    script = f"{assets.read(*scripts)}\nexport default {entry_point};"
    # Isolated styles would put it in a shadow root, which Plotly's styles do not reach.
    return st.components.v2.component(f"kindof_{entry_point}", js=script, isolate_styles=False)


def mount(script: Any, key: str, data: dict[str, Any], on_message: Callable[[Message], None]) -> None:
    @refusing()
    def on_change() -> None:
        message = st.session_state[key].message
        if message:
            on_message(message)

    script(key=key, data=data, on_message_change=on_change)


def apply_message(session: Session, message: Message) -> None:
    session.apply(message)
    if message.get("page"):
        st.session_state[NEXT_PAGE] = message["page"]
