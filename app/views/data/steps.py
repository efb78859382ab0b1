"""The way through the Data page: add text, build, explore. Each step points to the next."""

from collections.abc import Sequence
from contextlib import suppress

import streamlit as st

from kindof.app.api import KindofError
from kindof.app.api.data.jobs import JobStatus
from kindof.app.state.session import Session
from kindof.app.views.data import left_out
from kindof.app.views.widgets import navigation
from kindof.app.views.widgets.components import escaped, refusing
from kindof.engine.datasets import demo

# The page's sections, as the address names them.
TEXT = "text"
GOLD = "gold"
PAIRS = "pair-set"
VECTORS = "vectors"
BUILD = "build"
JOBS = "jobs"
DISK = "disk"

# Keys of Streamlit's session state.
_LATEST_CORPUS = "data corpus"
ADDED_GOLD = "data gold"  # the name of the gold set that was last added here


def first_section(session: Session, jobs: Sequence[JobStatus]) -> str:
    """The section where there is something to do."""
    if any(job.active for job in jobs):
        return JOBS
    return BUILD if session.workspace.names("corpora") else TEXT


def show_started_jobs(session: Session, corpus: str = "") -> None:
    """Turn to the jobs that were just queued. `corpus` names the corpus that the next steps are about."""
    # The view comes first: if another request has come during the queueing, Streamlit ends this draw at its next call.
    session.view.follow_new_work()
    session.view.turn_to(JOBS)
    if corpus:
        st.session_state[_LATEST_CORPUS] = corpus
    st.rerun()


def latest_corpus(session: Session) -> str:
    """The name of the corpus last added or built on here, whose import may not have finished; else the newest's."""
    if st.session_state.get(_LATEST_CORPUS):
        return str(st.session_state[_LATEST_CORPUS])
    names = list(session.workspace.names("corpora"))
    return names[-1] if names else ""


def offer_next_step(session: Session, jobs: Sequence[JobStatus], shown: str) -> None:
    """Welcome the user to an empty workspace, or say above the jobs what can be done with their results."""
    workspace = session.workspace
    corpora = workspace.names("corpora")
    if not corpora and not any(job.active for job in jobs):
        _welcome(session, shown)
        return

    corpus = latest_corpus(session)
    if shown != JOBS or corpus not in corpora:
        return
    is_idle = corpora[corpus] not in workspace.ids_in_use(jobs)
    if is_idle and workspace.methods_to_rebuild(corpus):
        offer_rebuild(session, corpus)
    elif workspace.has_runs(corpus):
        if _offer(f"**{escaped(corpus)}** has results to look at.", "Explore them"):
            explore(session, corpora[corpus])
    elif is_idle:
        offer_build(session, f"**{escaped(corpus)}** is ready. Next, choose the methods to train on it.")
    if is_idle:
        left_out.of_corpus(workspace, corpus, expanded=not workspace.has_runs(corpus))


def offer_rebuild(session: Session, corpus: str) -> None:
    """Offer to build the earlier version's runs on a corpus, if it lacks any."""
    methods = ", ".join(session.workspace.methods_to_rebuild(corpus))
    if not methods:
        return
    text = f"**{escaped(corpus)}** has a new version. Build {escaped(methods)} on it, with the same settings."
    notices = []
    with suppress(KindofError):  # pressing the button reports it
        notices = session.workspace.rebuild_notices(corpus)
    if _offer(" ".join([text, *map(escaped, notices)]), "Rebuild"):
        with refusing():
            session.workspace.start_rebuild(corpus)
        show_started_jobs(session, corpus)


def offer_build(session: Session, text: str) -> None:
    if _offer(text, "Choose methods"):
        session.view.turn_to(BUILD)
        st.rerun()


def explore(session: Session, corpus_id: str) -> None:
    """Go to the Explore page, with the corpus's current runs."""
    view = session.view
    view.follow_new_work()
    view.corpus = corpus_id
    view.term = ""
    navigation.go_to(session, "Explore")


def _offer(text: str, action: str) -> bool:
    """Good news with a button beside it. True if the button was pressed."""
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":green[:material/check_circle:] {text}", width="stretch")
        return st.button(action, type="primary", icon=":material/arrow_forward:", icon_position="right")


def _welcome(session: Session, shown: str) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**Start with your text.** Then build methods on it, and explore what each of its terms is a kind of.",
            width="stretch",
        )
        if shown != TEXT:
            st.button("Upload text", type="primary", on_click=session.view.turn_to, args=(TEXT,))
        if st.button("Try the demo instead", help="Builds on a toy corpus, made of WordNet's definitions."):
            session.workspace.start_demo()
            show_started_jobs(session, demo.NAME)
