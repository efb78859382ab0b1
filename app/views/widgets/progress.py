"""The progress of background jobs, above every page. It polls, and draws the page again when there is news."""

import time

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.widgets.components import component, error_text, escaped, mount, problems
from kindof.app.wording import stage_line
from kindof.jobs.queue.status import JobStatus, StageStatus

_STAGES_PER_ROW = 4
_POLL_SECONDS = 1
_POLL_SECONDS_WHILE_LOADING = 0.25


def is_building() -> bool:
    """Whether a job was waiting or running at the latest poll."""
    return bool(st.session_state.get("building"))


def watch(session: Session, fingerprint: object, with_bars: bool) -> None:
    """`fingerprint` is the workspace's, from before the page was drawn."""

    is_soon = session.awaited_runs or any(not question.is_long for question in session.awaited_answers)
    draw = time.monotonic()
    _tell_watchdog("unseen draw", {"draw": draw})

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

        if with_bars:
            _draw_bars(jobs)
            _draw_long_lists(session)
            _report_failures(session, jobs)

    poll()


def _tell_watchdog(key: str, data: dict[str, float]) -> None:
    """It has the page drawn again if a draw fails to reach the browser. Any message from it does that."""
    mount(component("mountWatchdog", "watchdog.js"), key, data, lambda message: None)


def _draw_bars(jobs: list[JobStatus]) -> None:
    active = [job for job in jobs if job.active]
    shown = [job for job in active if job.state == "running"] or active[:1]
    stages = [(job, stage) for job in shown for stage in job.stages]
    if not stages:
        return
    with st.container(border=True, key="jobs"):
        columns = st.columns(min(len(stages), _STAGES_PER_ROW))
        for place, (job, stage) in enumerate(stages):
            with columns[place % _STAGES_PER_ROW]:
                _draw_bar(job, stage)
        if len(active) > len(shown):
            st.caption(f"{len(active) - len(shown):,} more waiting")


def _draw_bar(job: JobStatus, stage: StageStatus) -> None:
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
