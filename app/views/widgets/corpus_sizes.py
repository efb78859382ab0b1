"""Evaluate's section on corpus size: would more text help?"""

import streamlit as st

from kindof.app.panels.sizes import by_corpus_size
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.corpus.samples import family
from kindof.engine.evaluation.results import Scope
from kindof.engine.runs.run import Run
from kindof.jobs.plans import builds

_FRACTIONS = (0.01, 0.03, 0.1, 0.3)


def section(session: Session, scope: Scope) -> None:
    assert session.corpus and session.gold
    library, gold, sizes = session.library, session.gold, family(session.library.store, session.corpus)
    # An imported system read no corpus of ours, and a blend would need all its inputs built again.
    runs = [one.run for one in session.compared if "corpus" in one.run.learnt_from and not one.run.method.needs]
    methods = {run.method.name for run in runs}
    found = (run for size in sizes for name, run in library.current_runs(size.id, gold.id).items() if name in methods)
    judged = list(filter(None, (library.evaluated_run(run.id, gold.id) for run in found)))

    if session.owner:
        _offer(session, runs)
    if len({one.run.corpus.id for one in judged}) < 2:
        st.info("Would more text help? Runs on a few shares of the corpus show whether the curve still rises.")
    if judged:
        components.draw_board("sizes", session, [], by_corpus_size(judged, scope))


def _offer(session: Session, runs: list[Run]) -> None:
    assert session.gold
    with pickers.toolbar():
        st.text("Train on a share of the sentences:")
        shares = st.pills(
            "Shares", _FRACTIONS, selection_mode="multi", format_func="{:.0%}".format, label_visibility="collapsed"
        )
        if st.button("Build", type="primary", disabled=not (shares and runs)):
            session.start(
                builds.build_on_samples(session.library, [run.artifact for run in runs], shares, session.gold.id)
            )
            st.toast(escaped(f"Building {', '.join(dict.fromkeys(run.title for run in runs))}."))
