"""Offer to evaluate the runs on show that the gold set has not judged."""

import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.app.views.widgets import pickers
from kindof.app.views.widgets.components import escaped, refusing
from kindof.jobs.plans import builds


def offer(session: Session, shown: list[Column]) -> None:
    judged = {one.run.id for one, _ in session.evaluated(shown)}
    missing = [one for one in shown if one.run.id not in judged]
    if not (missing and (gold := session.gold)) or st.session_state.get("building"):
        return

    @refusing()
    def start() -> None:
        plan = builds.evaluate(session.library, [one.run.artifact for one in missing], gold.id)
        session.start(plan.jobs)
        # A run that may have seen the test terms is judged by a twin, which takes its place.
        twins = dict(zip((one.run.id for one in missing), plan.run_ids, strict=True))
        session.view.runs = [twins.get(run_id, run_id) for run_id in session.view.runs]

    with pickers.toolbar():
        st.caption(
            escaped(f"Not evaluated on this gold set: {', '.join(one.label for one in missing)}."), width="content"
        )
        if session.owner:
            st.button("Evaluate now", type="primary", on_click=start)
