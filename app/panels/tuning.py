"""A card with all that moves with a run's α: its metrics, their curves, and the pinned terms' lists."""

from collections.abc import Sequence

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel, card, number, numeric, table, text
from kindof.app.panels.charts import DASHES, Trace, alpha_chart, numbers
from kindof.app.panels.leaderboard import metric_cells, metric_tooltips, scope_line
from kindof.app.panels.lists import candidate_list, rankings
from kindof.app.wording import ALPHA_ORIGINS, SAVED_ALPHA
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.evaluation.tuning import Tuning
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
    headings = numeric(evaluation.scorer.shown)
    about = metric_tooltips(evaluation.scorer)
    return table("", headings, [metric_cells(column, evaluation, scope)], about=about, compact=True, bare=True)


def _curves_chart(column: Column, evaluation: Evaluation, scope: Scope, tuning: Tuning | None) -> Panel:
    """Each metric against α, with a star on the MAP curve if α was tuned."""
    alphas = column.grid.tolist()
    traces = []
    for metric, dash in zip(evaluation.scorer.shown, DASHES, strict=True):
        trace = {
            "x": alphas,
            "y": numbers(evaluation.curve(scope, metric)),
            "name": metric,
            "mode": "lines",
            "hovertemplate": "%{y:.2f} at α %{x:.3f}",
            "line": {"color": column.colour, "dash": dash, "width": 3 if metric == "MAP" else 1.3},
        }
        traces.append(trace)

    caption = scope_line(evaluation, scope)
    if tuning and tuning.outcome == "tuned":
        best = column.step(tuning.alpha)
        traces.append(_star(alphas[best], evaluation.curve(scope, "MAP")[best], column.colour))
        caption += f" ★ The gold set's own scorer has its best validation MAP at α = {number(alphas[best], 3)}."
    elif tuning and not column.has_saved_alpha:
        caption += f" {ALPHA_ORIGINS[tuning.outcome]}"
    if column.has_saved_alpha:
        caption += f" {SAVED_ALPHA}"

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
