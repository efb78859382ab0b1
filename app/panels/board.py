"""The board that assets/board.js draws, and the simple panels and table cells from which the others are made.

A board holds the runs on show and a stack of panels. A panel is a dict whose "kind" names the script that draws it.
Whatever depends on α is sent as "frames", one for each step of the run's slider, so dragging needs no server.

A table's cell is a string, `following(column, texts)`, `run_label(column)` or `link(label, message)`.
A message is what a click sends back: "set" holds fields of the view, and "page" names a page to go to.
"""

import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from typing import Any

from kindof.app.api.columns import Column
from kindof.app.panels.sheets import Cell as Cell
from kindof.app.panels.sheets import compound, sheet
from kindof.app.wording import ALPHA_ORIGINS

Panel = dict[str, Any]
Message = dict[str, Any]

# They are joined into one script, in this order, and so share one scope.
SCRIPTS = (
    "dom.js",
    "slider.js",
    "lists.js",
    "first_answer.js",
    "tables.js",
    "recommendation.js",
    "charts.js",
    "layout.js",
    "slides.js",
    "outbox.js",
    "controls.js",
    "taxonomy/controls.js",
    "taxonomy/concepts.js",
    "taxonomy/name_box.js",
    "taxonomy/review_queue.js",
    "taxonomy/evidence.js",
    "taxonomy/review.js",
    "taxonomy/concept_card.js",
    "taxonomy/tree.js",
    "taxonomy/ticks.js",
    "judge/cards.js",
    "judge/judge.js",
    "board.js",
)
STYLES = ("kindof.css", "recommendation.css", "slides.css", "taxonomy/taxonomy.css", "judge/judge.css")


def board(columns: Sequence[Column], panels: Sequence[Panel], interactive: bool = True) -> dict[str, Any]:
    """All that the browser needs to draw the panels. Unless `interactive`, words and links cannot be clicked."""
    runs = {column.run.id: _describe_run(column) for column in columns}
    return {
        "runs": runs,
        "panels": [_with_digest(panel, runs) for panel in panels],
        "steps": {column.run.id: column.step() for column in columns},
        "edits": 0,  # how many of the browser's changes of α the server has received
        "interactive": interactive,
    }


def sliders(columns: Sequence[Column]) -> Panel:
    """A slider for each run that has an α."""
    return {"kind": "sliders", "runs": [column.run.id for column in columns if column.has_alpha]}


def row(*panels: Panel) -> Panel:
    return {"kind": "row", "panels": list(panels)}


def stack(*panels: Panel) -> Panel:
    return {"kind": "stack", "panels": list(panels)}


def card(column: Column, *panels: Panel) -> Panel:
    """Panels in a frame that has the run's title and colour."""
    return {"kind": "card", "run": column.run.id, "panels": list(panels)}


def drawer(title: str, panels: Sequence[Panel], close: Message) -> Panel:
    """Panels that lie over the side of the page. Closing it sends `close`."""
    return {"kind": "drawer", "title": title, "panels": list(panels), "close": close}


def text(body: str, style: str = "note") -> Panel:
    """A paragraph. `style` is a class in assets/kindof.css."""
    return {"kind": "text", "text": body, "style": style}


def buttons(messages: dict[str, Message]) -> Panel:
    """A row of buttons, from each label to the message that it sends."""
    return {"kind": "buttons", "buttons": [link(label, message) for label, message in messages.items()]}


def table(
    title: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    caption: str = "",
    download: tuple[Sequence[str], Sequence[Sequence[Cell]]] | None = None,
    **options: Any,
) -> Panel:
    """A heading that starts with ">" has numbers under it. A row of a single cell heads a group of rows.

    `download` has other headings and rows for the CSV, where those on show would not stand alone. A cell that holds
    several figures must be a `compound`.

    Options:
        name: what the table is, for its file's name, if the title does not say.
        about: from a heading to its tooltip.
        context: from a heading to a value, added to every row of the CSV download.
        compact: draw tighter rows.
        scrolls: limit the height.
        preview: offer no download, since it shows only a part of a file or of another download.
        bare: draw no title, caption or download button.
    """
    shown_rows = [list(cells) for cells in rows]
    if not (options.get("bare") or options.get("preview")):
        options["sheet"] = sheet(*(download or (headings, shown_rows)))
    return {
        "kind": "table",
        "title": title,
        "caption": caption,
        "headings": [{"text": heading.removeprefix(">"), "numeric": heading.startswith(">")} for heading in headings],
        "rows": shown_rows,
        **options,
    }


def numeric(headings: Iterable[str]) -> list[str]:
    """Marks headings of a `table` as having numbers under them."""
    return [f">{heading}" for heading in headings]


def following(column: Column, texts: Iterable[str]) -> Cell:
    """A cell that follows the run's slider. It takes a text for each step of α."""
    return {"run": column.run.id, "frames": list(texts)}


def run_label(column: Column, remark: str = "") -> Cell:
    """A cell with the run's label and colour. A download has the run's α beside it."""
    parts = {"Run": column.label, ">α": alpha_cell(column)}
    if remark:
        parts["Warning"] = remark.strip()
    return {"run": column.run.id, "text": compound(column.label + remark, parts)}


def fixed_run_label(column: Column) -> Cell:
    """For a download whose figures do not follow the slider: the run's label, and the α that they were made at."""
    return compound(column.label, {"Run": column.label, ">α": alpha_text(column.alpha) if column.has_alpha else ""})


def alpha_value(column: Column) -> float | None:
    """The α in force, for a table's `context`."""
    return round(column.alpha, 4) if column.has_alpha else None


def alpha_cell(column: Column) -> Cell:
    """A cell with the run's α, which is empty if it has none."""
    return following(column, map(alpha_text, column.grid.tolist())) if column.has_alpha else ""


def alpha_text(alpha: float) -> str:
    return f"{round(alpha, 4) + 0.0:g}".replace("-", "−")


def link(label: str, message: Message) -> dict[str, Any]:
    return {"text": label, "message": message}


def term_link(term: str, candidate: str = "") -> Cell:
    """A link to the term's lists in Explore, with the evidence for `candidate` open if there is one."""
    view = {"term": term, "candidate": candidate, "reverse": False, "trail": []}
    return link(term, {"set": view, "page": "Explore"})


def number(value: float, digits: int = 2, sign: str = "") -> str:
    """A figure with a true minus sign, or nothing for NaN. With `sign="+"`, a positive figure has a sign too."""
    if math.isnan(value):
        return ""
    rounded = round(value, digits) + 0.0  # adding zero turns -0.0 into 0.0
    return f"{rounded:{sign}.{digits}f}".replace("-", "−")


def _with_digest(panel: Panel, runs: dict[str, Any]) -> Panel:
    """The digest lets the browser keep a panel that has not changed."""
    content = json.dumps([runs, panel]).encode()
    return {**panel, "digest": hashlib.sha1(content).hexdigest()}


def _describe_run(column: Column) -> dict[str, Any]:
    method = column.run.method
    description: dict[str, Any] = {
        "id": column.run.id,
        "method": method.name,
        "title": column.run.title,
        "detail": column.detail,
        "label": column.label,
        "explanation": method.explanation,
        "colour": column.colour,
        "scale": method.scale,
        "givesProbabilities": column.gives_probabilities,
    }
    if method.alpha and column.initial_alpha:
        description["alpha"] = {
            "grid": column.grid.tolist(),
            "home": column.step(column.initial_alpha.value),
            "origin": "as saved" if column.initial_alpha.origin == "given" else column.initial_alpha.origin,
            "about": ALPHA_ORIGINS[column.initial_alpha.origin],
            "sign": method.alpha.sign,
        }
    return description
