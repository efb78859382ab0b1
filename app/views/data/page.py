"""Data: add text, gold sets, pair sets and vectors, build on them, watch the jobs and free disk space."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import build, corpus, disk, gold, jobs, pair_sets, steps, vectors
from kindof.app.views.widgets import components


class _Section(NamedTuple):
    draw: Callable[[Session], None]
    icon: str


_SECTIONS = {
    steps.TEXT: _Section(corpus.section, "description"),
    steps.GOLD: _Section(gold.section, "fact_check"),
    steps.PAIRS: _Section(pair_sets.section, "join_inner"),
    steps.VECTORS: _Section(vectors.section, "scatter_plot"),
    steps.BUILD: _Section(build.section, "construction"),
    steps.JOBS: _Section(jobs.section, "pending_actions"),
    steps.DISK: _Section(disk.section, "hard_drive"),
}


def page(session: Session) -> None:
    latest_jobs = session.workspace.jobs()
    shown = steps.current_section(session, latest_jobs)

    st.segmented_control(
        "Section",
        list(_SECTIONS),
        format_func=lambda title: f":material/{_SECTIONS[title].icon}: {title}",
        required=True,
        label_visibility="collapsed",
        **components.tied("data sections", shown, steps.turn_to),
    )
    with st.container():
        steps.offer_next_step(session, latest_jobs, shown)
    with st.container(key=f"data {shown}"):
        _SECTIONS[shown].draw(session)
