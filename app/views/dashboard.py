"""What every page shares: the navigation, the view in the address, and the progress of jobs."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.server.access import role_of
from kindof.app.state.session import Server, Session
from kindof.app.state.view import View
from kindof.app.views import evaluate, explore, pair, present, taxonomy, term_list, tune
from kindof.app.views import grades as pair_sets
from kindof.app.views.data import page as data
from kindof.app.views.widgets import components, guidance, progress
from kindof.engine.errors import KindofError

_PAGES = {
    "Explore": (explore.page, "search"),
    "Pair": (pair.page, "compare_arrows"),
    "List": (term_list.page, "list"),
    "Taxonomy": (taxonomy.page, "account_tree"),
    "Tune": (tune.page, "tune"),
    "Evaluate": (evaluate.page, "leaderboard"),
    "Grades": (pair_sets.page, "scatter_plot"),
    "Present": (present.page, "co_present"),
    "Data": (data.page, "database"),
}


def draw(server: Server) -> None:
    role = role_of(server.sharing, st.context.cookies)
    assert role, "the guard lets no socket in without one"
    st.set_page_config(page_title="kindof", page_icon=components.ICON, layout="wide")
    st.logo(components.LOGO)
    components.apply_styles()
    contents = server.workspace.library.fingerprint()
    session = Session(server, role, _view(), st.session_state.setdefault("reviewers", {}))
    pages = st.session_state["pages"] = {
        title: st.Page(
            partial(page, session), title=title, icon=f":material/{icon}:", url_path=title.lower(), default=not n
        )
        for n, (title, (page, icon)) in enumerate(_PAGES.items())
        if session.owner or title != "Data"
    }
    chosen = st.navigation(list(pages.values()), position="top")
    if (wanted := st.session_state.pop("next page", chosen.title)) != chosen.title and wanted in pages:
        st.switch_page(pages[wanted])
    jobs_area = st.container(key="above")
    if refusal := st.session_state.pop(components.REFUSAL, None):
        st.toast(components.escaped(refusal), icon=":material/error:")
    notices = st.container()
    with components.problems():
        chosen.run()
    with notices:
        guidance.damage_notices(session)
    _write_address(session, compared=chosen.title == "Evaluate")
    with jobs_area:
        progress.watch(session, contents, with_bars=chosen.title != "Data")


def _view() -> View:
    """The session's view, unless the address is new: on arrival, or after the browser's Back button."""
    state, address = st.session_state, st.query_params.to_dict()
    if "view" not in state:
        state["view"] = View.from_params(address)
    elif address and "left as" in state:
        written, drawn = state["left as"]
        if address != written and state["view"].to_params() == drawn:
            state["view"] = View.from_params(address)
    view: View = state["view"]
    return view


def _write_address(session: Session, compared: bool) -> None:
    """The address pins the runs on show, unless more are on their way."""
    view = session.view
    if view.runs or not st.session_state.get("building", True):
        with suppress(KindofError):  # the page has said what is damaged
            fixed = session.fixed_view(session.compared if compared else session.shown)
            view = replace(fixed, gold=session.gold_id or view.gold)  # a gold set added later should still be found
    if st.query_params.to_dict() != (params := view.to_params()):
        st.query_params.from_dict(params)
    st.session_state["left as"] = (params, session.view.to_params())
