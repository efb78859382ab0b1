"""The latest jobs: their progress and losses, cancelling, resuming and dismissing them, and why one failed."""

import time
from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from kindof.app.api import Workspace
from kindof.app.api.data.jobs import JobStatus, LossPoint
from kindof.app.state.session import Session
from kindof.app.views.widgets import forms, progress
from kindof.app.views.widgets.components import error_text, escaped
from kindof.app.wording import duration

_BADGES = {
    "waiting": ":gray-badge[:material/schedule: Waiting]",
    "running": ":blue-badge[:material/play_arrow: Running]",
    "done": ":green-badge[:material/check: Done]",
    "failed": ":red-badge[:material/error: Failed]",
    "cancelled": ":orange-badge[:material/pause: Cancelled]",
}
_ENDED_JOBS_SHOWN = 10
_POPOVER_WIDTH = 560  # pixels


def section(session: Session) -> None:
    workspace = session.workspace
    active_when_drawn = _active_ids(workspace.jobs())

    @st.fragment(run_every=1)
    def listing() -> None:
        jobs = workspace.jobs()
        if _active_ids(jobs) != active_when_drawn:
            st.rerun()  # the whole page, since the next step may have changed
        if not jobs:
            st.caption("No jobs yet. Imports and builds run in the background, and show their progress here.")
        for job in _in_display_order(jobs):
            with st.container(border=True, key=f"job-{job.id}"):
                _draw_job(workspace, job)

    listing()


def _active_ids(jobs: Sequence[JobStatus]) -> list[str]:
    return [job.id for job in jobs if job.active]


def _in_display_order(jobs: Sequence[JobStatus]) -> list[JobStatus]:
    """The unfinished jobs in the order that they run, then the ended ones, newest first.

    A cancelled job keeps its place, or a double click on Cancel would also cancel the job that moved up.
    """
    unfinished = [job for job in reversed(jobs) if job.active or job.state == "cancelled"]
    ended = [job for job in jobs if job not in unfinished]
    return unfinished + ended[:_ENDED_JOBS_SHOWN]


def _draw_job(workspace: Workspace, job: JobStatus) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        age = f":gray[:small[added {duration(time.time() - job.created)} ago]]"
        st.markdown(f"{_BADGES[job.state]} &nbsp; **{escaped(job.title)}** &nbsp; {age}", width="stretch")
        if job.state == "running":
            st.caption(escaped(progress.job_line(job)), width="content")
        if job.state == "running" or any(stage.losses for stage in job.stages):
            with st.popover("Details", type="tertiary", key=f"details {job.id}"), st.container(width=_POPOVER_WIDTH):
                _draw_details(job)
        _offer_actions(workspace, job)

    for stage in job.stages:
        if stage.summary:
            st.caption(escaped(stage.summary))
    if job.error:
        st.error(error_text(job.error))


def _draw_details(job: JobStatus) -> None:
    if job.state == "running":
        progress.draw_bars(job)
    curves = [stage.losses for stage in job.stages if stage.losses]
    for place, points in enumerate(curves):
        st.plotly_chart(_loss_figure(points), key=f"losses {job.id} {place}", config={"displayModeBar": False})


def _offer_actions(workspace: Workspace, job: JobStatus) -> None:
    # Resume does not take Cancel's place at the right edge, where a double click would press both.
    if job.can_resume:
        about = "Keeps the finished work, and continues from the last checkpoint."
        if st.button("Resume", key=f"resume {job.id}", help=about):
            with forms.problems(st.container()):
                workspace.resume_job(job.id)
                st.rerun()
    if job.active:
        st.button("Cancel", key=f"cancel {job.id}", on_click=workspace.cancel_job, args=(job.id,))
        return
    # It asks first, since the next job's button then comes to lie under the pointer.
    with st.popover("Dismiss", type="tertiary", key=f"ask to dismiss {job.id}"):
        st.caption("Its finished work stays. Files that were uploaded for it are deleted.")
        st.button("Take it off the list", key=f"dismiss {job.id}", on_click=workspace.dismiss_job, args=(job.id,))


def _loss_figure(points: Sequence[LossPoint]) -> go.Figure:
    # A point may have only one of the two losses, which leaves gaps in the other's line.
    shared = {"x": [point.fraction for point in points], "connectgaps": True}
    training = [point.training_loss for point in points]
    held_out = [point.held_out_loss for point in points]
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
