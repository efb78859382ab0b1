"""Results on a pair set: the table of systems, and one system's scores against the gold."""

import numpy as np
import pandas as pd

from kindof.app.api.columns import COLOURS
from kindof.app.panels import charts
from kindof.app.panels import grade_tables as pair_wording
from kindof.app.panels.board import Panel, number, table
from kindof.engine.arrays import Ints
from kindof.engine.datasets.pair_sets import SCALE
from kindof.engine.evaluation.grading.results import Result

_MISSES = 25
_MOST_POINTS = 3000  # more would only slow the browser
_HEIGHT = 420
_ABOUT = {
    "Spearman": "The correlation between the ranks of the scores and of the gold grades.",
    "Precision": "The share of its yeses that are right.",
    "Recall": "The share of true pairs to which it says yes.",
    "F1": "The harmonic mean of precision and recall.",
    "AP": "Average precision: how well the scores order the pairs, whatever the threshold.",
    "Coverage": "The share of pairs that it has a score for.",
}


def systems(frame: pd.DataFrame) -> Panel:
    (first, *figures, last), rows = pair_wording.results_table(frame)
    headings = [first, *(f">{name}" for name in figures), last]
    context = {"split": frame["split"].iloc[0]}
    return table("Results", headings, rows, pair_wording.caption(frame), about=_ABOUT, context=context, compact=True)


def against_gold(result: Result) -> Panel:
    """Graded pairs are points. Yes and no would be two lines of points, so they are two histograms."""
    unscored = int(np.isnan(result.predicted).sum())
    caption = "Scores are the mean of the seeds. " * (len(result.scores) > 1)
    caption += f"{unscored:,} pairs have no score. " * bool(unscored)
    if not result.split.graded:
        return _histograms(result, caption)
    every = -(-len(result.split) // _MOST_POINTS)
    caption += f"One pair in {every} is drawn. " * (every > 1)
    traces = [
        _points(result, name, places[::every], place)
        for place, (name, places) in enumerate(result.by_relation().items())
    ]
    caption += "Click a relation to hide it." * (len(traces) > 1)
    scale = {"range": [-0.3, SCALE + 0.3]}
    x, y = {"title": "Gold grade"} | scale, {"title": "Score"} | (scale if result.kind == "trained" else {})
    legend = {"x": 1.01, "y": 1, "font": {"size": 12}}
    return charts.chart("Predicted against gold", caption, traces, x, y, height=_HEIGHT, legend=legend)


def by_relation(result: Result) -> Panel:
    rows, graded = [], result.split.graded
    for name, places in result.by_relation().items():
        predicted, gold = result.predicted[places], result.split.gold[places]
        scored = predicted[~np.isnan(predicted)]
        mean = number(scored.mean()) if len(scored) else ""
        right = f"{np.mean((predicted >= result.threshold) == (gold > 0)):.1%}"
        rows.append([name, f"{len(places):,}", mean, number(gold.mean()) if graded else right])
    headings = ["Relation", ">Pairs", ">Mean score", ">Mean gold" if graded else ">Right"]
    return table("By relation", headings, rows, compact=True)


def worst_misses(result: Result) -> Panel:
    split, named = result.split, any(result.split.relations)
    rows = [
        [
            *split.pairs[place],
            *[split.relations[place]] * named,
            number(split.gold[place]) if split.graded else "yes" if split.gold[place] else "no",
            number(result.predicted[place]),
        ]
        for place in result.worst_misses(_MISSES)
    ]
    caption = "Ordered by the difference in rank, since a run's scores have a scale of their own."
    headings = ["Term", "Candidate", *["Relation"] * named, ">Gold", ">Score"]
    return table("Worst misses", headings, rows, caption * (split.graded and result.kind == "run"), compact=True)


def _points(result: Result, name: str, places: Ints, place: int) -> charts.Trace:
    symbol = ("circle", "diamond", "square", "triangle-up", "x")[place % 5]
    return {
        "name": charts.label(name),
        "mode": "markers",
        "x": charts.numbers(result.split.gold[places]),
        "y": [None if np.isnan(score) else round(float(score), 4) for score in result.predicted[places]],
        "text": [charts.label(" → ".join(result.split.pairs[row])) for row in places],
        "hovertemplate": "%{text}<br>gold %{x}, score %{y:.2f}",
        "marker": {"color": f"#{COLOURS[place % len(COLOURS)]}", "size": 7, "opacity": 0.75, "symbol": symbol},
    }


def _histograms(result: Result, caption: str) -> Panel:
    scored = ~np.isnan(result.predicted)
    edges = np.histogram_bin_edges(result.predicted[scored], 40)
    traces = [
        {
            "type": "bar",
            "name": f"Gold: {name}",
            "x": ((edges[1:] + edges[:-1]) / 2).tolist(),
            "y": np.histogram(result.predicted[scored & ((result.split.gold > 0) == truth)], edges)[0].tolist(),
            "marker": {"color": f"#{colour}"},
        }
        for name, truth, colour in zip(("yes", "no"), (True, False), COLOURS, strict=False)
    ]
    line = {"type": "line", "x0": result.threshold, "x1": result.threshold, "y0": 0, "y1": 1, "yref": "paper"}
    shapes = [] if np.isnan(result.threshold) else [line | {"line": {"dash": "dot", "color": "#888"}}]
    caption += "It says yes from the dotted line up." * bool(shapes)
    y = {"title": "Pairs", "type": "log", "dtick": 1}
    return charts.chart("Predicted against gold", caption, traces, {"title": "Score"}, y, height=_HEIGHT, shapes=shapes)
