"""Panels as one HTML file that needs no server and no network. It draws them with the dashboard's own scripts."""

import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template

from kindof import assets
from kindof.app.api.columns import Column
from kindof.app.panels.board import SCRIPTS, STYLES, Panel, board

PLOTLY_SCRIPT = Path(str(files("plotly") / "package_data" / "plotly.min.js"))


def page(title: str, columns: list[Column], panels: list[Panel]) -> str:
    """The file's text. `columns` are the runs whose α the panels follow."""
    data = json.dumps(board(columns, panels, interactive=False), separators=(",", ":"))
    has_chart = '"kind":"chart"' in data  # in users' text, the quotes would be escaped
    return Template(assets.read("report.html")).substitute(
        title=html.escape(title),
        styles=assets.read(*STYLES, "report.css"),
        scripts=assets.read(*SCRIPTS, "report.js"),
        plotly=PLOTLY_SCRIPT.read_text("utf-8") if has_chart else "",
        data=data.replace("<", "\\u003c"),  # with no "<" in it, the data cannot close its script element
    )
