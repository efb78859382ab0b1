"""What all Plotly charts share.

Figures are plain data, since building Plotly's graph objects would take longer than the rest of a page.
"""

import html
import math
from collections.abc import Iterable
from typing import Any

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel
from kindof.engine.arrays import Floats

Trace = dict[str, Any]
Axis = dict[str, Any]  # Plotly's settings of an axis, but with a string as "title"

DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
_GRID_COLOUR = "rgba(128,128,128,0.2)"
_TRANSPARENT = "rgba(0,0,0,0)"


def label(text: str) -> str:
    """Escapes text for a chart, since Plotly reads tags and %{templates} in its labels."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def numbers(values: Iterable[float]) -> list[float | None]:
    """Values rounded for a trace. JSON has no NaN, so that becomes None, which Plotly draws as a gap."""
    return [None if math.isnan(value) else round(float(value), 2) for value in values]


def error_bars(means: Floats, lows: Floats, highs: Floats) -> dict[str, Any]:
    """A trace's "error_y", from the ends of each mean's interval."""
    return {"array": numbers(highs - means), "arrayminus": numbers(means - lows), "thickness": 1, "width": 0}


def run_line(column: Column, place: int, **trace: Any) -> Trace:
    """A line in the run's colour. Its place among the runs picks its marker, so colour alone carries no meaning."""
    return {
        "name": label(column.label),
        "mode": "lines+markers",
        "line": {"color": column.colour},
        "marker": {"color": column.colour, "size": 9, "symbol": _SYMBOLS[place % len(_SYMBOLS)]},
        **trace,
    }


def chart(title: str, caption: str, traces: list[Trace], x: Axis, y: Axis, **layout: Any) -> Panel:
    """A chart panel. `layout` overrides keys of the shared Plotly layout."""
    full_layout = {
        "height": 340,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "paper_bgcolor": _TRANSPARENT,
        "plot_bgcolor": _TRANSPARENT,
        "font": {"family": "Source Sans, sans-serif", "size": 13, "color": "#555"},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
        "showlegend": True,
        "xaxis": _styled_axis(x),
        "yaxis": _styled_axis(y),
        **layout,
    }
    return {"kind": "chart", "title": title, "caption": caption, "figure": {"data": traces, "layout": full_layout}}


def alpha_chart(column: Column, title: str, caption: str, traces: list[Trace], y: Axis, **layout: Any) -> Panel:
    """A chart against a run's α, with a cursor that follows its slider.

    The page draws the cursor over the chart, and can place it only if the margins are fixed.
    """
    assert column.run.method.alpha
    alpha_range = [float(column.grid[0]), float(column.grid[-1])]
    if column.run.method.alpha.sign < 0:  # as on the slider, more general is to the right
        alpha_range.reverse()
    x = {"title": "α (more general →)", "range": alpha_range, "automargin": False, "zeroline": False}
    y = {**y, "automargin": False}
    layout.setdefault("margin", {"l": 48, "r": 16, "t": 28, "b": 42, "autoexpand": False})

    panel = chart(title, caption, traces, x, y, **layout)
    panel["cursor"] = column.run.id
    return panel


def _styled_axis(axis: Axis) -> dict[str, Any]:
    styled = {"gridcolor": _GRID_COLOUR, "zerolinecolor": _GRID_COLOUR, "automargin": True, "fixedrange": True, **axis}
    styled["title"] = {"text": axis.get("title", ""), "standoff": 6}
    return styled
