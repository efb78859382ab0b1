"""Quality by the frequency of the hypernym or of the term."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Panel, following, link, number, table, term_link
from kindof.app.panels.charts import DASHES, Trace, chart, label, numbers, run_line
from kindof.app.panels.leaderboard import scope_columns, scope_line
from kindof.app.state.selection import Evaluated
from kindof.engine.evaluation.frequency import Binned, by_hypernym, by_term
from kindof.engine.evaluation.results import Scope


@dataclass
class FrequencyPanels:
    evaluated: Evaluated
    scope: Scope
    binned_by: str = "hypernym"
    metric: str = "MAP"  # when binned by term

    @cached_property
    def results(self) -> list[tuple[Column, Binned]]:
        shown, evaluations = map(list, zip(*self.evaluated, strict=True))
        binned = by_term(evaluations, self.scope, self.metric) if self.by_term else by_hypernym(evaluations, self.scope)
        return list(zip(shown, binned, strict=True))

    @property
    def by_term(self) -> bool:
        return self.binned_by == "term"

    @property
    def figure(self) -> str:
        return self.metric if self.by_term else "Precision"

    @cached_property
    def labels(self) -> dict[int, str]:
        return {place: text for place, text in enumerate(self.results[0][1].bins.labels) if text}

    def chart(self, more_alphas: Sequence[float] = (), intervals: bool = True, height: int = 360) -> Panel:
        traces = [
            trace
            for place, result in enumerate(self.results)
            for trace in self._lines(*result, place, intervals, more_alphas)
        ]
        highest = max(float(np.nan_to_num(b.intervals[1] if intervals else 0).max()) for _, b in self.results)
        highest = max(highest, *(float(np.nan_to_num(binned.means).max()) for _, binned in self.results))
        caption = scope_line(self.evaluated[0][1], self.scope) + " Bars are 95% intervals." * intervals
        if not self.by_term:
            left_out = "; ".join(f"{one.label} {binned.left_out:,}" for one, binned in self.results)
            caption += f" Precision of the list down to each hypernym. Not candidates, so left out: {left_out}."
        x = {"title": f"The {self.binned_by}'s count in the corpus", "type": "category"}
        y = {"title": f"{self.figure} (%)", "range": [-highest * 0.04, highest * 1.06 + 0.1]}
        title = f"{self.figure} by {self.binned_by} frequency"
        panel = chart(title, caption, traces, x, y, height=height, scattermode="group", scattergap=0.75)
        return panel | {"clicks": [self._choose(place) for place in self.labels]}

    def bins(self) -> Panel:
        rows: list[list[Cell]] = [
            [link(text, self._choose(place)), *(cell for result in self.results for cell in _bin_cells(*result, place))]
            for place, text in self.labels.items()
        ]
        headings = [
            "Count in the corpus",
            *(h for one, _ in self.results for h in (f">{one.label}", f">{self.binned_by}s")),
        ]
        caption = f"{self.figure} in percent, with its 95% interval. Click a bin, here or in the chart, for its terms."
        return table("Bins", headings, rows, caption, context=scope_columns(self.evaluated[0][1], self.scope))

    def members(self, place: int) -> Panel:
        """A drawer with one bin's terms, or its hypernyms and the terms that have them."""
        counts = {b.members[row]: int(b.counts[row]) for _, b in self.results for row in b.groups[place]}
        rows = self._term_rows(counts) if self.by_term else self._pair_rows(counts)
        headings = ["Term", ">Count" if self.by_term else "Hypernym", *(f">{one.label}" for one, _ in self.results)]
        caption = f"{self.metric} of each term." if self.by_term else "The hypernym's rank in the term's list."
        listed = table(f"{len(rows):,} in this bin", headings, rows, caption, compact=True)
        title = f"{self.binned_by.capitalize()}s that occur {self.labels[place]} times"
        return {"kind": "drawer", "title": title, "panels": [listed], "close": {"set": {"bin": -1}}}

    def _choose(self, place: int) -> dict[str, object]:
        return {
            "set": {"bin": place, "binned_by": self.binned_by, "section": "frequency", "split": self.scope.split},
            "page": "Evaluate",
        }

    def _lines(self, one: Column, binned: Binned, place: int, intervals: bool, alphas: Sequence[float]) -> list[Trace]:
        kept = list(self.labels)
        means = binned.means[:, kept]
        frames: list[Trace] = []
        for step, mean in enumerate(means):
            frames.append({"y": numbers(mean)})
            if intervals:
                low, high = binned.intervals[:, step, kept]
                bars = {"array": numbers(high - mean), "arrayminus": numbers(mean - low), "thickness": 1, "width": 0}
                frames[-1]["error_y"] = bars | {"color": one.colour}
        shared = {"x": list(self.labels.values()), "customdata": [len(binned.groups[one]) for one in kept]}
        shared["hovertemplate"] = f"%{{y:.1f}}% over %{{customdata}} {self.binned_by}s"
        traces = [run_line(one, place, **shared, offsetgroup=one.run.id, meta={"run": one.run.id, "frames": frames})]
        for alpha, dash in zip(alphas if one.home else (), DASHES[1:], strict=False):
            step, line = one.step(alpha), {"color": one.colour, "dash": dash, "width": 1.3}
            name = label(f"{one.label}, α {one.grid[step]:.3g}")
            traces.append(
                shared
                | {"y": numbers(means[step]), "mode": "lines", "line": line, "name": name, "offsetgroup": one.run.id}
            )
        return traces

    def _term_rows(self, counts: dict[str, int]) -> list[list[Cell]]:
        values = [(one, dict(zip(b.members, b.values[:, one.step()].tolist(), strict=True))) for one, b in self.results]
        return [
            [term_link(term), f"{counts[term]:,}", *(number(v[term], 0) for _, v in values)] for term in sorted(counts)
        ]

    def _pair_rows(self, counts: dict[str, int]) -> list[list[Cell]]:
        first = self.evaluated[0][1]
        pairs = first.hypernyms
        chosen = np.flatnonzero(first.rows(self.scope)[pairs["term_id"]] & [h in counts for h in pairs["hypernym"]])
        return [
            [
                term_link(first.terms["term"][pairs["term_id"][row]], pairs["hypernym"][row]),
                pairs["hypernym"][row],
                *(f"{e.hypernyms['ranks'][row, one.step()]:,.0f}".lstrip("0") for one, e in self.evaluated),
            ]
            for row in chosen[np.argsort(pairs["hypernym"][chosen], kind="stable")]
        ]


def _bin_cells(one: Column, binned: Binned, place: int) -> list[Cell]:
    steps = zip(binned.means[:, place].tolist(), *binned.intervals[:, :, place].tolist(), strict=True)
    texts = (
        number(mean, 1) + (f" ({number(low, 0)}–{number(high, 0)})" if not np.isnan(low) else "")
        for mean, low, high in steps
    )
    return [following(one, texts), f"{len(binned.groups[place]):,}"]
