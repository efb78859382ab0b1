"""Quality by how often the corpus has the hypernym, or the term: a chart, a table of bins, and a bin's members."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kindof.app.api.choosing import Evaluated
from kindof.app.api.columns import Column
from kindof.app.panels import judged_figures
from kindof.app.panels.board import (
    Cell,
    Message,
    Panel,
    drawer,
    fixed_run_label,
    following,
    link,
    number,
    numeric,
    run_label,
    table,
    term_link,
)
from kindof.app.panels.charts import DASHES, Trace, chart, error_bars, label, numbers, run_line
from kindof.app.panels.leaderboard import scope_columns, scope_line, scope_name, with_figures
from kindof.app.panels.sheets import compound, interval_parts
from kindof.engine.arrays import Floats
from kindof.engine.evaluation.frequency import Binned, by_hypernym, by_term
from kindof.engine.evaluation.results import Evaluation, Scope

_NO_BIN = -1  # the view's `bin` while no bin's drawer is open
_FEWEST_FOR_INTERVAL = 5  # members of a bin, on a judged gold set


@dataclass
class FrequencyPanels:
    """Bins the evaluations once for all three panels. A bin is known by its index among the engine's bins."""

    evaluated: Evaluated
    scope: Scope
    binned_by: str = "hypernym"  # or "term"
    metric: str = "MAP"  # used only when binned by term

    def __post_init__(self) -> None:
        _, self._first_evaluation = self.evaluated[0]  # all are on one gold set, so any gives its terms and hypernyms
        self.evaluated = with_figures(self.evaluated, self.scope)

    @cached_property
    def labels(self) -> dict[int, str]:
        """Each bin's range of counts, by index. Bins that no whole number falls in are left out."""
        if not self.evaluated:
            return {}
        _, binned = self._binned_runs[0]
        return {index: counts for index, counts in enumerate(binned.bins.labels) if counts}

    def chart(self, more_alphas: Sequence[float] = (), intervals: bool = True, height: int = 360) -> Panel:
        """A line for each run that follows its slider, and a fixed line at each of `more_alphas`."""
        traces = []
        for place, (column, binned) in enumerate(self._binned_runs):
            traces.append(self._moving_line(column, binned, place, intervals))
            if column.has_alpha:
                traces += self._fixed_lines(column, binned, more_alphas)

        highest = self._highest_figure(intervals)
        x = {"title": f"The {self.binned_by}'s count in the corpus", "type": "category"}
        y = {"title": f"{self._figure_name} (%)", "range": [-highest * 0.04, highest * 1.06 + 0.1]}
        title = f"{self._figure_name} by {self.binned_by} frequency"
        caption = self._chart_caption(intervals)

        panel = chart(title, caption, traces, x, y, height=height, scattermode="group", scattergap=0.75)
        panel["clicks"] = [self._open_bin(index) for index in self.labels]
        return panel

    def bins(self) -> Panel:
        """A table with a row for each bin: every run's figure, and how many members it rests on."""
        headings = ["Count in the corpus"]
        for column, _ in self._binned_runs:
            headings += numeric([column.label, f"{self.binned_by}s"])

        rows = []
        for index, counts in self.labels.items():
            cells: list[Cell] = [link(counts, self._open_bin(index))]
            for column, binned in self._binned_runs:
                cells.append(following(column, self._means_with_intervals(binned, index)))
                cells.append(f"{len(binned.groups[index]):,}")
            rows.append(cells)
        if self._first_evaluation.is_judged:
            rows.append(self._judged_row())

        caption = (
            f"{scope_line(self._first_evaluation, self.scope)} "
            f"{self._figure_name} in percent, with its 95% interval. Click a bin, here or in the chart, for its terms."
        )
        context = {"metric": self._figure_name, **scope_columns(self._first_evaluation, self.scope)}
        name = f"{self._figure_name} by {self.binned_by} frequency, {scope_name(self._first_evaluation, self.scope)}"
        return table("Bins", headings, rows, caption, self._bins_by_run(), name=name, context=context)

    def members(self, index: int) -> Panel:
        """A drawer with a bin's terms, or with its hypernyms and the terms that have them."""
        counts = {}
        for _, binned in self._binned_runs:
            for member in binned.groups[index]:
                counts[binned.members[member]] = int(binned.counts[member])

        if self._is_by_term:
            headings = ["Term", ">Count"]
            rows = self._term_rows(counts)
            caption = f"{self.metric} of each term, by the {self._first_evaluation.scorer.title}."
        else:
            headings = ["Term", "Hypernym"]
            rows = self._hypernym_rows(set(counts))
            caption = "The hypernym's rank in the term's list."
        metric = self.metric if self._is_by_term else "Rank"
        by_run = self._members_by_run(headings, rows, metric)
        headings += numeric(column.label for column, _ in self.evaluated)

        title = f"{self.binned_by.capitalize()}s that occur {self.labels[index]} times"
        members = table(
            f"{len(rows):,} in this bin",
            headings,
            rows,
            caption,
            by_run,
            compact=True,
            name=f"{metric} of {title}",
            context={"metric": metric, **scope_columns(self._first_evaluation, self.scope)},
        )
        return drawer(title, [members], close={"set": {"bin": _NO_BIN}})

    def _bins_by_run(self) -> tuple[list[str], list[list[Cell]]]:
        """For a download, a row for each run and bin. A spreadsheet would take a range of counts for a date."""
        figures = ["Count from", "Count to", "Mean", f"{self.binned_by.capitalize()}s in bin"]
        if self._first_evaluation.is_judged:
            figures.append(f"{self._share_heading}, in all bins")

        rows = []
        for (column, binned), (_, evaluation) in zip(self._binned_runs, self.evaluated, strict=True):
            judged = [self._share_cell(column, evaluation)] if evaluation.is_judged else []
            for index, counts in self.labels.items():
                ends = counts.split("–")
                figure = following(column, self._means_with_intervals(binned, index))
                rows.append([run_label(column), ends[0], ends[-1], figure, str(len(binned.groups[index])), *judged])
        return ["Run", *numeric(figures)], rows

    @property
    def _share_heading(self) -> str:
        return judged_figures.share_heading(self._first_evaluation, self._figure_name)

    def _share_cell(self, column: Column, evaluation: Evaluation) -> Cell:
        return judged_figures.share_cell(column, evaluation, self.scope, self._share_heading)

    def _judged_row(self) -> list[Cell]:
        cells: list[Cell] = [f"{self._share_heading}, in all bins"]
        for column, evaluation in self.evaluated:
            cells += [self._share_cell(column, evaluation), ""]
        return cells

    def _members_by_run(
        self, headings: list[str], rows: list[list[Cell]], metric: str
    ) -> tuple[list[str], list[list[Cell]]]:
        """For a download, a row for each run and member. In `rows`, the runs' figures follow the `headings`' cells."""
        width = len(headings)
        long_rows = []
        judged: dict[str, float] = {}
        for place, (column, evaluation) in enumerate(self.evaluated):
            label = fixed_run_label(column)
            judged = judged_figures.top_share_by_heading(evaluation, self.scope, column.step(), "all bins")
            shares = [str(value) for value in judged.values()]
            long_rows += [[label, *cells[:width], cells[width + place], *shares] for cells in rows]
        return ["Run", *headings, *numeric([metric, *judged])], long_rows

    @cached_property
    def _binned_runs(self) -> list[tuple[Column, Binned]]:
        if not self.evaluated:
            return []
        columns = [column for column, _ in self.evaluated]
        evaluations = [evaluation for _, evaluation in self.evaluated]
        if self._is_by_term:
            binned = by_term(evaluations, self.scope, self.metric)
        else:
            binned = by_hypernym(evaluations, self.scope)
        return list(zip(columns, binned, strict=True))

    @property
    def _is_by_term(self) -> bool:
        return self.binned_by == "term"

    @property
    def _figure_name(self) -> str:
        return self.metric if self._is_by_term else "Precision"

    def _open_bin(self, index: int) -> Message:
        view = {"bin": index, "binned_by": self.binned_by, "section": "frequency", "split": self.scope.split}
        return {"set": view, "page": "Evaluate"}

    def _highest_figure(self, intervals: bool) -> float:
        """The highest point at any α, so that the axis stays still while a slider moves."""
        figures = [binned.means for _, binned in self._binned_runs]
        if intervals:
            figures += [binned.intervals[1] for _, binned in self._binned_runs]
        return max((float(np.nan_to_num(values).max()) for values in figures), default=0)

    def _chart_caption(self, intervals: bool) -> str:
        caption = scope_line(self._first_evaluation, self.scope)
        if intervals:
            caption += " Bars are 95% intervals."
        if not self._is_by_term:
            left_out = "; ".join(f"{column.label} {binned.left_out:,}" for column, binned in self._binned_runs)
            caption += f" Precision of the list down to each hypernym. Not candidates, so left out: {left_out}."
        if self._first_evaluation.is_judged:
            shares = judged_figures.shares_sentence(self.evaluated, self.scope, self._share_heading)
            caption += f" Bins are small, so trust only large gaps. {shares}"
        return caption

    def _points(self, binned: Binned) -> Trace:
        """What all of a run's lines share: the bins, and the text under the pointer."""
        return {
            "x": list(self.labels.values()),
            "customdata": [len(binned.groups[index]) for index in self.labels],
            "hovertemplate": f"%{{y:.2f}}% over %{{customdata}} {self.binned_by}s",
        }

    def _moving_line(self, column: Column, binned: Binned, place: int, intervals: bool) -> Trace:
        indices = list(self.labels)
        bounds = self._intervals(binned) if intervals else None
        frames = []
        for step, means in enumerate(binned.means[:, indices]):
            frame: Trace = {"y": numbers(means)}
            if bounds is not None:
                lows, highs = bounds[:, step, indices]
                frame["error_y"] = {**error_bars(means, lows, highs), "color": column.colour}
            frames.append(frame)

        meta = {"run": column.run.id, "frames": frames}
        return run_line(column, place, **self._points(binned), offsetgroup=column.run.id, meta=meta)

    def _fixed_lines(self, column: Column, binned: Binned, alphas: Sequence[float]) -> list[Trace]:
        traces = []
        for alpha, dash in zip(alphas, DASHES[1:], strict=False):  # the moving line is the solid one
            step = column.step(alpha)
            trace = {
                **self._points(binned),
                "y": numbers(binned.means[step, list(self.labels)]),
                "mode": "lines",
                "line": {"color": column.colour, "dash": dash, "width": 1.3},
                "name": label(f"{column.label}, α {column.grid[step]:.3g}"),
                "offsetgroup": column.run.id,
            }
            traces.append(trace)
        return traces

    def _term_rows(self, counts: dict[str, int]) -> list[list[Cell]]:
        """For each term, its count and every run's metric at the present α."""
        rows: dict[str, list[Cell]] = {term: [term_link(term), f"{counts[term]:,}"] for term in sorted(counts)}
        for column, binned in self._binned_runs:
            figures = binned.values[:, column.step()].tolist()
            figure_by_term = dict(zip(binned.members, figures, strict=True))
            for term, cells in rows.items():
                cells.append(number(figure_by_term[term], 0))
        return list(rows.values())

    def _hypernym_rows(self, hypernyms: set[str]) -> list[list[Cell]]:
        """For each gold pair that has one of the hypernyms, its rank under every run at the present α."""
        first = self._first_evaluation
        pairs = first.hypernyms
        in_scope = first.rows(self.scope)[pairs["term_id"]]
        in_bin = [hypernym in hypernyms for hypernym in pairs["hypernym"]]
        chosen = np.flatnonzero(in_scope & in_bin)
        alphabetical = chosen[np.argsort(pairs["hypernym"][chosen], kind="stable")]
        ranks_by_run = [evaluation.hypernyms["ranks"][:, column.step()] for column, evaluation in self.evaluated]

        rows = []
        for pair in alphabetical:
            term = first.terms["term"][pairs["term_id"][pair]]
            hypernym = pairs["hypernym"][pair]
            cells: list[Cell] = [term_link(term, hypernym), hypernym]
            for ranks in ranks_by_run:
                cells.append(f"{ranks[pair]:,.0f}" if ranks[pair] else "")  # 0 stands for not ranked
            rows.append(cells)
        return rows

    def _intervals(self, binned: Binned) -> Floats:
        """`binned.intervals`. On a judged set, those of tiny or unanimous bins are NaN, as they would look certain."""
        if not self._first_evaluation.is_judged:
            return binned.intervals
        lows, highs = binned.intervals
        is_tiny = np.array([len(group) < _FEWEST_FOR_INTERVAL for group in binned.groups])
        return np.where(is_tiny | np.isclose(lows, highs), np.nan, binned.intervals)

    def _means_with_intervals(self, binned: Binned, index: int) -> list[str]:
        """A bin's figure at each step of α, such as "41.7 (25–58)". With too few members it has no interval."""
        digits = 0 if self._first_evaluation.is_judged else 1
        means = binned.means[:, index].tolist()
        lows, highs = self._intervals(binned)[:, :, index].tolist()
        texts = []
        for mean, low, high in zip(means, lows, highs, strict=True):
            interval = "" if np.isnan(low) else f" ({number(low, 0)}–{number(high, 0)})"
            parts = {">Mean": number(mean), **interval_parts("Mean", number(low), number(high))}
            texts.append(compound(number(mean, digits) + interval, parts))
        return texts
