"""The way through the Data page: add text, build, explore. Each step points to the next."""

from collections.abc import Sequence

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.widgets.components import escaped
from kindof.engine.datasets import demo
from kindof.jobs.plans import builds
from kindof.jobs.queue.status import JobStatus

TEXT, GOLD, PAIRS, BUILD, JOBS = "Add text", "Add a gold set", "Add a pair set", "Build", "Jobs"


def current(session: Session, jobs: Sequence[JobStatus]) -> str:
    """A visitor starts where there is something to do."""
    start = JOBS if any(job.active for job in jobs) else BUILD if session.library.names("corpora") else TEXT
    return str(st.session_state.setdefault("data section", start))


def turn_to(section: str) -> None:
    st.session_state["data section"] = section


def start(session: Session, jobs: Sequence[builds.Job], corpus: str = "") -> None:
    """Queue the jobs and show them. `corpus` names the one that the next steps are about."""
    session.start(jobs)
    if corpus:
        st.session_state["data corpus"] = corpus
    session.view.update({"runs": [], "gold": ""})  # so that the other pages show what these jobs make
    turn_to(JOBS)
    st.rerun()


def corpus_in_hand(session: Session) -> str:
    """The name of the one last added or built on, which may not exist yet."""
    return str(st.session_state.get("data corpus") or next(reversed(session.library.names("corpora")), ""))


def next_step(session: Session, jobs: Sequence[JobStatus], shown: str) -> None:
    corpora, name = session.library.names("corpora"), corpus_in_hand(session)
    busy = builds.in_use(session.library, jobs)
    if not corpora and not busy:
        _welcome(session, shown)
    elif name in corpora and shown == JOBS:
        if session.library.runs(corpora[name]):
            if _offer(f"**{escaped(name)}** has results to look at.", "Explore them"):
                explore(session, corpora[name])
        elif not any(corpora[name] in used for used in busy.values()):
            offer_build(f"**{escaped(name)}** is ready. Next, choose the methods to train on it.")


def offer_build(text: str) -> None:
    if _offer(text, "Choose methods"):
        turn_to(BUILD)
        st.rerun()


def explore(session: Session, corpus_id: str) -> None:
    session.view.corpus, session.view.runs, session.view.term, session.view.gold = corpus_id, [], "", ""
    st.switch_page(st.session_state["pages"]["Explore"])


def _offer(text: str, action: str) -> bool:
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
            st.button("Upload text", type="primary", on_click=turn_to, args=(TEXT,))
        if st.button("Try the demo instead", help="Builds on a toy corpus, made of WordNet's definitions."):
            start(session, builds.build_demo(session.library), demo.NAME)
