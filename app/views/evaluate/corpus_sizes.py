"""Evaluate's section on corpus size: would more text help?"""

import streamlit as st

from kindof.app.panels.sizes import by_corpus_size
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Scope
from kindof.engine.runs.run import Run

_FRACTIONS = (0.01, 0.03, 0.1, 0.3)


def section(session: Session, scope: Scope) -> None:
    assert session.corpus and session.gold
    runs = [column.run for column in session.leaderboard_columns if _can_learn_from_a_sample(column.run)]
    methods = [run.method.name for run in runs]
    evaluated_runs = session.chooser.evaluated_by_size(session.corpus, methods, session.gold.id)

    if session.owner:
        _offer_samples(session, runs, session.gold)
    sizes = {evaluated.run.corpus.id for evaluated in evaluated_runs}
    if len(sizes) < 2:
        st.info("Would more text help? Runs on a few shares of the corpus show whether the curve still rises.")
    if evaluated_runs:
        components.draw_board("sizes", session, [], by_corpus_size(evaluated_runs, scope))


def _can_learn_from_a_sample(run: Run) -> bool:
    """An imported system read no corpus of ours, and a blend would need all its voters built again."""
    return "corpus" in run.learnt_from and not run.method.needs


def _offer_samples(session: Session, runs: list[Run], gold: Gold) -> None:
    with pickers.toolbar():
        st.text("Train on a share of the sentences:")
        fractions = st.pills(
            "Shares", _FRACTIONS, selection_mode="multi", format_func="{:.0%}".format, label_visibility="collapsed"
        )
        if st.button("Build", type="primary", disabled=not (fractions and runs)):
            session.workspace.start_on_samples([run.artifact for run in runs], fractions, gold.id, gold.scorer)
            titles = dict.fromkeys(run.title for run in runs)
            st.toast(escaped(f"Building {', '.join(titles)}."))
