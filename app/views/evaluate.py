"""Evaluate: how the runs do on a gold set, overall, by frequency and against each other."""

from functools import partial

import streamlit as st

from kindof.app.export import tables
from kindof.app.panels.board import Panel, sliders
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import as_text, leaderboard
from kindof.app.panels.two_runs import two_runs
from kindof.app.state.selection import Evaluated
from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets import components, corpus_sizes, guidance, pickers, unevaluated
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import quoted
from kindof.engine.evaluation.results import Scope
from kindof.engine.workspace.predictions import import_predictions

_SECTIONS = {"leaderboard": "Leaderboard", "frequency": "By frequency", "pair": "Two runs", "size": "By corpus size"}
_MORE_ALPHAS = (0.0, 0.05, 0.1, 0.2, 0.4)


def page(session: Session) -> None:
    if not guidance.has_runs(session):
        return
    view = session.view
    if session.gold is None:
        st.info("Metrics need a gold set: terms with known hypernyms.")
        pickers.data(session)
        guidance.to_gold(session)
        return
    with pickers.toolbar():
        pickers.choice(view, "section", "Section", _SECTIONS, bin=-1)
        splits = {"test": "Test split", "validation": "Validation split"}
        pickers.menu(view, "split", "Split", splits, label_visibility="collapsed", width=160)
        pickers.subset(session)
        pickers.data(session)
        pickers.runs(session, session.compared)
        st.space("stretch")
        if session.owner:
            _import_form(session)
        pickers.link(session, session.compared)
    unevaluated.offer(session, session.compared)
    if view.section == "size":
        corpus_sizes.section(session, Scope(view.split, session.subset))
    elif evaluated := session.evaluated(session.compared):
        section = {"leaderboard": _leaderboard, "frequency": _by_frequency, "pair": _two_runs}[view.section]
        section(session, evaluated, Scope(view.split, session.subset))
    guidance.demo_notice(session)


def _draw(session: Session, evaluated: Evaluated, panels: list[Panel]) -> None:
    shown = [one for one, _ in evaluated]
    components.draw_board("metrics", session, shown, [sliders(shown), *panels])


def _leaderboard(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    assert session.gold
    ranked = leaderboard(evaluated, scope, quoted(session.gold, scope))
    _draw(session, evaluated, [ranked, FrequencyPanels(evaluated, scope).chart(intervals=False, height=300)])
    content = (*as_text(ranked, [one for one, _ in evaluated]), ranked["caption"])
    with pickers.toolbar():
        save = partial(st.download_button, icon=":material/download:", on_click="ignore")
        save("Leaderboard as Markdown", tables.to_markdown(*content), "kindof-leaderboard.md")
        save("Leaderboard as LaTeX", tables.to_latex(*content), "kindof-leaderboard.tex")


def _by_frequency(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    view = session.view
    with pickers.toolbar():
        pickers.choice(view, "binned_by", "Bins", {"hypernym": "Hypernym's count", "term": "Term's count"}, bin=-1)
        if view.binned_by == "term":
            _metric(session)
        st.text("Also draw α =")
        chosen = pickers.bound(view, "more_alphas", [alpha for alpha in _MORE_ALPHAS if alpha in view.more_alphas])
        st.pills("More α", _MORE_ALPHAS, selection_mode="multi", label_visibility="collapsed", **chosen)
    binned = FrequencyPanels(evaluated, scope, view.binned_by, view.metric)
    drawer = [binned.members(view.bin)] if view.bin in binned.labels else []
    _draw(session, evaluated, [binned.chart(view.more_alphas), binned.bins(), *drawer])


def _two_runs(session: Session, evaluated: Evaluated, scope: Scope) -> None:
    if len(evaluated) < 2:
        st.info("A paired test needs two evaluated runs. Pick another under Runs, or import predictions.")
        return
    view, by_id = session.view, {pair[0].run.id: pair for pair in evaluated}
    labels = {run_id: one.label for run_id, (one, _) in by_id.items()}
    first = view.first if view.first in labels else next(iter(labels))
    others = {run_id: label for run_id, label in labels.items() if run_id != first}
    second = view.second if view.second in others else next(iter(others))
    with pickers.toolbar():
        pickers.menu(view, "first", "First run", labels, first, label_visibility="collapsed", width=260)
        st.text("against")
        pickers.menu(view, "second", "Second run", others, second, label_visibility="collapsed", width=260)
        st.text("by")
        _metric(session)
    pair = [by_id[first], by_id[second]]
    _draw(session, pair, two_runs(pair, scope, view.metric))


def _metric(session: Session) -> None:
    pickers.menu(
        session.view, "metric", "Metric", {name: name for name in METRICS}, label_visibility="collapsed", width=110
    )


def _import_form(session: Session) -> None:
    assert session.corpus and session.gold
    split = session.view.split
    with st.popover("Import predictions", icon=":material/upload:", key="import predictions"):
        size = len(session.gold.splits[split])
        st.caption(
            f"Another system's SemEval file: a line of tab-separated answers for each of the {size:,} {split} terms."
        )
        paths = data_forms.upload(session, "Prediction file")
        encoding = data_forms.encoding() if paths else ""
        name = st.text_input("The system's name", key="prediction name", placeholder=paths[0].stem if paths else "")
        with data_forms.problems(st.container()):
            if st.button("Import", type="primary", disabled=not paths):
                title, ids = name.strip() or paths[0].stem, (session.corpus.id, session.gold.id)
                run = import_predictions(session.library, title, paths[0], *ids, split, encoding)
                data_forms.hand_over(paths)
                session.view.runs += [run.id] if session.view.runs else []
                st.rerun()
