"""What every page shares: the navigation, the view in the address, and the progress of jobs.

A page is a function that takes a `Session`. To add one, list it in `_PAGES`, and its sections in `SECTIONS`.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from kindof.app.server.access import role_of
from kindof.app.state.session import Server, Session
from kindof.app.state.view import SECTIONS
from kindof.app.views.data import page as data
from kindof.app.views.data import steps
from kindof.app.views.evaluate import page as evaluate
from kindof.app.views.explore import page as explore
from kindof.app.views.present import comparison_form
from kindof.app.views.present import page as present
from kindof.app.views.taxonomy import page as taxonomy
from kindof.app.views.widgets import address, branding, components, guidance, navigation, progress
from kindof.engine.models.chat import asking


class _Page(NamedTuple):
    draw: Callable[[Session], None]
    icon: str  # a Material icon's name
    owner_only: bool = False


_PAGES = {
    "Explore": _Page(explore.page, "search"),
    "Evaluate": _Page(evaluate.page, "leaderboard"),
    "Taxonomy": _Page(taxonomy.page, "account_tree"),
    "Present": _Page(present.page, "co_present"),
    "Data": _Page(data.page, "database", owner_only=True),
}
# Addresses that saved links may hold, each with the page and the section that it opens.
_SHORTCUTS = {
    "pair": ("Explore", "term-pair"),
    "list": ("Explore", "list"),
    "tune": ("Evaluate", "overview"),
    "grades": ("Evaluate", "grades"),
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
    if session.view.section not in SECTIONS.get(page.title, ()):
        session.view.section = ""
    # Figures on a gold set have other defaults: see `Workspace.chooser`.
    session.judging = page.title == "Evaluate" and session.view.section != "grades"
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
        progress.watch(session, fingerprint, with_jobs=session.view.section != steps.JOBS)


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
    st.session_state[navigation.PAGES] = pages
    shortcuts = [st.Page(lambda: None, title=path, url_path=path, visibility="hidden") for path in _SHORTCUTS]

    page = st.navigation([*pages.values(), *shortcuts], position="top")
    if page.url_path in _SHORTCUTS:
        navigation.go_to(session, *_SHORTCUTS[page.url_path])
    wanted = st.session_state.pop(components.NEXT_PAGE, page.title)
    if wanted != page.title and wanted in pages:
        st.switch_page(pages[wanted])
    return page
