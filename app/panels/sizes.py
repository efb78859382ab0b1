"""Quality against the size of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.app.api.columns import method_colour
from kindof.app.panels.board import Panel, number, table
from kindof.app.panels.charts import Trace, chart, label, numbers
from kindof.app.panels.leaderboard import scope_columns, scope_line
from kindof.engine.arrays import Floats
from kindof.engine.evaluation.published import Quoted
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import interval
from kindof.engine.methods import METHODS
from kindof.engine.workspace.library import EvaluatedRun


@dataclass(frozen=True)
class SizeLine:
    name: str
    method: str
    words: list[int]
    per_term: list[Floats]  # MAP, at each size
    quoted: Sequence[Quoted] = ()


def size_chart(lines: Sequence[SizeLine], scope: str) -> Panel:
    traces: list[Trace] = []
    for line in lines:
        colour, means = method_colour(line.method), np.array([values.mean() for values in line.per_term])
        low, high = np.column_stack([interval(values) for values in line.per_term])
        bars = {"array": numbers(high - means), "arrayminus": numbers(means - low), "thickness": 1, "width": 0}
        style = {"mode": "lines+markers", "marker": {"color": colour, "size": 9}}
        traces.append(style | {"name": label(line.name), "x": line.words, "y": numbers(means), "error_y": bars})
        if line.quoted:
            points = {"x": [one.words for one in line.quoted], "y": [one.figures["MAP"] for one in line.quoted]}
            hollow = {"marker": {"color": colour, "size": 9, "symbol": "diamond-open"}, "line": {"dash": "dot"}}
            traces.append(style | points | hollow | {"name": label(f"{line.name}, quoted")})
    x, y = {"title": "Words in the corpus", "type": "log"}, {"title": "MAP (%)", "rangemode": "tozero"}
    return chart("MAP by corpus size", f"{scope} Bars are 95% intervals.", traces, x, y, height=380)


def by_corpus_size(judged: Sequence[EvaluatedRun], scope: Scope) -> list[Panel]:
    """`judged` holds runs on a corpus and on its samples, the smallest first."""
    lines, rows = [], []
    for name in dict.fromkeys(one.run.method.name for one in judged):
        own = [one for one in judged if one.run.method.name == name]
        words = [one.run.corpus.artifact.facts["words"] for one in own]
        values = [one.evaluation.per_term(scope, "MAP")[:, one.step] for one in own]
        lines.append(SizeLine(METHODS[name].title, name, words, values))
        rows += [
            [METHODS[name].title, f"{size:,}", number(found.mean()), f"{one.evaluation.coverage(scope):.0f}%"]
            for one, size, found in zip(own, words, values, strict=True)
        ]
    first = judged[0].evaluation
    listed = table("Sizes", ["Method", ">Words", ">MAP", ">Coverage"], rows, context=scope_columns(first, scope))
    return [size_chart(lines, scope_line(first, scope)), listed]
