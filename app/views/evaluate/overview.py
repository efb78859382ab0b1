"""Overview: what to trust. Drag α, and the metrics, the frequency chart and a few terms' lists move together."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.columns import Column
from kindof.app.panels import recommendation
from kindof.app.panels.board import Panel, row
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import reach_warning
from kindof.app.panels.tuning import tuning_card
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, judging, navigation, pickers, unevaluated
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.results import Scope
from kindof.engine.runs.filters import Filters

_EXAMPLE_TERMS = 3  # shown while none is pinned
_MAX_TERMS = 9
_CARDS_IN_A_ROW = 3


def section(session: Session, bar: DeltaGenerator) -> None:
    terms = session.view.pinned or session.examples[:_EXAMPLE_TERMS]
    with bar:
        st.space("stretch")
        pickers.data(session)
        pickers.runs(session, session.columns)
        pickers.link(session, session.columns, section="overview")
    if session.gold is None:
        guidance.to_gold(session)
    else:
        _recommendation(session)
    _toolbar(session, terms)
    if session.gold:
        judging.standing(session, session.columns)
    on_test = _has_splits(session) and session.view.tuning_on_test
    if on_test:
        st.warning("This is the **test split**. An α chosen by looking at it makes the test figures too good.")

    guidance.sending_notice(session)
    terms = terms[:_MAX_TERMS]
    columns = session.load_columns(terms, _filters(session))
    if not any(column.has_alpha for column in columns):
        st.info("None of these runs has an α. Pick others under Runs.")
    scope = Scope("test" if on_test else "validation", session.subset)
    warning = reach_warning(session.evaluated(columns), scope)
    if warning:
        st.caption(components.escaped(warning))
    components.draw_board("tune", session, columns, _panels(session, columns, terms, scope))
    guidance.demo_notice(session)


def _recommendation(session: Session) -> None:
    """Among all the runs of the leaderboard, which may be more than the few that are tuned below."""
    columns = session.leaderboard_columns
    evaluated = session.evaluated(columns)
    unevaluated.offer(session, columns)
    if not evaluated:
        return
    found = session.workspace.recommendation_among(columns, evaluated)
    components.draw_board("recommendation", session, [], [recommendation.panel(found)])
    if session.owner and found.verdict == "unjudged":
        navigation.button(session, "Judge what is missing", "Evaluate", "judge")


def _toolbar(session: Session, terms: list[str]) -> None:
    with pickers.toolbar():
        if session.gold:
            judging.menus(session)
        pickers.pinned(session, "Pinned terms", terms, label_visibility="collapsed")
        if session.gold:
            pickers.subset(session)
            if _has_splits(session):
                st.toggle("Show the test split", **pickers.bound(session.view, "tuning_on_test"))
        else:  # with a gold set, the lists are those that the metrics measure
            pickers.filters(session)


def _has_splits(session: Session) -> bool:
    return session.gold is not None and not session.gold.is_judged


def _filters(session: Session) -> Filters:
    """The lists must be those that the metrics measure."""
    return gold_filters(session.gold) if session.gold else session.filters


def _panels(session: Session, columns: list[Column], terms: list[str], scope: Scope) -> list[Panel]:
    gold = session.gold
    filters = _filters(session)
    evaluated = session.evaluated(columns)
    evaluation_by_run = {column.run.id: evaluation for column, evaluation in evaluated}

    cards = []
    for column in columns:
        if not column.has_alpha:
            continue
        evaluation = evaluation_by_run.get(column.run.id)
        tuning = session.chooser.tuning(column.run, gold.id) if gold else None
        cards.append(tuning_card(column, evaluation, scope, terms, filters, gold, session.owner, tuning))
    if not evaluated:
        return [row(*cards)]
    chart = FrequencyPanels(evaluated, scope).chart(intervals=False, height=430)
    return [row(*cards, chart)] if len(cards) < _CARDS_IN_A_ROW else [row(*cards), chart]
