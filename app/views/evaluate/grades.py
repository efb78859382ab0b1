"""Grades: train systems on a pair set, and see how they and the built runs do on it."""

from dataclasses import fields

import pandas as pd
import streamlit as st

from kindof.app.panels import grade_tables, grades
from kindof.app.panels.board import row
from kindof.app.state.session import Session
from kindof.app.state.view import View
from kindof.app.views.data import steps
from kindof.app.views.widgets import components, forms, guidance, pickers, progress
from kindof.app.views.widgets.components import escaped
from kindof.app.views.widgets.settings import setting_grid
from kindof.app.wording import counted
from kindof.engine.datasets.pair_sets import PairSet
from kindof.engine.evaluation.grading.results import Result
from kindof.engine.workspace.names import MAX_NAME_LENGTH

_SPLITS = {"test": "Test split", "validation": "Validation split"}
_DEFAULT_SEEDS = 3
_MOST_SEEDS = 100


def section(session: Session) -> None:
    name_by_id = {pair_set_id: name for name, pair_set_id in session.workspace.names("pairs").items()}
    if not name_by_id:
        st.info("Grades need a pair set: terms and candidates with a grade, or with a yes or no.")
        guidance.to_data(session, "Add a pair set", steps.PAIRS)
        return

    pair_set = _toolbar(session, name_by_id)
    st.caption(grade_tables.description(pair_set.artifact.facts))

    results = session.workspace.pairs.results(pair_set, session.view.split)
    if not results:
        notice = "Nothing is evaluated on this pair set yet."
        if session.owner and not progress.is_building():
            notice += " Train a system, or evaluate the built runs."
        st.info(notice)
        return

    frame = session.workspace.pairs.table(pair_set, results, session.view.split)
    name = name_by_id[pair_set.id]
    components.draw_board("pair results", session, [], [grades.named(grades.systems(frame), name, session.view.split)])
    _details(session, name, results, frame)


def _toolbar(session: Session, name_by_id: dict[str, str]) -> PairSet:
    """Draw the section's controls. Returns the chosen pair set."""
    view = session.view
    with pickers.toolbar():
        name = name_by_id[_menu(view, "pair_set", "Pair set", name_by_id)]
        pair_set = session.workspace.pairs.get(name)
        pickers.menu(view, "split", "Split", _SPLITS, label_visibility="collapsed", width=160)
        st.space("stretch")
        if session.owner:
            pickers.data(session)
            _evaluate_button(session, pair_set)
            with st.popover("Train", icon=":material/construction:", key="train on pairs"):
                _train_form(session, name)
        pickers.link(session, [], pair_set=pair_set.id)
    return pair_set


def _details(session: Session, pair_set: str, results: list[Result], frame: pd.DataFrame) -> None:
    """One system's scores against the gold. `frame` has a row for each result."""
    labels = grade_tables.labels(frame)
    with pickers.toolbar():
        st.text("Look at")
        chosen_label = _menu(session.view, "pair_system", "System on show", {label: label for label in labels})
        place = labels.index(chosen_label)
        st.caption(escaped(frame["settings"].iloc[place]))

    result = results[place]
    details = [grades.by_relation(result), grades.worst_misses(result)]
    tables = row(*(grades.named(panel, pair_set, session.view.split, chosen_label) for panel in details))
    components.draw_board("pair details", session, [], [grades.against_gold(result), tables])


def _evaluate_button(session: Session, pair_set: PairSet) -> None:
    """Offer to evaluate those of the chosen corpus's current runs that are not evaluated yet."""
    if not session.corpus or progress.is_building():
        return
    plan = session.workspace.pairs.plan_evaluation(pair_set, session.listed_runs)
    if not plan.jobs:
        return

    def start() -> None:
        with components.refusing():
            session.workspace.start(plan.jobs)

    corpora = session.workspace.names("corpora")
    corpus_name = next(name for name, corpus_id in corpora.items() if corpus_id == session.corpus.id)
    st.button(f"Evaluate {counted(len(plan.jobs), 'run')} of {escaped(corpus_name)}", on_click=start)


def _train_form(session: Session, pair_set_name: str) -> None:
    systems = session.workspace.pairs.systems()
    system_name = st.radio("System", systems, format_func=lambda name: systems[name].title, horizontal=True)
    system = systems[system_name]
    st.caption(escaped(system.explanation))

    with st.container(horizontal=True, width=640):
        corpus = None
        if "corpus" in system.learns_from(system.settings()):
            corpus = st.selectbox("Corpus", session.workspace.names("corpora"), placeholder="None is added")
        typed_name = st.text_input("Name", max_chars=MAX_NAME_LENGTH, placeholder=system.name).strip()
        seeds = st.number_input("Seeds", 1, _MOST_SEEDS, _DEFAULT_SEEDS, width=130)
    with st.expander("Settings (optional)"):
        settings = setting_grid(fields(system.settings), f"pairs {system.name}")

    with forms.problems(st.container()):
        if st.button("Start training", type="primary"):
            variant_name, plan = session.workspace.pairs.plan_training(
                pair_set_name, system.name, name=typed_name, corpus=corpus, seeds=seeds, settings=settings
            )
            session.view.pair_system = variant_name
            session.workspace.start(plan.jobs)
            st.rerun()


def _menu(view: View, field: str, label: str, options: dict[str, str]) -> str:
    """Draw a menu for a field of the view. Returns its choice, or the first option if the view names none of them."""
    chosen: str = getattr(view, field)
    if chosen not in options:
        chosen = next(iter(options))
    pickers.menu(view, field, label, options, chosen, label_visibility="collapsed", width=280)
    return chosen
