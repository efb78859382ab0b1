"""Tune: drag α and watch the metrics, the frequency chart and a few terms' lists move together."""

import streamlit as st

from kindof.app.panels.board import row
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.tuning import tuning_card
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, pickers, unevaluated
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.results import Scope

_EXAMPLES = 3
_MOST_TERMS = 9


def page(session: Session) -> None:
    if not guidance.has_runs(session):
        return
    view, gold = session.view, session.gold
    terms = view.pinned or session.examples[:_EXAMPLES]
    with pickers.toolbar():
        pickers.data(session)
        pickers.runs(session, session.shown)
        pickers.pinned(session, "Pinned terms", terms, label_visibility="collapsed")
        if gold:
            pickers.subset(session)
            st.toggle("Show the test split", **pickers.bound(view, "tuning_on_test"))
        pickers.link(session, session.shown)
    if gold is None:
        st.info("With a gold set, this page would also show MAP, MRR and P@k against α, and mark the best α.")
        guidance.to_gold(session)
    elif view.tuning_on_test:
        st.warning("This is the **test split**. An α chosen by looking at it makes the test figures too good.")
    shown = [one for one in session.loaded() if one.home]
    if not shown:
        st.info("None of these runs has an α. Pick others under Runs.")
        return
    unevaluated.offer(session, shown)
    scope, evaluated = Scope("test" if view.tuning_on_test else "validation", session.subset), session.evaluated(shown)
    filters, evaluations = gold_filters(gold) if gold else session.filters, {one.run.id: e for one, e in evaluated}
    panels = [
        tuning_card(one, evaluations.get(one.run.id), scope, terms[:_MOST_TERMS], filters, gold, session.owner)
        for one in shown
    ]
    if evaluated:
        panels.append(FrequencyPanels(evaluated, scope).chart(intervals=False, height=430))
    components.draw_board("tune", session, shown, [row(*panels)])
    guidance.demo_notice(session)
