"""A card with all that moves with a run's α: its metrics, their curves, and the pinned terms' lists."""

from collections.abc import Sequence

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel, card, following, number, numeric, table, text
from kindof.app.panels.charts import DASHES, Trace, alpha_chart, numbers
from kindof.app.panels.leaderboard import METRIC_TOOLTIPS
from kindof.app.panels.lists import candidate_list, rankings
from kindof.engine.arrays import Floats
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.runs.filters import Filters
from kindof.engine.text.tokens import normalise

_LISTED_CANDIDATES = 5


def tuning_card(
    column: Column,
    evaluation: Evaluation | None,
    scope: Scope,
    terms: Sequence[str],
    filters: Filters,
    gold: Gold | None,
    saveable: bool,
) -> Panel:
    """Without an evaluation, the card has only the slider and the lists. `saveable` offers "Use this α"."""
    panels: list[Panel] = [{"kind": "slider", "run": column.run.id, "saveable": saveable}]
    if evaluation:
        curves = evaluation.curves(scope).T  # (metrics, alphas)
        panels.append(_metrics_table(column, curves))
        panels.append(_curves_chart(column, curves, evaluation.artifact.facts["tuned_alpha"]))
    elif gold:
        panels.append(text("This run is not evaluated on the gold set yet."))
    panels.append(_short_lists(column, terms, filters, gold, scope))
    return card(column, *panels)


def _metrics_table(column: Column, curves: Floats) -> Panel:
    cells = [following(column, map(number, curve)) for curve in curves.tolist()]
    return table("", numeric(METRICS), [cells], about=METRIC_TOOLTIPS, compact=True, bare=True)


def _curves_chart(column: Column, curves: Floats, tuned_alpha: float) -> Panel:
    """Each metric against α, with a star on the MAP curve at the tuned α."""
    alphas = column.grid.tolist()
    traces = []
    for metric, curve, dash in zip(METRICS, curves, DASHES, strict=True):
        trace = {
            "x": alphas,
            "y": numbers(curve),
            "name": metric,
            "mode": "lines",
            "hovertemplate": "%{y:.2f} at α %{x:.3f}",
            "line": {"color": column.colour, "dash": dash, "width": 3 if metric == "MAP" else 1.3},
        }
        traces.append(trace)

    best = column.step(tuned_alpha)
    traces.append(_star(alphas[best], curves[METRICS.index("MAP"), best], column.colour))

    caption = f"★ The best MAP on the validation split is at α = {number(alphas[best], 3)}."
    margin = {"l": 44, "r": 12, "t": 48, "b": 36, "autoexpand": False}
    y = {"title": "Percent", "rangemode": "tozero"}
    panel = alpha_chart(column, "", caption, traces, y, height=240, margin=margin)
    panel["name"] = f"{column.label} against α"  # stands in for the title in downloads and screen readers
    return panel


def _star(alpha: float, figure: float, colour: str) -> Trace:
    return {
        "x": [alpha],
        "y": numbers([figure]),
        "mode": "markers",
        "marker": {"symbol": "star", "size": 15, "color": colour, "line": {"color": "#fff", "width": 1}},
        "name": "validation optimum",
        "showlegend": False,
        "cliponaxis": False,
    }


def _short_lists(column: Column, terms: Sequence[str], filters: Filters, gold: Gold | None, scope: Scope) -> Panel:
    """A test term's gold hypernyms are marked only on the test split, so that they cannot guide the choice of α."""
    hidden_terms: set[str] = set()
    if gold and scope.split != "test":
        hidden_terms = {entry.term for entry in gold.splits["test"]}

    lists = []
    for term, ranking in zip(terms, rankings(column, terms, filters), strict=True):
        key = normalise(term)
        is_hidden = key in hidden_terms or column.run.corpus.lemma(key) in hidden_terms
        lists.append(candidate_list(column, term, ranking, _LISTED_CANDIDATES, None if is_hidden else gold))
    return {"kind": "shortLists", "columns": lists}
