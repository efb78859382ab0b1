"""The progress of background jobs, above every page. The page is drawn again when they add something."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.widgets.components import escaped, problems
from kindof.app.wording import stage_line
from kindof.jobs.queue.status import JobStatus, StageStatus

_STAGES_A_ROW = 4


def watch(session: Session, contents: object, with_bars: bool) -> None:
    @st.fragment(run_every=0.25 if session.awaited else 1)
    @problems()
    def strip() -> None:
        still_loading = session.loader.pending([one.run for one in session.shown]) if session.awaited else frozenset()
        if session.library.fingerprint() != contents or still_loading != session.awaited:
            _redraw()
        jobs = session.queue.jobs()[::-1]
        building = any(job.active for job in jobs)
        if st.session_state.get("building") != building:
            st.session_state["building"] = building
            _redraw()
        if not with_bars:
            return
        watched = st.session_state.setdefault("watched jobs", set())
        watched.update(job.id for job in jobs if job.active)
        if stages := [(job, stage) for job in jobs if job.active for stage in job.stages]:
            with st.container(border=True, key="jobs"):
                columns = st.columns(min(len(stages), _STAGES_A_ROW))
                for place, (job, stage) in enumerate(stages):
                    with columns[place % _STAGES_A_ROW]:
                        _bar(job, stage)
        for job in jobs:
            if session.owner and job.id in watched and job.error:  # it may quote a file, or name a path
                st.error(escaped(f"{job.title} failed. {job.error}"))

    strip()


def _redraw() -> None:
    # A poll may have left the browser before the latest change, and its address would pass for the Back button.
    st.session_state.pop("left as", None)
    st.rerun()


def _bar(job: JobStatus, stage: StageStatus) -> None:
    title = stage.title if len(job.stages) > 1 else job.title
    fraction = 1.0 if stage.state == "done" else min(stage.fraction or 0.0, 1.0)
    st.progress(fraction, f"**{escaped(title)}**  \n{escaped(stage_line(stage))}")
