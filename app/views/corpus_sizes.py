"""Evaluate's section on corpus size: would more text help?"""

import streamlit as st

from kindof.app.panels.sizes import by_corpus_size
from kindof.app.views import components, pickers
from kindof.app.views.components import escaped
from kindof.app.visit import Visit
from kindof.engine.evaluation.results import Scope
from kindof.engine.runs import Run
from kindof.engine.text.samples import family
from kindof.jobs import recipes

_FRACTIONS = (0.01, 0.03, 0.1, 0.3)


def section(visit: Visit, scope: Scope) -> None:
    assert visit.corpus and visit.gold
    library, gold, sizes = visit.library, visit.gold, family(visit.library.store, visit.corpus)
    # An imported system read no corpus of ours, and a blend would need all its inputs built again.
    runs = [one.run for one in visit.compared if "corpus" in one.run.learnt_from and not one.run.method.needs]
    methods = {run.method.name for run in runs}
    found = (run for size in sizes for name, run in library.current_runs(size.id, gold.id).items() if name in methods)
    judged = list(filter(None, (library.judged(run.id, gold.id) for run in found)))

    if visit.owner:
        _offer(visit, runs)
    if len({one.run.corpus.id for one in judged}) < 2:
        st.info("Would more text help? Runs on a few shares of the corpus show whether the curve still rises.")
    if judged:
        components.draw_board("sizes", visit, [], by_corpus_size(judged, scope))


def _offer(visit: Visit, runs: list[Run]) -> None:
    assert visit.gold
    with pickers.toolbar():
        st.text("Train on a share of the sentences:")
        shares = st.pills(
            "Shares", _FRACTIONS, selection_mode="multi", format_func="{:.0%}".format, label_visibility="collapsed"
        )
        if st.button("Build", type="primary", disabled=not (shares and runs)):
            visit.start(recipes.build_on_samples(visit.library, [run.artifact for run in runs], shares, visit.gold.id))
            st.toast(escaped(f"Building {', '.join(dict.fromkeys(run.title for run in runs))}."))
