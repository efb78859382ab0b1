"""A preview of many terms' candidates: a row a term."""

from collections.abc import Sequence

import pandas as pd

from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Panel, table, term_link
from kindof.app.wording import counted

_TERMS = 200
_CANDIDATES = 5


def term_table(shown: Sequence[Column], frame: pd.DataFrame) -> Panel:
    """`frame` is from `frames.candidates`."""
    terms = frame["term"].unique()
    head = frame[frame["term"].isin(terms[:_TERMS]) & (frame["rank"].fillna(0) <= _CANDIDATES)]
    answers: dict[tuple[str, str], list[str]] = {}
    counts: dict[str, str] = {}
    for row in head.itertuples():
        counts.setdefault(row.term, f"{row.term_count:,}")
        words = answers.setdefault((row.term, row.run), [])
        thin = "⚠ Thin evidence: " if row.thin_evidence and not words else ""
        words.append(f"No answer. {row.unanswered_because}" if pd.isna(row.candidate) else thin + row.candidate)
    rows: list[list[Cell]] = [
        [term_link(term), counts[term], *(", ".join(answers[term, one.run.id]) for one in shown)] for term in counts
    ]
    part = f"the first {_TERMS} terms, with " if len(terms) > _TERMS else ""
    caption = f"This shows {part}{_CANDIDATES} candidates each. The downloads above hold everything."
    return table(counted(len(terms), "term"), ["Term", ">Count", *(one.label for one in shown)], rows, caption)
