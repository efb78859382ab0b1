"""Offer to evaluate the runs on show that the gold set has not judged."""

import streamlit as st

from kindof.app.panels.shown import Shown
from kindof.app.views import pickers
from kindof.app.views.components import escaped, refusing
from kindof.app.visit import Visit
from kindof.jobs import recipes


def offer(visit: Visit, shown: list[Shown]) -> None:
    judged = {one.run.id for one, _ in visit.evaluated(shown)}
    missing = [one for one in shown if one.run.id not in judged]
    if not (missing and (gold := visit.gold)) or st.session_state.get("building"):
        return

    @refusing()
    def start() -> None:
        plan = recipes.evaluate(visit.library, [one.run.artifact for one in missing], gold.id)
        visit.start(plan.jobs)
        # A run that may have seen the test terms is judged by a twin, which takes its place.
        twins = dict(zip((one.run.id for one in missing), plan.run_ids, strict=True))
        visit.view.runs = [twins.get(run_id, run_id) for run_id in visit.view.runs]

    with pickers.toolbar():
        st.caption(
            escaped(f"Not evaluated on this gold set: {', '.join(one.label for one in missing)}."), width="content"
        )
        if visit.owner:
            st.button("Evaluate now", type="primary", on_click=start)
