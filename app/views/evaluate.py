"""Evaluate: how the runs do on a gold set, overall, by frequency and against each other."""

from functools import partial

import streamlit as st

from kindof.app import exports
from kindof.app.panels.board import Panel, sliders
from kindof.app.panels.frequency import FrequencyPanels
from kindof.app.panels.leaderboard import as_text, leaderboard
from kindof.app.panels.two_runs import two_runs
from kindof.app.scene import Evaluated
from kindof.app.views import components, corpus_sizes, data_forms, guidance, pickers, unevaluated
from kindof.app.visit import Visit
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import quoted
from kindof.engine.evaluation.results import Scope
from kindof.engine.predictions import import_predictions

_SECTIONS = {"leaderboard": "Leaderboard", "frequency": "By frequency", "pair": "Two runs", "size": "By corpus size"}
_MORE_ALPHAS = (0.0, 0.05, 0.1, 0.2, 0.4)


def page(visit: Visit) -> None:
    if not guidance.has_runs(visit):
        return
    view = visit.view
    if visit.gold is None:
        st.info("Metrics need a gold set: terms with known hypernyms.")
        pickers.data(visit)
        guidance.to_gold(visit)
        return
    with pickers.toolbar():
        pickers.choice(view, "section", "Section", _SECTIONS, bin=-1)
        splits = {"test": "Test split", "validation": "Validation split"}
        pickers.menu(view, "split", "Split", splits, label_visibility="collapsed", width=160)
        pickers.subset(visit)
        pickers.data(visit)
        pickers.runs(visit, visit.compared)
        st.space("stretch")
        if visit.owner:
            _import_form(visit)
        pickers.link(visit, visit.compared)
    unevaluated.offer(visit, visit.compared)
    if view.section == "size":
        corpus_sizes.section(visit, Scope(view.split, visit.subset))
    elif evaluated := visit.evaluated(visit.compared):
        section = {"leaderboard": _leaderboard, "frequency": _by_frequency, "pair": _two_runs}[view.section]
        section(visit, evaluated, Scope(view.split, visit.subset))
    guidance.demo_notice(visit)


def _draw(visit: Visit, evaluated: Evaluated, panels: list[Panel]) -> None:
    shown = [one for one, _ in evaluated]
    components.draw_board("metrics", visit, shown, [sliders(shown), *panels])


def _leaderboard(visit: Visit, evaluated: Evaluated, scope: Scope) -> None:
    assert visit.gold
    ranked = leaderboard(evaluated, scope, quoted(visit.gold, scope))
    _draw(visit, evaluated, [ranked, FrequencyPanels(evaluated, scope).chart(intervals=False, height=300)])
    content = (*as_text(ranked, [one for one, _ in evaluated]), ranked["caption"])
    with pickers.toolbar():
        save = partial(st.download_button, icon=":material/download:", on_click="ignore")
        save("Leaderboard as Markdown", exports.to_markdown(*content), "kindof-leaderboard.md")
        save("Leaderboard as LaTeX", exports.to_latex(*content), "kindof-leaderboard.tex")


def _by_frequency(visit: Visit, evaluated: Evaluated, scope: Scope) -> None:
    view = visit.view
    with pickers.toolbar():
        pickers.choice(view, "binned_by", "Bins", {"hypernym": "Hypernym's count", "term": "Term's count"}, bin=-1)
        if view.binned_by == "term":
            _metric(visit)
        st.text("Also draw α =")
        chosen = pickers.bound(view, "more_alphas", [alpha for alpha in _MORE_ALPHAS if alpha in view.more_alphas])
        st.pills("More α", _MORE_ALPHAS, selection_mode="multi", label_visibility="collapsed", **chosen)
    binned = FrequencyPanels(evaluated, scope, view.binned_by, view.metric)
    drawer = [binned.members(view.bin)] if view.bin in binned.labels else []
    _draw(visit, evaluated, [binned.chart(view.more_alphas), binned.bins(), *drawer])


def _two_runs(visit: Visit, evaluated: Evaluated, scope: Scope) -> None:
    if len(evaluated) < 2:
        st.info("A paired test needs two evaluated runs. Pick another under Runs, or import predictions.")
        return
    view, by_id = visit.view, {pair[0].run.id: pair for pair in evaluated}
    labels = {run_id: one.label for run_id, (one, _) in by_id.items()}
    first = view.first if view.first in labels else next(iter(labels))
    others = {run_id: label for run_id, label in labels.items() if run_id != first}
    second = view.second if view.second in others else next(iter(others))
    with pickers.toolbar():
        pickers.menu(view, "first", "First run", labels, first, label_visibility="collapsed", width=260)
        st.text("against")
        pickers.menu(view, "second", "Second run", others, second, label_visibility="collapsed", width=260)
        st.text("by")
        _metric(visit)
    pair = [by_id[first], by_id[second]]
    _draw(visit, pair, two_runs(pair, scope, view.metric))


def _metric(visit: Visit) -> None:
    pickers.menu(
        visit.view, "metric", "Metric", {name: name for name in METRICS}, label_visibility="collapsed", width=110
    )


def _import_form(visit: Visit) -> None:
    assert visit.corpus and visit.gold
    split = visit.view.split
    with st.popover("Import predictions", icon=":material/upload:", key="import predictions"):
        size = len(visit.gold.splits[split])
        st.caption(
            f"Another system's SemEval file: a line of tab-separated answers for each of the {size:,} {split} terms."
        )
        paths = data_forms.upload(visit, "Prediction file")
        encoding = data_forms.encoding() if paths else ""
        name = st.text_input("The system's name", key="prediction name", placeholder=paths[0].stem if paths else "")
        with data_forms.problems(st.container()):
            if st.button("Import", type="primary", disabled=not paths):
                title, ids = name.strip() or paths[0].stem, (visit.corpus.id, visit.gold.id)
                run = import_predictions(visit.library, title, paths[0], *ids, split, encoding)
                data_forms.hand_over(paths)
                visit.view.runs += [run.id] if visit.view.runs else []
                st.rerun()
