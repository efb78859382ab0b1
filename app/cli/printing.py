"""Results on standard output, as tables for people or as CSV or JSON for programs."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from typing import Any, Literal

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kindof.app.export import tables
from kindof.app.wording import CIRCULAR, counted
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.methods import METHODS

Format = Literal["table", "csv", "json"]


def plain(text: str) -> Text:
    """Users' text, with no markup and no terminal control codes."""
    return Text("".join(char if char.isprintable() or char == "\n" else "\ufffd" for char in text))


def say(text: str, error: bool = False) -> None:
    Console(stderr=error, soft_wrap=True).print(plain(text))


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        grid.add_column(plain(heading), overflow="fold")
    for row in rows:
        grid.add_row(*(plain(_cell(value)) for value in row))
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(grid)


def whole_table(frame: pd.DataFrame) -> None:
    table([name.replace("_", " ") for name in frame.columns], frame.itertuples(index=False))


def result(frame: pd.DataFrame, form: Format, for_people: Callable[[pd.DataFrame], None] = whole_table) -> None:
    if form == "table":
        return for_people(frame)
    text = (
        tables.to_csv(frame) if form == "csv" else frame.to_json(orient="records", force_ascii=False, indent=1) + "\n"
    )
    return print(plain(text) if sys.stdout.isatty() else text, end="")


def settings(settings_type: Any) -> None:
    rows = [
        (one.name, "auto" if one.default is None else str(one.default), one.metadata["about"])
        for one in fields(settings_type)
    ]
    table(["setting", "default", ""], rows)


def candidates(frame: pd.DataFrame) -> None:
    """A table a term, with the methods side by side."""
    for term, rows in frame.drop_duplicates(["term", "run", "rank"]).groupby("term", sort=False):
        say(f"{term} ({counted(rows['term_count'].iloc[0], 'time')} in the corpus)")
        columns, notes = [], []
        for _, listed in rows.groupby("run", sort=False):
            first = listed.iloc[0]
            title = METHODS[first["method"]].title if first["method"] in METHODS else first["method"]
            if pd.notna(first["unanswered_because"]):
                notes.append(f"{title}: {first['unanswered_because']}")
                continue
            if first["scored_as"] != term.lower():
                notes.append(f"Scored as “{first['scored_as']}”.")
            if first["thin_evidence"]:
                notes.append("Thin evidence: the corpus has few occurrences.")
            cells = [f"{row.score:6.2f}  {row.candidate}" for row in listed.itertuples()]
            columns.append(
                pd.Series(cells, name=title + ("" if pd.isna(first["alpha"]) else f", α {first['alpha']:.3g}"))
            )
        for note in dict.fromkeys(notes):
            say(note)
        if columns:
            side_by_side = pd.concat(columns, axis=1)
            table(["", *side_by_side.columns], ([rank + 1, *cells] for rank, *cells in side_by_side.itertuples()))


def metrics(frame: pd.DataFrame) -> None:
    first = frame.iloc[0]
    subset = "terms" if first["only"] == "all" else first["only"]
    say(f"{first['split'].capitalize()} split, {first['terms']:,} {subset}, {first['candidates']} candidates.")
    shown = frame[["method", *METRICS, "alpha", "coverage", "learnt_from"]]
    whole_table(shown.assign(alpha=shown["alpha"].map("{:.3g}".format, na_action="ignore")))
    for row in frame[frame["terms_with_labels_seen"] > 0].itertuples():
        say(f"{row.method} saw labels for {row.terms_with_labels_seen} of these terms, which flatters its figures.")
    for row in frame[frame["circular"]].itertuples():
        say(f"{row.method}: {CIRCULAR}")


def _cell(value: Any) -> str:
    return "" if pd.isna(value) else f"{value:.2f}" if isinstance(value, float) else str(value)
