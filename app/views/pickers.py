"""Controls that several pages share. Each reads and writes one field of the view."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from kindof.app.view import View
from kindof.app.views.components import escaped
from kindof.app.visit import Visit


def bound(view: View, name: str, shown: Any = None, then: Callable[[], None] = lambda: None) -> dict[str, Any]:
    """Arguments that tie a widget to a field. The view is the truth, since Streamlit forgets hidden widgets."""
    key = f"view {name}"
    st.session_state[key] = getattr(view, name) if shown is None else shown

    def store() -> None:
        setattr(view, name, st.session_state[key])
        then()

    return {"key": key, "on_change": store}


def choice(view: View, name: str, label: str, options: Mapping[str, str]) -> None:
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(view, name),
    )


def data(visit: Visit) -> None:
    """The corpus and the gold set, where there is a choice."""
    corpora, golds = (
        {found: name for name, found in visit.library.names(kind).items()} for kind in ("corpora", "golds")
    )
    if visit.corpus is None or (len(corpora) < 2 and len(golds) <= bool(visit.gold)):
        return
    view = visit.view
    with st.popover(escaped(corpora[visit.corpus.id]), icon=":material/database:", key="data"):
        forget_gold = lambda: setattr(view, "gold", "")  # noqa: E731
        st.selectbox(
            "Corpus", corpora, format_func=corpora.__getitem__, **bound(view, "corpus", visit.corpus.id, forget_gold)
        )
        if golds:
            current = bound(view, "gold", visit.gold.id if visit.gold else "")
            options = golds if visit.gold else {"": "None"} | golds
            st.selectbox("Gold set", options, format_func=options.__getitem__, **current)
