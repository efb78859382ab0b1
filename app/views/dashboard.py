"""What every page shares: the navigation, the view in the address, and the progress of jobs.

A page is a function that takes a `Session`. To add one, list it in `_PAGES`.
"""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from kindof.app.server.access import role_of
from kindof.app.state.session import Server, Session
from kindof.app.views import evaluate, explore, grades, pair, present, taxonomy, term_list, tune
from kindof.app.views.data import page as data
from kindof.app.views.widgets import address, branding, components, guidance, progress

# title -> the function that draws the page, and its Material icon
_PAGES = {
    "Explore": (explore.page, "search"),
    "Pair": (pair.page, "compare_arrows"),
    "List": (term_list.page, "list"),
    "Taxonomy": (taxonomy.page, "account_tree"),
    "Tune": (tune.page, "tune"),
    "Evaluate": (evaluate.page, "leaderboard"),
    "Grades": (grades.page, "scatter_plot"),
    "Present": (present.page, "co_present"),
    "Data": (data.page, "database"),
}


def draw(server: Server) -> None:
    """Draw the page that the visitor is on. Streamlit calls this again after each of their actions."""
    role = role_of(server.sharing, st.context.cookies)
    assert role, "the guard lets no socket in without one"
    branding.apply()

    fingerprint = server.workspace.fingerprint()  # taken first, so that a change during the draw is noticed
    reviewers = st.session_state.setdefault("reviewers", {})
    session = Session(server, role, address.read_view(), reviewers)
    page = _navigate(session)

    # These two stand above the page, but are filled after it, since they depend on what it used.
    jobs_area = st.container(key="above")
    components.show_refusal()
    notices_area = st.container()

    with components.problems():
        page.run()

    with notices_area:
        guidance.unusable_notices(session)
    address.write_view(session, leaderboard=page.title == "Evaluate")
    with jobs_area:
        progress.watch(session, fingerprint, with_bars=page.title != "Data")


def _navigate(session: Session) -> StreamlitPage:
    """Draw the bar of pages, and return the page to show."""
    pages = {}
    for title, (draw_page, icon) in _PAGES.items():
        if title == "Data" and not session.owner:
            continue
        pages[title] = st.Page(
            partial(draw_page, session),
            title=title,
            icon=f":material/{icon}:",
            url_path=title.lower(),
            default=title == "Explore",
        )
    st.session_state["pages"] = pages  # for the buttons that lead to another page

    page = st.navigation(list(pages.values()), position="top")
    wanted = st.session_state.pop(components.NEXT_PAGE, page.title)
    if wanted != page.title and wanted in pages:
        st.switch_page(pages[wanted])
    return page
