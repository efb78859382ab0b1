"""Offer to evaluate the runs on show that the gold set has not judged."""

import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.app.views.widgets import pickers, progress
from kindof.app.views.widgets.components import escaped, refusing


def offer(session: Session, columns: list[Column]) -> None:
    gold_id = session.gold_id
    if gold_id is None or progress.is_building():
        return
    evaluated_ids = {column.run.id for column, _ in session.evaluated(columns)}
    missing = [column for column in columns if column.run.id not in evaluated_ids]
    if not missing:
        return

    @refusing()
    def evaluate() -> None:
        judged_instead = session.workspace.start_evaluation([column.run.artifact for column in missing], gold_id)
        # A run that may have seen the test terms is built again without them, and the new run takes its place.
        session.view.runs = [judged_instead.get(run_id, run_id) for run_id in session.view.runs]

    labels = ", ".join(column.label for column in missing)
    with pickers.toolbar():
        st.caption(escaped(f"Not evaluated on this gold set: {labels}."), width="content")
        if session.owner:
            st.button("Evaluate now", type="primary", on_click=evaluate)
