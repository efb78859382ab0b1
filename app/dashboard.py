"""What every page shares: the navigation, the view in the address, and the progress of jobs."""

from functools import partial

import streamlit as st

from kindof.app.api import Workspace
from kindof.app.loader import Loader
from kindof.app.view import View
from kindof.app.views import components, evaluate, explore, progress
from kindof.app.visit import Visit
from kindof.engine.errors import KindofError

_PAGES = {"Explore": (explore.page, "search"), "Evaluate": (evaluate.page, "leaderboard")}


def draw(workspace: Workspace, loader: Loader, started_as_demo: bool) -> None:
    st.set_page_config(page_title="kindof", page_icon=components.ICON, layout="wide")
    st.logo(components.LOGO)
    components.apply_styles()
    if "view" not in st.session_state:
        st.session_state["view"] = View.from_params(st.query_params.to_dict())
    visit = Visit(workspace, loader, st.session_state["view"], started_as_demo)
    pages = [
        st.Page(partial(page, visit), title=title, icon=f":material/{icon}:", url_path=title.lower(), default=not place)
        for place, (title, (page, icon)) in enumerate(_PAGES.items())
    ]
    chosen = st.navigation(pages, position="top")
    jobs_area, contents = st.container(), workspace.library.fingerprint()
    try:
        chosen.run()
    except KindofError as error:
        st.error(components.escaped(str(error)))
    if st.query_params.to_dict() != (params := visit.view.to_params()):
        st.query_params.from_dict(params)
    with jobs_area:
        progress.watch(visit, contents)
