"""Offer to evaluate the runs on show that the gold set has not judged."""

import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.app.views.widgets import pickers, progress
from kindof.app.views.widgets.components import escaped, refusing
from kindof.engine.evaluation.scorers import SCORERS


def offer(session: Session, columns: list[Column]) -> None:
    gold = session.gold
    if gold is None or progress.is_building():
        return
    evaluated_ids = {column.run.id for column, _ in session.evaluated(columns)}
    missing = [column for column in columns if column.run.id not in evaluated_ids]
    if not missing:
        return

    @refusing()
    def evaluate() -> None:
        runs = [column.run.artifact for column in missing]
        judged_instead = session.workspace.start_evaluation(runs, gold.id, gold.scorer)
        # A run that may have seen the test terms is built again without them, and the new run takes its place.
        session.view.runs = [judged_instead.get(run_id, run_id) for run_id in session.view.runs]

    labels = ", ".join(column.label for column in missing)
    by_scorer = "" if gold.scorer == gold.own_scorer else f" by the {SCORERS[gold.scorer].title}"
    with pickers.toolbar():
        st.caption(escaped(f"Not evaluated on this gold set{by_scorer}: {labels}."), width="content")
        if session.owner:
            st.button("Evaluate now", type="primary", on_click=evaluate)
