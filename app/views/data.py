"""Data: add text, gold sets, pair sets and vectors, build on them, watch the jobs and free disk space."""

import streamlit as st

from kindof.app.views import (
    components,
    data_build,
    data_corpus,
    data_disk,
    data_gold,
    data_jobs,
    data_pairs,
    data_steps,
    data_vectors,
)
from kindof.app.visit import Visit
from kindof.jobs import uploads

_SECTIONS = {
    data_steps.TEXT: (data_corpus.section, "description"),
    data_steps.GOLD: (data_gold.section, "fact_check"),
    data_steps.PAIRS: (data_pairs.section, "join_inner"),
    "Add vectors": (data_vectors.section, "scatter_plot"),
    data_steps.BUILD: (data_build.section, "construction"),
    data_steps.JOBS: (data_jobs.section, "pending_actions"),
    "Disk": (data_disk.section, "hard_drive"),
}


def page(visit: Visit) -> None:
    uploads.sweep(visit.queue)
    jobs = visit.queue.jobs()
    shown = data_steps.current(visit, jobs)
    st.segmented_control(
        "Section",
        list(_SECTIONS),
        format_func=lambda title: f":material/{_SECTIONS[title][1]}: {title}",
        required=True,
        label_visibility="collapsed",
        **components.tied("data sections", shown, data_steps.turn_to),
    )
    with st.container():
        data_steps.next_step(visit, jobs, shown)
    with st.container(key=f"data {shown}"):
        _SECTIONS[shown][0](visit)
