"""What every page shares: the navigation, the view in the address, and the progress of jobs.

A page is a function that takes a `Session`. To add one, list it in `_PAGES`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from kindof.app.server.access import role_of
from kindof.app.state.session import Server, Session
from kindof.app.views import evaluate, explore, grades, pair, term_list, tune
from kindof.app.views.data import page as data
from kindof.app.views.present import comparison_form
from kindof.app.views.present import page as present
from kindof.app.views.taxonomy import page as taxonomy
from kindof.app.views.widgets import address, branding, components, guidance, progress
from kindof.engine.models.chat import asking


class _Page(NamedTuple):
    draw: Callable[[Session], None]
    icon: str  # a Material icon's name
    owner_only: bool = False
    judging: bool = False  # it shows figures, and so has other defaults: see `Workspace.chooser`


_PAGES = {
    "Explore": _Page(explore.page, "search"),
    "Pair": _Page(pair.page, "compare_arrows"),
    "List": _Page(term_list.page, "list"),
    "Taxonomy": _Page(taxonomy.page, "account_tree"),
    "Tune": _Page(tune.page, "tune", judging=True),
    "Evaluate": _Page(evaluate.page, "leaderboard", judging=True),
    "Grades": _Page(grades.page, "scatter_plot"),
    "Present": _Page(present.page, "co_present"),
    "Data": _Page(data.page, "database", owner_only=True),
}


def draw(server: Server) -> None:
    """Draw the page that the visitor is on. Streamlit calls this again after each of their actions."""
    role = role_of(server.sharing, st.context.cookies)
    assert role, "the guard lets no socket in without one"
    branding.apply()
    components.apply_page_rules()

    fingerprint = server.workspace.fingerprint()  # taken first, so that a change during the draw is noticed
    reviewers = st.session_state.setdefault("reviewers", {})
    session = Session(server, role, address.read_view(), reviewers)
    page = _navigate(session)
    session.judging = _PAGES[page.title].judging
    if page.title != "Present":
        comparison_form.close_if_just_saved(session)
    address.write_view(session.view)  # before the page, which may be slow: a change of page has emptied the address

    # These two stand above the page, but are filled after it, since they depend on what it used.
    jobs_area = st.container(key="above")
    components.show_refusal()
    notices_area = st.container()

    with components.problems(), asking.allowed(session.owner):
        page.run()

    with notices_area:
        if page.title != "Present":
            comparison_form.notice(session)
        guidance.unusable_notices(session)
    address.write_view(session.view)  # a button on the page may have changed it
    with jobs_area:
        progress.watch(session, fingerprint, with_bars=page.title != "Data")


def _navigate(session: Session) -> StreamlitPage:
    """Draw the bar of pages, and return the page to show."""
    pages = {}
    for title, listed in _PAGES.items():
        if listed.owner_only and not session.owner:
            continue
        pages[title] = st.Page(
            partial(listed.draw, session),
            title=title,
            icon=f":material/{listed.icon}:",
            url_path=title.lower(),
            default=title == "Explore",
        )
    st.session_state["pages"] = pages  # for the buttons that lead to another page

    page = st.navigation(list(pages.values()), position="top")
    wanted = st.session_state.pop(components.NEXT_PAGE, page.title)
    if wanted != page.title and wanted in pages:
        st.switch_page(pages[wanted])
    return page
