"""The progress of background jobs, in one line. It polls, and draws the page again when there is news."""

import time

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.widgets.components import WATCHDOG, component, error_text, escaped, mount, problems
from kindof.app.wording import stage_line
from kindof.jobs.queue.status import JobStatus

_DETAILS_WIDTH = 380  # pixels
_POLL_SECONDS = 1
_POLL_SECONDS_WHILE_LOADING = 0.25


def is_building() -> bool:
    """Whether a job was waiting or running at the latest poll."""
    return bool(st.session_state.get("building"))


def watch(session: Session, fingerprint: object, with_jobs: bool) -> None:
    """`fingerprint` is the workspace's, from before the page was drawn."""

    is_soon = session.awaited_runs or any(not question.is_long for question in session.awaited_answers)
    draw = time.monotonic()
    _tell_watchdog(WATCHDOG, {"draw": draw})

    @st.fragment(run_every=_POLL_SECONDS_WHILE_LOADING if is_soon else _POLL_SECONDS)
    @problems()
    def poll() -> None:
        _tell_watchdog("unseen poll", {"draw": draw, "polledAt": time.monotonic()})
        if session.has_more_to_show() or session.workspace.fingerprint() != fingerprint:
            st.rerun()

        jobs = session.workspace.jobs()[::-1]  # oldest first
        building = any(job.active for job in jobs)
        if building != is_building():
            st.session_state["building"] = building
            st.rerun()

        if with_jobs:
            _draw_jobs(jobs)
            _draw_long_lists(session)
            _report_failures(session, jobs)

    poll()


def _tell_watchdog(key: str, data: dict[str, float]) -> None:
    """It has the page drawn again if a draw fails to reach the browser. Any message from it does that."""
    mount(component("mountWatchdog", "watchdog.js"), key, data, lambda message: None)


def _draw_jobs(jobs: list[JobStatus]) -> None:
    """One line, which opens to a bar for each stage of the running jobs."""
    active = [job for job in jobs if job.active]
    if not active:
        return
    shown = [job for job in active if job.state == "running"] or active[:1]
    others = f" · {len(active) - 1:,} more" if len(active) > 1 else ""
    line = f"{shown[0].title}: {job_line(shown[0])}{others}"

    details = st.container(key="jobs").popover(escaped(line), icon="spinner", type="tertiary", key="job details")
    with details.container(width=_DETAILS_WIDTH):
        for job in shown:
            draw_bars(job)
        if len(active) > len(shown):
            st.caption(f"{len(active) - len(shown):,} more waiting")


def job_line(job: JobStatus) -> str:
    """How far a job is, in a few words."""
    running = [stage for stage in job.stages if stage.state == "running"]
    return stage_line(running[0]) if running else job.state.capitalize()


def draw_bars(job: JobStatus) -> None:
    """A bar for each of its stages."""
    for stage in job.stages:
        title = stage.title if len(job.stages) > 1 else job.title
        fraction = 1.0 if stage.state == "done" else min(stage.fraction or 0.0, 1.0)
        st.progress(fraction, f"**{escaped(title)}**  \n{escaped(stage_line(stage))}")


def _draw_long_lists(session: Session) -> None:
    """A bar for each long list that the server answers without a job."""
    for question in session.awaited_answers:
        total = len(question.terms)
        done = total - session.terms_left(question)
        if question.is_long and done < total:
            with st.container(border=True):
                st.progress(done / total, f"**{escaped(question.run.title)}**  \n{done:,} of {total:,} terms")


def _report_failures(session: Session, jobs: list[JobStatus]) -> None:
    """Show the errors of jobs that this session saw running. An error may quote a file, so only the owner sees it."""
    watched = st.session_state.setdefault("watched jobs", set())
    watched.update(job.id for job in jobs if job.active)
    for job in jobs:
        if session.owner and job.id in watched and job.error:
            st.error(error_text(f"{job.title} failed. {job.error}"))
