"""Data: add text, gold sets, pair sets and vectors, build on them, watch the jobs and free disk space."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import build, corpus, disk, gold, jobs, pair_sets, steps, vectors
from kindof.app.views.widgets import navigation


class _Section(NamedTuple):
    draw: Callable[[Session], None]
    title: str


_SECTIONS = {
    steps.TEXT: _Section(corpus.section, "Add text"),
    steps.GOLD: _Section(gold.section, "Add a gold set"),
    steps.PAIRS: _Section(pair_sets.section, "Add a pair set"),
    steps.VECTORS: _Section(vectors.section, "Add vectors"),
    steps.BUILD: _Section(build.section, "Build"),
    steps.JOBS: _Section(jobs.section, "Jobs"),
    steps.DISK: _Section(disk.section, "Disk"),
}


def page(session: Session) -> None:
    latest_jobs = session.workspace.jobs()
    if not session.view.section:  # kept in the view, or the end of a job would turn the page
        session.view.turn_to(steps.first_section(session, latest_jobs))
    shown = session.view.section

    titles = {name: section.title for name, section in _SECTIONS.items()}
    navigation.section_bar(session, "Data", titles, shown)
    with st.container():
        steps.offer_next_step(session, latest_jobs, shown)
    with navigation.section_area("Data", shown):
        _SECTIONS[shown].draw(session)
