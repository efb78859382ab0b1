"""What all Plotly charts share."""

import html
import json
import math
from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go

from kindof.app.panels.board import Panel, Shown

_GRID = "rgba(128,128,128,0.2)"
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star")


def label(text: str) -> str:
    """Plotly reads tags and %{templates} in its labels."""
    return html.escape(text, quote=False).replace("%", "&#37;")


def numbers(values: Iterable[float]) -> list[float | None]:
    return [None if math.isnan(value) else round(float(value), 2) for value in values]


def run_line(one: Shown, place: int, **trace: Any) -> go.Scatter:
    """Markers differ as well as colours, so that colour alone carries no meaning."""
    marker = {"color": one.colour, "size": 9, "symbol": _SYMBOLS[place % len(_SYMBOLS)]}
    style = {"name": label(one.label), "mode": "lines+markers", "line": {"color": one.colour}, "marker": marker}
    return go.Scatter(style | trace)


def chart(title: str, caption: str, traces: list[Any], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> Panel:
    axis = {"gridcolor": _GRID, "zerolinecolor": _GRID, "automargin": True, "fixedrange": True}
    shared = {
        "template": {},
        "height": 340,
        "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "Source Sans, sans-serif", "size": 13, "color": "#555"},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
        "showlegend": True,
        "xaxis": axis | x,
        "yaxis": axis | y,
    }
    figure = go.Figure(traces, shared | layout)
    return {"kind": "chart", "title": title, "caption": caption, "figure": json.loads(figure.to_json())}
