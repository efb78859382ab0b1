"""Everything that moves with one run's α: its metrics, their curves, and the pinned terms' lists."""

from collections.abc import Sequence

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel, card, following, number, table, text
from kindof.app.panels.charts import DASHES, Trace, alpha_chart, numbers
from kindof.app.panels.leaderboard import ABOUT
from kindof.app.panels.lists import column
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.runs.filters import Filters
from kindof.engine.text.tokens import normalise

_LISTED = 5


def tuning_card(
    one: Column,
    evaluation: Evaluation | None,
    scope: Scope,
    terms: Sequence[str],
    filters: Filters,
    gold: Gold | None,
    saveable: bool,
) -> Panel:
    panels: list[Panel] = [{"kind": "slider", "run": one.run.id, "saveable": saveable}]
    if evaluation:
        curves = evaluation.curves(scope).T
        cells = [following(one, map(number, curve)) for curve in curves.tolist()]
        panels.append(table("", [f">{name}" for name in METRICS], [cells], about=ABOUT, compact=True, bare=True))
        panels.append(_curves(one, evaluation, scope))
    elif gold:
        panels.append(text("This run is not evaluated on the gold set yet."))
    # A test term's answers stay hidden until the test split is asked for.
    hidden = {entry.term for entry in gold.splits["test"]} if gold and scope.split != "test" else set()
    marked = (gold if hidden.isdisjoint({key, one.run.corpus.lemma(key)}) else None for key in map(normalise, terms))
    columns = [column(one, term, filters, _LISTED, answers) for term, answers in zip(terms, marked, strict=True)]
    return card(one, *panels, {"kind": "shortLists", "columns": columns})


def _curves(one: Column, evaluation: Evaluation, scope: Scope) -> Panel:
    curves, alphas = evaluation.curves(scope).T, one.grid.tolist()
    traces: list[Trace] = [
        {"x": alphas, "y": numbers(curve), "name": name, "mode": "lines", "hovertemplate": "%{y:.2f} at α %{x:.3f}"}
        | {"line": {"color": one.colour, "dash": dash, "width": 3 if name == "MAP" else 1.3}}
        for name, curve, dash in zip(METRICS, curves, DASHES, strict=True)
    ]
    best = one.step(evaluation.artifact.facts["tuned_alpha"])
    star = {"symbol": "star", "size": 15, "color": one.colour, "line": {"color": "#fff", "width": 1}}
    optimum = {"x": [alphas[best]], "y": numbers([curves[0, best]]), "mode": "markers", "marker": star}
    traces.append(optimum | {"name": "validation optimum", "showlegend": False, "cliponaxis": False})
    caption = f"★ The best MAP on the validation split is at α = {number(alphas[best], 3)}."
    margin = {"l": 44, "r": 12, "t": 48, "b": 36, "autoexpand": False}
    y = {"title": "Percent", "rangemode": "tozero"}
    return alpha_chart(one, "", caption, traces, y, height=240, margin=margin) | {"name": f"{one.label} against α"}
