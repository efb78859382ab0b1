"""What a page says when it cannot show what was asked for, and what the demo says of itself."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import pickers, progress
from kindof.app.views.widgets.components import escaped, refusing
from kindof.app.wording import TOY_CORPUS


def to_data(session: Session, label: str, section: str) -> None:
    """Offer the owner a button that leads to a section of the Data page."""
    if session.owner and st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        steps.turn_to(section)
        st.switch_page(st.session_state["pages"]["Data"])


def to_gold(session: Session) -> None:
    to_data(session, "Add a gold set", steps.GOLD)


def demo_notice(session: Session) -> None:
    if session.is_demo:
        with pickers.toolbar():
            st.caption(TOY_CORPUS, width="content")
            to_data(session, "Use your own text", steps.TEXT)


def has_runs(session: Session) -> bool:
    """Whether there are runs to show. If there are none, this says what to do instead."""
    if session.corpus and session.columns:
        _outdated_view_notices(session)
        return True

    if session.unusable:
        _outdated_view_notices(session)
        to_data(session, "Go to the Data page", steps.TEXT)
    elif session.is_demo or progress.is_building():
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    elif not session.owner:
        st.info("The owner has built nothing here yet.")
    else:
        st.info("Nothing is built yet. kindof learns from your own text: add some, build, and this page fills in.")
        if session.corpus:
            to_data(session, "Build on this corpus", steps.BUILD)
        else:
            to_data(session, "Add your text", steps.TEXT)
    demo_notice(session)
    pickers.data(session)
    return False


def unusable_notices(session: Session) -> None:
    """Say what the page had to leave out, and offer to repair it. Call it after the page, which is what finds out."""
    reasons = [*session.workspace.unlisted_run_notices(), *session.unusable.values()]
    if not reasons:
        return
    if not session.owner:  # the reasons name files, and remedies that only the owner has
        st.warning(escaped("Something is damaged, and left out. The owner can mend it."))
        return

    for reason in dict.fromkeys(reasons):
        st.warning(escaped(reason))
    unusable_runs = [run for run in session.all_runs if run.id in session.unusable]

    @refusing()
    def repair() -> None:
        for run in unusable_runs:
            session.workspace.start_repair(run.id)

    if unusable_runs:
        st.button("Build what is damaged again", on_click=repair, disabled=progress.is_building())


def _outdated_view_notices(session: Session) -> None:
    """Say so if what the view names is gone, or is no longer the latest."""
    view = session.view
    if session.corpus:
        name = session.workspace.name_of("corpora", session.corpus.id)
        if view.corpus not in ("", session.corpus.id, name):
            st.warning(escaped(f"This view's corpus is not in the workspace. Showing {name} instead."))

    deleted = set(view.runs) - {run.id for run in session.picked_runs}
    if deleted:
        st.warning(f"Deleted since this view was made: {len(deleted)} of its runs.")

    if deleted or (view.runs and session.unusable):
        st.button("Show the latest runs", type="tertiary", on_click=view.follow_latest_runs)
    elif _newer_runs_exist(session):
        st.button("Newer runs exist. Show the latest", type="tertiary", on_click=view.follow_latest_runs)


def _newer_runs_exist(session: Session) -> bool:
    if not session.picked_runs:
        return False
    newest_picked = max(run.created for run in session.picked_runs)
    return any(run.created > newest_picked for run in session.default_runs)
