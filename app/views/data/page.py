"""Data: add text, gold sets, pair sets and vectors, build on them, watch the jobs and free disk space."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import build as data_build
from kindof.app.views.data import corpus as data_corpus
from kindof.app.views.data import disk as data_disk
from kindof.app.views.data import gold as data_gold
from kindof.app.views.data import jobs as data_jobs
from kindof.app.views.data import pair_sets as data_pairs
from kindof.app.views.data import steps as data_steps
from kindof.app.views.data import vectors as data_vectors
from kindof.app.views.widgets import components
from kindof.jobs.queue import uploads

_SECTIONS = {
    data_steps.TEXT: (data_corpus.section, "description"),
    data_steps.GOLD: (data_gold.section, "fact_check"),
    data_steps.PAIRS: (data_pairs.section, "join_inner"),
    "Add vectors": (data_vectors.section, "scatter_plot"),
    data_steps.BUILD: (data_build.section, "construction"),
    data_steps.JOBS: (data_jobs.section, "pending_actions"),
    "Disk": (data_disk.section, "hard_drive"),
}


def page(session: Session) -> None:
    uploads.sweep(session.queue)
    jobs = session.queue.jobs()
    shown = data_steps.current(session, jobs)
    st.segmented_control(
        "Section",
        list(_SECTIONS),
        format_func=lambda title: f":material/{_SECTIONS[title][1]}: {title}",
        required=True,
        label_visibility="collapsed",
        **components.tied("data sections", shown, data_steps.turn_to),
    )
    with st.container():
        data_steps.next_step(session, jobs, shown)
    with st.container(key=f"data {shown}"):
        _SECTIONS[shown][0](session)
