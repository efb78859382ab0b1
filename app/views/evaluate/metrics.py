"""Evaluate's sections on how the runs do on a gold set, overall, by frequency and against each other."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.choosing import Evaluated
from kindof.app.panels.board import Panel, sliders
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import leaderboard, no_figure_notes, with_figures, with_sources
from kindof.app.panels.two_runs import two_runs
from kindof.app.state.session import Session
from kindof.app.views.evaluate import corpus_sizes
from kindof.app.views.widgets import components, downloads, forms, guidance, judging, pickers, unevaluated
from kindof.engine.evaluation.published import quoted
from kindof.engine.evaluation.results import Scope

_SPLITS = {"test": "Test split", "validation": "Validation split"}
_BINNINGS = {"hypernym": "Hypernym's count", "term": "Term's count"}
_MORE_ALPHAS = (0.0, 0.05, 0.1, 0.2, 0.4)


def section(session: Session, bar: DeltaGenerator) -> None:
    columns = session.leaderboard_columns
    with bar:
        st.space("stretch")
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.link(session, columns)
    if session.gold is None:
        guidance.to_gold(session)
        return

    with pickers.toolbar():
        judging.menus(session)
        if not session.gold.is_judged:  # judged terms are not split
            pickers.menu(session.view, "split", "Split", _SPLITS, label_visibility="collapsed", width=160)
        pickers.subset(session)
        st.space("stretch")
        if session.owner and not session.gold.is_judged:  # no other system has a file for its terms
            _import_form(session)
    judging.standing(session, columns)
    unevaluated.offer(session, columns)
    _figures(session, Scope("test" if session.gold.is_judged else session.view.split, session.subset))
    guidance.demo_notice(session)


def _figures(session: Session, scope: Scope) -> None:
    shown = session.view.section
    if shown == "size":
        corpus_sizes.section(session, scope)
        return

    evaluated = session.evaluated(session.leaderboard_columns)
    if not evaluated:
        return
    if shown == "leaderboard":
        _leaderboard(session, evaluated, scope)
        return

    for note in no_figure_notes(evaluated, scope):
        st.caption(components.escaped(note))
    measured = with_figures(evaluated, scope)
    if shown == "pair":
        _two_runs(session, measured, scope)
    elif measured:
        _by_frequency(session, measured, scope)


def _leaderboard(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    assert session.gold
    table = leaderboard(evaluated, scope, quoted(session.gold, scope))
    table = with_sources(table, session, session.leaderboard_columns, scope)
    chart = FrequencyPanels(evaluated, scope).chart(intervals=False, height=300)
    _draw_with_sliders(session, evaluated, [table, chart])

    with pickers.toolbar():
        downloads.for_papers(table, [column for column, _ in evaluated])


def _by_frequency(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    view = session.view
    with pickers.toolbar():
        pickers.choice(view, "binned_by", "Bins", _BINNINGS, bin=-1)
        if view.binned_by == "term":
            _metric_picker(session, evaluated)
        st.text("Also draw α =")
        pressed = [alpha for alpha in _MORE_ALPHAS if alpha in view.more_alphas]  # an address may hold any others
        st.pills(
            "More α",
            _MORE_ALPHAS,
            selection_mode="multi",
            label_visibility="collapsed",
            **pickers.bound(view, "more_alphas", pressed),
        )

    binned = FrequencyPanels(evaluated, scope, view.binned_by, _metric(session, evaluated))
    panels = [binned.chart(view.more_alphas), binned.bins()]
    if view.bin in binned.labels:
        panels.append(binned.members(view.bin))
    _draw_with_sliders(session, evaluated, panels)


def _two_runs(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    if len(evaluated) < 2:
        st.info("A paired test needs two evaluated runs. Pick another under Runs, or import predictions.")
        return
    labels = {column.run.id: column.label for column, _ in evaluated}
    with pickers.toolbar():
        first = _run_picker(session, "first", "First run", labels)
        st.text("against")
        other_labels = {run_id: label for run_id, label in labels.items() if run_id != first}
        second = _run_picker(session, "second", "Second run", other_labels)
        st.text("by")
        _metric_picker(session, evaluated)

    by_id = {column.run.id: (column, evaluation) for column, evaluation in evaluated}
    pair = [by_id[first], by_id[second]]
    _draw_with_sliders(session, pair, two_runs(pair, scope, _metric(session, evaluated)))


def _run_picker(session: Session, field: str, label: str, label_by_id: dict[str, str]) -> str:
    """Draw a menu of runs, and return the id of the one that it shows: the view's, or else the first."""
    run_id: str = getattr(session.view, field)
    if run_id not in label_by_id:
        run_id = next(iter(label_by_id))
    pickers.menu(session.view, field, label, label_by_id, run_id, label_visibility="collapsed", width=260)
    return run_id


def _metric(session: Session, evaluated: Evaluated) -> str:
    """The view's metric if the scorer has one of that name, else the one that tunes α."""
    _, evaluation = evaluated[0]
    return session.view.metric if session.view.metric in evaluation.scorer.shown else evaluation.main_metric


def _metric_picker(session: Session, evaluated: Evaluated) -> None:
    _, evaluation = evaluated[0]
    metrics = {name: name for name in evaluation.scorer.shown}
    shown = _metric(session, evaluated)
    pickers.menu(session.view, "metric", "Metric", metrics, shown, label_visibility="collapsed", width=110)


def _draw_with_sliders(session: Session, evaluated: Evaluated, panels: list[Panel]) -> None:
    columns = [column for column, _ in evaluated]
    components.draw_board("metrics", session, columns, [sliders(columns), *panels])


def _import_form(session: Session) -> None:
    assert session.gold
    split = session.view.split
    with st.popover("Import predictions", icon=":material/upload:", key="import predictions"):
        size = len(session.gold.splits[split])
        st.caption(
            f"Another system's SemEval file: a line of tab-separated answers for each of the {size:,} {split} terms."
        )
        paths = forms.upload(session, "Prediction file")
        encoding = forms.encoding() if paths else ""
        default_name = paths[0].stem if paths else ""
        name = st.text_input("The system's name", key="prediction name", placeholder=default_name)

        with forms.problems(st.container()):
            if st.button("Import", type="primary", disabled=not paths):
                _import_predictions(session, name.strip() or default_name, paths[0], encoding)
                forms.hand_over(paths)
                st.rerun()


def _import_predictions(session: Session, name: str, path: Path, encoding: str) -> None:
    assert session.corpus and session.gold
    workspace = session.workspace
    view = session.view
    corpus = workspace.name_of("corpora", session.corpus.id)
    gold = workspace.name_of("golds", session.gold.id)
    workspace.add_predictions(name, path, corpus=corpus, gold=gold, split=view.split, encoding=encoding)

    if view.runs:  # otherwise the leaderboard has every method, and so the new run too
        (run,) = workspace.chooser().named_runs(corpus, name, session.gold.id)
        view.runs.append(run.id)
