"""The latest jobs: their progress and losses, cancelling and resuming, and why one failed."""

import time
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import duration, stage_line
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.queue.status import JobStatus, LossPoint, StageStatus

_BADGES = {
    "waiting": ":gray-badge[:material/schedule: Waiting]",
    "running": ":blue-badge[:material/play_arrow: Running]",
    "done": ":green-badge[:material/check: Done]",
    "failed": ":red-badge[:material/error: Failed]",
    "cancelled": ":orange-badge[:material/pause: Cancelled]",
}
_ENDED_SHOWN = 10


def section(session: Session) -> None:
    queue = session.queue
    active = [job.id for job in queue.jobs() if job.active]

    @st.fragment(run_every=1)
    def listing() -> None:
        jobs = queue.jobs()
        if [job.id for job in jobs if job.active] != active:
            st.rerun()  # the next step may have changed
        if not jobs:
            st.caption("No jobs yet. Imports and builds run in the background, and show their progress here.")
        for job in [job for job in reversed(jobs) if job.active] + [j for j in jobs if not j.active][:_ENDED_SHOWN]:
            with st.container(border=True, key=f"job-{job.id}"):
                _job(queue, job)

    listing()


def _job(queue: JobQueue, job: JobStatus) -> None:
    curves = [stage for stage in job.stages if stage.losses]
    with st.container(horizontal=True, vertical_alignment="center"):
        age = f":gray[:small[added {duration(time.time() - job.created)} ago]]"
        st.markdown(f"{_BADGES[job.state]} &nbsp; **{escaped(job.title)}** &nbsp; {age}", width="stretch")
        if curves and job.state != "running":
            with st.popover("Loss curve", type="tertiary"):
                _curves(job, curves, width=560)
        if job.active:
            st.button("Cancel", key=f"cancel {job.id}", on_click=queue.cancel, args=(job.id,))
        elif job.state != "done":
            about = "Keeps the finished work, and continues from the last checkpoint."
            if st.button("Resume", key=f"resume {job.id}", help=about):
                with data_forms.problems(st.container()):
                    queue.resume(job.id)
                    st.rerun()
    if job.state == "running":
        for stage in job.stages:
            title = f"**{escaped(stage.title)}**: " if len(job.stages) > 1 else ""
            st.progress(stage.fraction or 0.0, title + escaped(stage_line(stage)))
        _curves(job, curves)
    if job.error:
        st.error(data_forms.message(job.error))


def _curves(job: JobStatus, stages: Sequence[StageStatus], width: int | None = None) -> None:
    for place, stage in enumerate(stages):
        key = f"losses {job.id} {place}"
        st.plotly_chart(_figure(stage.losses), width=width or "stretch", key=key, config={"displayModeBar": False})


def _figure(points: Sequence[LossPoint]) -> go.Figure:
    shared = {"x": [point.fraction for point in points], "connectgaps": True}
    training, held_out = [point.training_loss for point in points], [point.held_out_loss for point in points]
    traces = [
        go.Scatter(shared, y=training, name="On training text", mode="lines", line_color="#5873e6"),
        go.Scatter(shared, y=held_out, name="On unseen text", mode="lines+markers", line_color="#e8590c"),
    ]
    layout = {
        "height": 220,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
        "xaxis": {"title": "Training done", "tickformat": ".0%", "range": [0, 1.01], "fixedrange": True},
        "yaxis": {"title": "Loss (lower is better)", "fixedrange": True},
    }
    return go.Figure(traces, layout)
