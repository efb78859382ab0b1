"""What all Plotly charts share."""

import html
import math
from collections.abc import Iterable
from typing import Any

from kindof.app.api.columns import Column
from kindof.app.panels.board import Panel

Trace = dict[str, Any]
_GRID = "rgba(128,128,128,0.2)"
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def label(text: str) -> str:
    """Plotly reads tags and %{templates} in its labels."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def numbers(values: Iterable[float]) -> list[float | None]:
    return [None if math.isnan(value) else round(float(value), 2) for value in values]


def run_line(one: Column, place: int, **trace: Any) -> Trace:
    """Markers differ as well as colours, so that colour alone carries no meaning."""
    marker = {"color": one.colour, "size": 9, "symbol": _SYMBOLS[place % len(_SYMBOLS)]}
    return {"name": label(one.label), "mode": "lines+markers", "line": {"color": one.colour}, "marker": marker} | trace


def chart(title: str, caption: str, traces: list[Trace], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Panel:
    """A Plotly figure as plain data, since building graph objects would take longer than the rest of a page."""
    shared = {
        "height": 340,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "Source Sans, sans-serif", "size": 13, "color": "#555"},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
        "showlegend": True,
        "xaxis": _axis(x),
        "yaxis": _axis(y),
    }
    return {"kind": "chart", "title": title, "caption": caption, "figure": {"data": traces, "layout": shared | layout}}


def alpha_chart(one: Column, title: str, caption: str, traces: list[Trace], y: dict[str, Any], **layout: Any) -> Panel:
    """A chart against one run's α, with a line that follows its slider. Fixed margins let the page place that line."""
    x = {"title": "α", "range": [float(one.grid[0]), float(one.grid[-1])], "automargin": False, "zeroline": False}
    layout = {"margin": {"l": 48, "r": 16, "t": 28, "b": 42, "autoexpand": False}} | layout
    return chart(title, caption, traces, x, y | {"automargin": False}, **layout) | {"cursor": one.run.id}


def _axis(given: dict[str, Any]) -> dict[str, Any]:
    axis = {"gridcolor": _GRID, "zerolinecolor": _GRID, "automargin": True, "fixedrange": True} | given
    return axis | {"title": {"text": given.get("title", ""), "standoff": 6}}
