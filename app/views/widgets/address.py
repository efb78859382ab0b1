"""Keep the visitor's view in the browser's address.

The address holds what they chose, and no default: a default that was written there would come back as a choice after
a reload. It is read on arrival and after Back or Forward. At all other times the view leads, and the address follows.
assets/page.js sees to it that one action leaves one entry in the browser's history.
"""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kindof.app.state.view import View

_VIEW = "view"
_IS_FIRST_DRAW = "is first draw"


def read_view() -> View:
    """The view for this draw. It is the same object as in the last draw, unless the visitor has used their history."""
    st.session_state[_IS_FIRST_DRAW] = _VIEW not in st.session_state
    if has_just_arrived() or _went_back_or_forward():
        st.session_state[_VIEW] = _view_in_address()
    view: View = st.session_state[_VIEW]
    return view


def has_just_arrived() -> bool:
    """Whether this draw is the first since the browser loaded an address."""
    return bool(st.session_state[_IS_FIRST_DRAW])


def replace_view(view: View) -> None:
    """The next draw shows this view, in the section that is open."""
    view.section = st.session_state[_VIEW].section
    st.session_state[_VIEW] = view


def write_view(view: View) -> None:
    """Put the view in the address. One that means the same already is left as it is spelt."""
    if _view_in_address().to_params() != view.to_params():
        st.query_params.from_dict(view.to_params())


def _view_in_address() -> View:
    return View.from_params(st.query_params.to_dict())


def _went_back_or_forward() -> bool:
    # The address cannot tell: it also differs from the view after a change of page, and in a message that was delayed.
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
