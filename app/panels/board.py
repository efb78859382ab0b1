"""A board: the runs on show, and panels that follow their α. The simplest panels are here too.

A table's cell is a text, `following(run, texts)`, `run_label(run)` or `link(text, message)`. A message is what a click
sends back: "set" holds fields of the view, and "page" names a page to go to.
"""

import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

from kindof.app.api.columns import Column

Panel = dict[str, Any]
Message = dict[str, Any]
Cell = str | dict[str, Any]
SCRIPTS = ("dom.js", "slider.js", "lists.js", "tables.js", "charts.js", "layout.js", "taxonomy.js", "board.js")
_ORIGINS = {
    "saved": "Saved for this run with “Use this α”.",
    "tuned": "The best α on the gold set's validation split.",
    "untuned": "A default. Build with a gold set to have α tuned.",
    "given": "As saved in this comparison.",
}


def board(shown: Sequence[Column], panels: Sequence[Panel], interactive: bool = True) -> dict[str, Any]:
    """Digests let the browser keep the panels that have not changed."""
    runs = {one.run.id: _describe(one) for one in shown}
    signed = [panel | {"digest": hashlib.sha1(json.dumps([runs, panel]).encode()).hexdigest()} for panel in panels]
    steps = {one.run.id: one.step() for one in shown}
    return {"runs": runs, "panels": signed, "steps": steps, "edits": 0, "interactive": interactive}


def sliders(shown: Sequence[Column]) -> Panel:
    return {"kind": "sliders", "runs": [one.run.id for one in shown if one.home]}


def row(*panels: Panel) -> Panel:
    return {"kind": "row", "panels": list(panels)}


def card(one: Column, *panels: Panel) -> Panel:
    return {"kind": "card", "run": one.run.id, "panels": list(panels)}


def text(body: str, style: str = "note") -> Panel:
    return {"kind": "text", "text": body, "style": style}


def buttons(messages: dict[str, Message]) -> Panel:
    return {"kind": "buttons", "buttons": [link(label, message) for label, message in messages.items()]}


def table(
    title: str, headings: Sequence[str], rows: Iterable[Sequence[Cell]], caption: str = "", **options: Any
) -> Panel:
    """A heading that starts with ">" has numbers under it. A row of one cell heads a group."""
    columns = [{"text": heading.removeprefix(">"), "numeric": heading.startswith(">")} for heading in headings]
    listed = [list(cells) for cells in rows]
    return {"kind": "table", "title": title, "caption": caption, "headings": columns, "rows": listed} | options


def following(one: Column, texts: Iterable[str]) -> Cell:
    return {"run": one.run.id, "frames": list(texts)}


def run_label(one: Column, remark: str = "") -> Cell:
    return {"run": one.run.id, "text": one.label + remark}


def link(label: str, message: Message) -> dict[str, Any]:
    return {"text": label, "message": message}


def term_link(term: str, candidate: str = "") -> Cell:
    return link(term, {"set": {"term": term, "candidate": candidate, "reverse": False, "trail": []}, "page": "Explore"})


def number(value: float, digits: int = 2, sign: str = "") -> str:
    return "" if math.isnan(value) else f"{round(value, digits) + 0.0:{sign}.{digits}f}".replace("-", "−")


def _describe(one: Column) -> dict[str, Any]:
    method = one.run.method
    about = {"id": one.run.id, "method": method.name, "title": one.run.title, "detail": one.detail, "label": one.label}
    about |= {"explanation": method.explanation, "colour": one.colour}
    if not (method.alpha and one.home):
        return about | {"scale": method.scale}
    alpha = {
        "grid": one.grid.tolist(),
        "home": one.step(one.home.value),
        "origin": one.home.origin.replace("given", "as saved"),
        "about": _ORIGINS[one.home.origin],
        "ends": ["more specific", "more general"][:: method.alpha.sign],
    }
    return about | {"alpha": alpha}
