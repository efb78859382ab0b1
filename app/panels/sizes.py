"""Quality against the size of the corpus."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.app.api.columns import method_colour
from kindof.app.panels import judged_figures
from kindof.app.panels.board import Panel, alpha_text, number, numeric, table
from kindof.app.panels.charts import Trace, chart, error_bars, label, numbers
from kindof.app.panels.leaderboard import scope_columns, scope_line, scope_name
from kindof.app.panels.sheets import compound
from kindof.app.wording import share
from kindof.engine.arrays import Floats
from kindof.engine.evaluation.published import PublishedResult
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import interval
from kindof.engine.methods import METHODS
from kindof.engine.workspace.library import EvaluatedRun


@dataclass(frozen=True)
class SizeLine:
    """A system's results on corpora of growing size."""

    name: str
    method: str  # picks the colour
    words: list[int]  # of each corpus
    per_term: list[Floats]  # on each corpus, every term's MAP
    quoted: Sequence[PublishedResult] = ()  # published figures, drawn as a second line


def by_corpus_size(evaluated_runs: Sequence[EvaluatedRun], scope: Scope) -> list[Panel]:
    """A chart and a table of MAP, from runs on a corpus and on its samples. They come with the smallest first."""
    runs_by_method: dict[str, list[EvaluatedRun]] = {}
    for evaluated in evaluated_runs:
        runs_by_method.setdefault(evaluated.run.method.name, []).append(evaluated)

    lines = []
    rows = []
    for method, runs in runs_by_method.items():
        line = SizeLine(
            name=METHODS[method].title,
            method=method,
            words=[evaluated.run.corpus.artifact.facts["words"] for evaluated in runs],
            per_term=[evaluated.evaluation.per_term(scope, "MAP")[:, evaluated.step] for evaluated in runs],
        )
        lines.append(line)
        for evaluated, words, per_term in zip(runs, line.words, line.per_term, strict=True):
            coverage = evaluated.evaluation.coverage(scope)
            alpha = alpha_text(float(evaluated.evaluation.alphas[evaluated.step])) if evaluated.alpha else ""
            label = compound(line.name, {"Run": line.name, ">α": alpha})
            judged = judged_figures.top_share_by_heading(evaluated.evaluation, scope, evaluated.step)
            shares = [number(value, 0) for value in judged.values()]
            rows.append([label, f"{words:,}", number(per_term.mean()), share(coverage), *shares])

    first_evaluation = evaluated_runs[0].evaluation
    headings = ["Method", ">Words", ">MAP", ">Answered", *numeric(judged)]
    caption = scope_line(first_evaluation, scope)
    name = f"MAP by corpus size, {scope_name(first_evaluation, scope)}"
    context = scope_columns(first_evaluation, scope)
    return [size_chart(lines, caption), table("Sizes", headings, rows, caption, name=name, context=context)]


def size_chart(lines: Sequence[SizeLine], scope: str) -> Panel:
    """MAP against words, on a log scale. `scope` is the caption's first sentence."""
    traces = []
    for line in lines:
        traces.append(_measured_trace(line))
        if line.quoted:
            traces.append(_quoted_trace(line))

    x = {"title": "Words in the corpus", "type": "log"}
    y = {"title": "MAP (%)", "rangemode": "tozero"}
    return chart("MAP by corpus size", f"{scope} Bars are 95% intervals.", traces, x, y, height=380)


def _measured_trace(line: SizeLine) -> Trace:
    means = np.array([values.mean() for values in line.per_term])
    lows, highs = np.column_stack([interval(values) for values in line.per_term])
    return {
        "mode": "lines+markers",
        "marker": {"color": method_colour(line.method), "size": 9},
        "name": label(line.name),
        "x": line.words,
        "y": numbers(means),
        "error_y": error_bars(means, lows, highs),
    }


def _quoted_trace(line: SizeLine) -> Trace:
    return {
        "mode": "lines+markers",
        "marker": {"color": method_colour(line.method), "size": 9, "symbol": "diamond-open"},
        "x": [result.words for result in line.quoted],
        "y": [result.figures["MAP"] for result in line.quoted],
        "line": {"dash": "dot"},
        "name": label(f"{line.name}, quoted"),
    }
