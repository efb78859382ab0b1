"""What a page says of what it cannot show, and what the demo says of itself."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets import pickers
from kindof.app.views.widgets.components import escaped, refusing
from kindof.app.wording import TOY_CORPUS
from kindof.jobs.plans import builds


def to_data(session: Session, label: str, section: str) -> None:
    if session.owner and st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        data_steps.turn_to(section)
        st.switch_page(st.session_state["pages"]["Data"])


def to_gold(session: Session) -> None:
    to_data(session, "Add a gold set", data_steps.GOLD)


def demo_notice(session: Session) -> None:
    if session.is_demo:
        with pickers.toolbar():
            st.caption(TOY_CORPUS, width="content")
            to_data(session, "Use your own text", data_steps.TEXT)


def damage_notices(session: Session) -> None:
    """Drawn after the page, which finds the damage."""

    @refusing()
    def mend() -> None:
        for run in damaged:
            session.start(builds.repair(session.library, run).jobs)

    reasons = dict.fromkeys((session.library.unlisted_runs() | session.damage).values())
    if session.owner:
        for reason in reasons:
            st.warning(escaped(reason))
    elif reasons:
        st.warning(escaped("Something is damaged, and left out. The owner can mend it."))
    if (damaged := [run for run in session.all_runs if run.id in session.damage]) and session.owner:
        st.button("Build what is damaged again", on_click=mend, disabled=st.session_state.get("building", False))


def has_runs(session: Session) -> bool:
    """If there are none, the page says what to do instead."""
    if session.corpus and session.shown:
        pickers.run_notices(session)
        return True
    if session.damage:
        pickers.run_notices(session)
        to_data(session, "Go to the Data page", data_steps.TEXT)
    elif session.is_demo or st.session_state.get("building"):
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    elif not session.owner:
        st.info("The owner has built nothing here yet.")
    else:
        st.info("Nothing is built yet. kindof learns from your own text: add some, build, and this page fills in.")
        to_data(
            session,
            *(("Build on this corpus", data_steps.BUILD) if session.corpus else ("Add your text", data_steps.TEXT)),
        )
    demo_notice(session)
    pickers.data(session)
    return False
