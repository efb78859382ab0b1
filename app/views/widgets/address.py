"""Keep the session's view and the browser's address in step."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.state.view import View
from kindof.engine.errors import KindofError

_VIEW = "view"
_LAST_WRITTEN = "last written address"  # the address's parameters and the view's, as the last draw left them


def read_view() -> View:
    """The session's view, unless the address is new: on arrival, or after the browser's Back button."""
    params = st.query_params.to_dict()
    if _VIEW not in st.session_state or _browser_went_to(params):
        replace_view(View.from_params(params))
    view: View = st.session_state[_VIEW]
    return view


def replace_view(view: View) -> None:
    """The next draw shows this view."""
    st.session_state[_VIEW] = view


def write_view(session: Session, leaderboard: bool) -> None:
    """Put the view in the address. It pins the runs on show, unless more are on their way."""
    view = session.view
    maybe_building = st.session_state.get("building", True)  # the first draw has yet to look at the jobs
    if view.runs or not maybe_building:
        with suppress(KindofError):  # the page has already said what is wrong
            fixed = session.fixed_view(session.leaderboard_columns if leaderboard else session.columns)
            view = replace(fixed, gold=session.gold_id or view.gold)  # a gold set added later should still be found

    params = view.to_params()
    if st.query_params.to_dict() != params:
        st.query_params.from_dict(params)
    st.session_state[_LAST_WRITTEN] = (params, session.view.to_params())


def ignore_next_address() -> None:
    """The next draw keeps the session's view, whatever address the browser sends."""
    st.session_state.pop(_LAST_WRITTEN, None)


def _browser_went_to(params: dict[str, str]) -> bool:
    """Whether the address has changed since the last draw, while the view has not."""
    if not params or _LAST_WRITTEN not in st.session_state:
        return False
    written_params, view_params = st.session_state[_LAST_WRITTEN]
    return bool(params != written_params and st.session_state[_VIEW].to_params() == view_params)
