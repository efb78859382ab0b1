"""Grades: train systems on a pair set, and see how they and the built runs do on it."""

from dataclasses import fields

import streamlit as st

from kindof.app.api.pair_sets import results_frame
from kindof.app.panels import grade_tables as pair_wording
from kindof.app.panels import grades as panels
from kindof.app.panels.board import row
from kindof.app.state.session import Session
from kindof.app.state.view import View
from kindof.app.views.data import build as data_build
from kindof.app.views.data import forms as data_forms
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets import components, guidance, pickers
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted
from kindof.engine.datasets.pair_sets import PairSet
from kindof.engine.evaluation.grading.results import results
from kindof.engine.workspace.graders import SYSTEMS
from kindof.engine.workspace.library import MAX_NAME_LENGTH
from kindof.jobs.plans import grading

_MOST_SEEDS = 100


def page(session: Session) -> None:
    library, view = session.library, session.view
    names = {found: name for name, found in library.names("pairs").items()}
    if not names:
        st.info("This page needs a pair set: terms and candidates with a grade, or with a yes or no.")
        guidance.to_data(session, "Add a pair set", data_steps.PAIRS)
        return
    with pickers.toolbar():
        pair_set = library.pair_set(_menu(view, "pair_set", "Pair set", names))
        splits = {"test": "Test split", "validation": "Validation split"}
        pickers.menu(view, "split", "Split", splits, label_visibility="collapsed", width=160)
        st.space("stretch")
        if session.owner:
            _offer_runs(session, pair_set)
            with st.popover("Train", icon=":material/construction:", key="train on pairs"):
                _train_form(session, pair_set)
        view.pair_set = pair_set.id  # so that a link keeps to it
        pickers.link(session, [])
    st.caption(pair_wording.description(pair_set.artifact.facts))
    if not (found := results(library, pair_set, view.split)):
        idle = session.owner and not st.session_state.get("building")
        st.info("Nothing is evaluated on this pair set yet." + " Train a system, or evaluate the built runs." * idle)
        return
    frame = results_frame(library, found, pair_set.graded, view.split)
    components.draw_board("pair results", session, [], [panels.systems(frame)])
    labels = pair_wording.labels(frame)
    with pickers.toolbar():
        st.text("Look at")
        place = labels.index(_menu(view, "pair_system", "System on show", {label: label for label in labels}))
        st.caption(escaped(frame["settings"].iloc[place]))
    result = found[place]
    details = [panels.against_gold(result), row(panels.by_relation(result), panels.worst_misses(result))]
    components.draw_board("pair details", session, [], details)


def _menu(view: View, field: str, label: str, options: dict[str, str]) -> str:
    chosen: str = getattr(view, field) if getattr(view, field) in options else next(iter(options))
    pickers.menu(view, field, label, options, chosen, label_visibility="collapsed", width=280)
    return chosen


def _offer_runs(session: Session, pair_set: PairSet) -> None:
    plan = grading.evaluate(session.library, pair_set.id, list(session.current.values()))
    pickers.data(session)
    if session.corpus and plan.jobs and not st.session_state.get("building"):
        corpus = escaped(session.library.name_of("corpora", session.corpus.id))
        st.button(
            f"Evaluate {counted(len(plan.jobs), 'run')} of {corpus}",
            on_click=components.refusing()(session.start),
            args=(plan.jobs,),
        )


def _train_form(session: Session, pair_set: PairSet) -> None:
    corpora = session.library.names("corpora")
    system = SYSTEMS[st.radio("System", SYSTEMS, format_func=lambda name: SYSTEMS[name].title, horizontal=True)]
    st.caption(escaped(system.explanation))
    reads_corpus = "corpus" in system.learns_from(system.settings())
    with st.container(horizontal=True, width=640):
        corpus = st.selectbox("Corpus", corpora, placeholder="None is added") if reads_corpus else None
        name = st.text_input("Name", max_chars=MAX_NAME_LENGTH, placeholder=system.name).strip()
        seeds = st.number_input("Seeds", 1, _MOST_SEEDS, 3, width=130)
    with st.expander("Settings (optional)"):
        values = data_build.setting_grid(fields(system.settings), f"pairs {system.name}")
    with data_forms.problems(st.container()):
        if st.button("Start training", type="primary"):
            corpus_id = corpora[corpus] if corpus else None
            name, plan = grading.train(session.library, pair_set.id, system, name, corpus_id, values, seeds)
            session.view.pair_system = name
            session.start(plan.jobs)
            st.rerun()
