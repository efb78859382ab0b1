"""A table's sheet: the same table as a download holds it, with one value in each field and one heading over each.

A sheet is made from the table's cells, so it has what is on show. A value is a number, a text, None for a gap, or
{"run", "frames"}, which has one of those for each step of the run's α.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any

Cell = str | dict[str, Any]
Fields = dict[str, Any]  # values by heading

_FIGURE = re.compile(r"[-+−]?\d[\d,]*(\.\d+)?%?")
_PLAIN_FIGURE = str.maketrans("−", "-", ",%")


class Compound(str):
    """A cell's text that says several things at once. See `compound`."""

    parts: Mapping[str, Cell]


def compound(text: str, parts: Mapping[str, Cell]) -> str:
    """A text such as "12.3 ± 1.1", of which a download has the `parts` instead, each under its own heading."""
    whole = Compound(text)
    whole.parts = parts
    return whole


def interval_parts(name: str, low: str, high: str) -> dict[str, Cell]:
    """The parts of the 95% interval of the figure that has this name."""
    return {f">{name} 95% low": low, f">{name} 95% high": high}


def sheet(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> dict[str, Any]:
    """Takes what `table` takes. The headings of groups become a last column."""
    names_by_column: list[dict[str, None]] = [{} for _ in headings]  # ordered sets
    group_names: dict[str, None] = {}
    group: Fields = {}
    records = []
    for cells in rows:
        if len(cells) == 1 and len(headings) > 1:
            group = _fields("Group", cells[0])
            group_names |= dict.fromkeys(group)
            continue
        record = dict(group)
        for heading, names, cell in zip(headings, names_by_column, cells, strict=True):
            fields = _fields(heading, cell) if cell else {}
            names.update(dict.fromkeys(fields))
            record |= fields
        records.append(record)

    all_names: dict[str, None] = {}
    for heading, names in zip(headings, names_by_column, strict=True):
        all_names |= names or {heading.removeprefix(">"): None}
    all_names |= group_names
    return {"headings": list(all_names), "rows": [[record.get(name) for name in all_names] for record in records]}


def at_steps(values: Sequence[Any], step_by_run: Mapping[str, int]) -> list[Any]:
    """A sheet's row at these steps of α."""
    return [value["frames"][step_by_run[value["run"]]] if isinstance(value, dict) else value for value in values]


def as_text(sheet: Mapping[str, Any], step_by_run: Mapping[str, int]) -> tuple[list[str], list[list[str]]]:
    """A sheet's headings and rows for print, where all figures of a column have as many decimals."""
    rows = [at_steps(values, step_by_run) for values in sheet["rows"]]
    columns = [_aligned(values) for values in zip(*rows, strict=True)]
    return sheet["headings"], [list(texts) for texts in zip(*columns, strict=True)]


def _aligned(values: Sequence[Any]) -> list[str]:
    fractions = [f"{value:f}".partition(".")[2] for value in values if isinstance(value, float)]
    decimals = max((len(fraction.rstrip("0")) for fraction in fractions), default=0)
    return [f"{value:.{decimals}f}" if isinstance(value, int | float) else value or "" for value in values]


def _fields(heading: str, cell: Cell) -> Fields:
    if isinstance(cell, Compound):
        fields: Fields = {}
        for part_heading, part in cell.parts.items():
            fields |= _fields(part_heading, part)
        return fields
    if isinstance(cell, str):
        return _field(heading, cell)
    if "frames" not in cell:
        return _fields(heading, cell["text"])

    steps = [_fields(heading, text) if text else {} for text in cell["frames"]]
    names = dict.fromkeys(name for fields in steps for name in fields)
    return {name: {"run": cell["run"], "frames": [fields.get(name) for fields in steps]} for name in names}


def _field(heading: str, text: str) -> Fields:
    """Only a text under a heading for numbers becomes a number, so a term such as "1,000" stays as it is."""
    name = heading.removeprefix(">")
    if name == heading or not _FIGURE.fullmatch(text):
        return {name: text or None}
    if text.endswith("%"):
        name += " (%)"
    figure = text.translate(_PLAIN_FIGURE)
    return {name: float(figure) if "." in figure else int(figure)}
