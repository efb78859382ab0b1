"""Results on a pair set: the table of systems, and one system's scores against the gold."""

import math

import numpy as np
import pandas as pd

from kindof.app.api.columns import COLOURS
from kindof.app.panels import charts, grade_tables
from kindof.app.panels.board import Panel, number, table
from kindof.app.wording import counted
from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.pair_sets import SCALE, LabelledPairs
from kindof.engine.evaluation.grading.results import Result

_MISSES = 25
_MOST_POINTS = 3000  # more would only slow the browser
_BINS = 40
_CHART_TITLE = "Predicted against gold"
_CHART_HEIGHT = 420
_AXIS_MARGIN = 0.3  # in grades, so that points at the ends of the scale are drawn whole
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x")
_ABOUT = {
    "Spearman": "The correlation between the ranks of the scores and of the gold grades.",
    "Precision": "The share of its yeses that are right.",
    "Recall": "The share of true pairs to which it says yes.",
    "F1": "The harmonic mean of precision and recall.",
    "AP": "Average precision: how well the scores order the pairs, whatever the threshold.",
    "Coverage": "The share of pairs that it has a score for.",
    "Training pairs": "How many of the train split it could use: those that it can read and no other split repeats.",
}


def systems(frame: pd.DataFrame) -> Panel:
    """The figures of every system. `frame` is what `workspace.pairs.evaluate` returns."""
    names, rows = grade_tables.results_table(frame)
    numeric_headings = [f">{name}" for name in names[1:-1]]
    headings = [names[0], *numeric_headings, names[-1]]
    return table("Results", headings, rows, grade_tables.caption(frame), about=_ABOUT, compact=True)


def named(panel: Panel, pair_set: str, split: str, system: str = "") -> Panel:
    """A table whose download says what it was measured on and, if it is about one system, which."""
    context = {"pair set": pair_set, "split": split}
    if system:
        context["system"] = system
    return {**panel, "name": f"{panel['title']} {system} on {pair_set}, {split} split", "context": context}


def against_gold(result: Result) -> Panel:
    """Graded pairs are points. Yes and no would be two lines of points, so they are two histograms."""
    caption = ""
    if len(result.scores) > 1:
        caption += "Scores are the mean of the seeds. "
    unscored = int(np.isnan(result.predicted).sum())
    if unscored:
        caption += f"No score for {counted(unscored, 'pair')}. "
    stood_in = sum(pair != scored_as for pair, scored_as in zip(result.split.pairs, result.scored_as, strict=True))
    if stood_in:
        caption += f"Other words stood in for a side of {counted(stood_in, 'pair')}. "
    return _scatter(result, caption) if result.split.graded else _histograms(result, caption)


def by_relation(result: Result) -> Panel:
    """Each relation's mean score, beside its mean gold grade or its share of right answers."""
    rows = []
    for relation, places in result.by_relation().items():
        scored = places[~np.isnan(result.predicted[places])]
        rows.append([relation, f"{len(places):,}", f"{len(scored):,}", *_means(result, scored)])

    headings = ["Relation", ">Pairs", ">Scored", ">Mean score", ">Mean gold" if result.split.graded else ">Right"]
    return table("By relation", headings, rows, "Both figures are over the scored pairs.", compact=True)


def worst_misses(result: Result) -> Panel:
    split = result.split
    has_relations = any(split.relations)
    headings = ["Term", "Candidate", "Relation"] if has_relations else ["Term", "Candidate"]
    headings += [">Gold", ">Score"]

    rows = []
    for place in result.worst_misses(_MISSES):
        cells = _sides(result, place)
        if has_relations:
            cells.append(split.relations[place])
        cells += [_gold_label(split, place), number(float(result.predicted[place]))]
        rows.append(cells)

    caption = ""
    if split.graded and result.kind == "run":
        caption = "Ordered by the difference in rank, since a run's scores have a scale of their own."
    return table("Worst misses", headings, rows, caption, compact=True)


def _means(result: Result, places: Ints) -> list[str]:
    """Of these scored pairs: the mean score, and the mean gold grade or the share of right answers."""
    if len(places) == 0:
        return ["", ""]
    predicted = result.predicted[places]
    mean_score = number(float(predicted.mean()))
    if result.split.graded:
        return [mean_score, number(float(result.split.gold[places].mean()))]
    is_right = (predicted >= result.threshold) == result.split.truth[places]
    return [mean_score, f"{is_right.mean():.1%}"]


def _sides(result: Result, place: int) -> list[str]:
    """A pair's term and candidate, each with the words that stood in for it, if any did."""
    sides = zip(result.split.pairs[place], result.scored_as[place], strict=True)
    return [side if side == scored_as else f"{side} (as “{scored_as}”)" for side, scored_as in sides]


def _gold_label(split: LabelledPairs, place: int) -> str:
    if split.graded:
        return number(float(split.gold[place]))
    return "yes" if split.gold[place] else "no"


def _scatter(result: Result, caption: str) -> Panel:
    stride = math.ceil(len(result.split) / _MOST_POINTS)
    traces = []
    for style, (relation, places) in enumerate(result.by_relation().items()):
        traces.append(_points(result, relation, places[::stride], style))
    if stride > 1:
        caption += f"One pair in {stride} is drawn. "
    if len(traces) > 1:
        caption += "Click a relation to hide it."

    whole_scale = [-_AXIS_MARGIN, SCALE + _AXIS_MARGIN]
    x_axis = {"title": "Gold grade", "range": whole_scale}
    y_axis: dict[str, object] = {"title": "Score"}
    if result.kind == "trained":  # a run's scores have a scale of their own
        y_axis["range"] = whole_scale
    legend = {"x": 1.01, "y": 1, "font": {"size": 12}}
    return charts.chart(_CHART_TITLE, caption, traces, x_axis, y_axis, height=_CHART_HEIGHT, legend=legend)


def _points(result: Result, relation: str, places: Ints, style: int) -> charts.Trace:
    """One relation's pairs. `style` picks their colour and symbol."""
    colour = COLOURS[style % len(COLOURS)]
    symbol = _SYMBOLS[style % len(_SYMBOLS)]
    return {
        "name": charts.label(relation),
        "mode": "markers",
        "x": charts.numbers(result.split.gold[places]),
        "y": [None if np.isnan(score) else float(score) for score in result.predicted[places]],
        "text": [charts.label(" → ".join(_sides(result, place))) for place in places],
        "hovertemplate": "%{text}<br>gold %{x}, score %{y:.2f}",
        "marker": {"color": f"#{colour}", "size": 7, "opacity": 0.75, "symbol": symbol},
    }


def _histograms(result: Result, caption: str) -> Panel:
    is_scored = ~np.isnan(result.predicted)
    scores = result.predicted[is_scored]
    truth = result.split.truth[is_scored]
    edges = np.histogram_bin_edges(scores, _BINS)
    traces = [
        _bars("Gold: yes", scores[truth], edges, COLOURS[0]),
        _bars("Gold: no", scores[~truth], edges, COLOURS[1]),
    ]

    shapes = []
    if not np.isnan(result.threshold):
        ends = {"x0": result.threshold, "x1": result.threshold, "y0": 0, "y1": 1, "yref": "paper"}
        shapes.append({"type": "line", **ends, "line": {"dash": "dot", "color": "#888"}})
        caption += "It says yes from the dotted line up."

    x_axis = {"title": "Score"}
    y_axis = {"title": "Pairs", "type": "log", "dtick": 1}
    return charts.chart(_CHART_TITLE, caption, traces, x_axis, y_axis, height=_CHART_HEIGHT, shapes=shapes)


def _bars(name: str, scores: Floats, edges: Floats, colour: str) -> charts.Trace:
    counts, _ = np.histogram(scores, edges)
    centres = (edges[1:] + edges[:-1]) / 2
    return {"type": "bar", "name": name, "x": centres.tolist(), "y": counts.tolist(), "marker": {"color": f"#{colour}"}}
