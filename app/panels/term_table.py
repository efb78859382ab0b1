"""A preview of many terms' candidates, with a row for each term and a column for each run."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Panel, number, table, term_link
from kindof.app.wording import NO_CONFIDENT_ANSWER, counted
from kindof.engine.text.tokens import normalise

_PREVIEWED_TERMS = 200
_PREVIEWED_CANDIDATES = 5


def term_table(columns: Sequence[Column], frame: pd.DataFrame) -> Panel:
    """`frame` has the shape that `Workspace.query` returns, and no rows for a column that is waiting."""
    terms = frame["term"].unique()
    is_early_term = frame["term"].isin(terms[:_PREVIEWED_TERMS])
    is_near_top = frame["rank"].fillna(0) <= _PREVIEWED_CANDIDATES  # the row of an unanswered term has no rank
    preview = frame[is_early_term & is_near_top]

    answers = _answers(preview)
    rows: list[list[Cell]] = []
    for entry in preview.drop_duplicates("term").itertuples():
        cells = [column.waiting or ", ".join(answers[entry.term, column.run.id]) for column in columns]
        rows.append([term_link(entry.term), f"{entry.term_count:,}", *cells])

    part = f"the first {_PREVIEWED_TERMS} terms, with " if len(terms) > _PREVIEWED_TERMS else ""
    caption = f"This shows {part}{_PREVIEWED_CANDIDATES} candidates each. The downloads above hold everything."
    for column in columns:
        if column.gives_probabilities:
            caption += f" {column.label} gives each one's probability."
        for lacked in frame.loc[frame["run"] == column.run.id, "lacked"].unique():
            caption += f" {column.label}: {lacked}" if lacked else ""
    headings = ["Term", ">Count", *(column.label for column in columns)]
    return table(counted(len(terms), "term"), headings, rows, caption, preview=True)


def _answers(frame: pd.DataFrame) -> dict[tuple[str, str], list[str]]:
    """By term and run id: the candidates, or the reason why there are none."""
    answers: dict[tuple[str, str], list[str]] = {}
    for entry in frame.itertuples():
        texts = answers.setdefault((entry.term, entry.run), [])
        if pd.isna(entry.candidate):
            texts.append(f"No answer. {entry.unanswered_because}")
        elif texts:
            texts.append(_candidate(entry))
        else:
            texts.append(_caveats(entry) + _candidate(entry))
    return answers


def _caveats(entry: Any) -> str:
    """What stands before a run's first candidate."""
    caveats = []
    if pd.notna(entry.confident) and not entry.confident:
        caveats.append(NO_CONFIDENT_ANSWER.removesuffix("."))
    if entry.scored_as != normalise(entry.term):
        caveats.append(f"Scored as “{entry.scored_as}”")
    if entry.thin_evidence:
        caveats.append("⚠ Thin evidence")
    return f"{'. '.join(caveats)}: " if caveats else ""


def _candidate(entry: Any) -> str:
    if pd.notna(entry.confident):
        return f"{entry.candidate} ({number(entry.raw_score)})"
    if entry.candidate_scored_as == normalise(entry.candidate):
        return str(entry.candidate)
    return f"{entry.candidate} (as “{entry.candidate_scored_as}”)"
