"""A card with all that moves with a run's α: its metrics, their curves, and the pinned terms' lists."""

from collections.abc import Sequence

from kindof.app.api.columns import Column
from kindof.app.panels import judged_figures
from kindof.app.panels.board import Panel, card, number, numeric, table, text
from kindof.app.panels.charts import DASHES, Trace, alpha_chart, numbers
from kindof.app.panels.leaderboard import metric_cells, metric_tooltips, scope_line
from kindof.app.panels.lists import candidate_lists
from kindof.app.wording import ALPHA_ORIGINS, SAVED_ALPHA
from kindof.engine.arrays import Floats
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.evaluation.tuning import Tuning
from kindof.engine.runs.filters import Filters
from kindof.engine.text.tokens import normalise

_LISTED_CANDIDATES = 5
_GREY = "#888"
_OPTIMUM = "The gold set's own scorer has its best validation MAP"
_JUDGED_OPTIMUM = "First answers beat the default's by more than luck"


def tuning_card(
    column: Column,
    evaluation: Evaluation | None,
    scope: Scope,
    terms: Sequence[str],
    filters: Filters,
    gold: Gold | None,
    saveable: bool,
    tuning: Tuning | None = None,
) -> Panel:
    """Without an evaluation, the card has only the slider and the lists. `saveable` offers "Use this α"."""
    panels: list[Panel] = [{"kind": "slider", "run": column.run.id, "saveable": saveable}]
    if evaluation:
        panels.append(_metrics_table(column, evaluation, scope))
        panels.append(_curves_chart(column, evaluation, scope, tuning))
    elif gold:
        panels.append(text("This run is not evaluated on the gold set yet."))
    panels.append(_short_lists(column, terms, filters, gold, scope))
    return card(column, *panels)


def _metrics_table(column: Column, evaluation: Evaluation, scope: Scope) -> Panel:
    if evaluation.is_judged:
        headings = judged_figures.headings(evaluation)
        cells = judged_figures.cells(column, evaluation, scope)
    else:
        headings = list(evaluation.scorer.shown)
        cells = metric_cells(column, evaluation, scope)
    about = metric_tooltips(evaluation.scorer, evaluation.is_judged)
    return table("", numeric(headings), [cells], about=about, compact=True, bare=True)


def _curves_chart(column: Column, evaluation: Evaluation, scope: Scope, tuning: Tuning | None) -> Panel:
    """Each metric against α. The one that tunes α is bold, and has a star if it did."""
    main = evaluation.main_metric
    metrics = judged_figures.metrics(evaluation) if evaluation.is_judged else evaluation.scorer.shown
    traces = []
    for metric, dash in zip(metrics, DASHES, strict=False):
        line = {"color": column.colour, "dash": dash, "width": 3 if metric == main else 1.3}
        traces.append(_curve(column, metric, evaluation.curve(scope, metric), line))
    if evaluation.is_judged:
        judged = judged_figures.shares(evaluation, scope)[judged_figures.FIRST_JUDGED]
        traces.append(_curve(column, judged_figures.FIRST_JUDGED, judged, {"color": _GREY, "width": 1}))

    caption = scope_line(evaluation, scope)
    if tuning and tuning.outcome == "tuned":
        best = column.step(tuning.alpha)
        alpha = float(column.grid[best])
        traces.append(_star(alpha, evaluation.curve(scope, main)[best], column.colour))
        caption += f" ★ {_JUDGED_OPTIMUM if evaluation.is_judged else _OPTIMUM} at α = {number(alpha, 3)}."
    elif tuning and not column.has_saved_alpha and evaluation.is_judged:
        caption += " The default stays: on these terms, another α's gain could be luck."
    elif tuning and not column.has_saved_alpha:
        caption += f" {ALPHA_ORIGINS[tuning.outcome]}"
    if column.has_saved_alpha:
        caption += f" {SAVED_ALPHA}"

    margin = {"l": 44, "r": 12, "t": 48, "b": 36, "autoexpand": False}
    y = {"title": "Percent", "rangemode": "tozero"}
    panel = alpha_chart(column, "", caption, traces, y, height=240, margin=margin)
    panel["name"] = f"{column.label} against α"  # stands in for the title in downloads and screen readers
    return panel


def _curve(column: Column, name: str, figures: Floats, line: Trace) -> Trace:
    return {
        "x": column.grid.tolist(),
        "y": numbers(figures),
        "name": name,
        "mode": "lines",
        "hovertemplate": "%{y:.2f} at α %{x:.3f}",
        "line": line,
    }


def _star(alpha: float, figure: float, colour: str) -> Trace:
    return {
        "x": [alpha],
        "y": numbers([figure]),
        "mode": "markers",
        "marker": {"symbol": "star", "size": 15, "color": colour, "line": {"color": "#fff", "width": 1}},
        "name": "tuned α",
        "showlegend": False,
        "cliponaxis": False,
    }


def _short_lists(column: Column, terms: Sequence[str], filters: Filters, gold: Gold | None, scope: Scope) -> Panel:
    """A test term's gold hypernyms are marked only on the test split, so that they cannot guide the choice of α."""
    hidden_terms: set[str] = set()
    if gold and not gold.is_judged and scope.split != "test":
        hidden_terms = {entry.term for entry in gold.splits["test"]}

    hidden = [term for term in terms if {normalise(term), column.run.corpus.lemma(normalise(term))} & hidden_terms]
    marked = [term for term in terms if term not in hidden]
    lists = candidate_lists(column, marked, filters, _LISTED_CANDIDATES, gold)
    lists += candidate_lists(column, hidden, filters, _LISTED_CANDIDATES, None)
    list_by_term = {candidates["term"]: candidates for candidates in lists}
    return {"kind": "shortLists", "columns": [list_by_term[term] for term in terms]}
