"""Results on standard output, as tables for people or as CSV or JSON for programs."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from itertools import zip_longest
from typing import Any, Literal

import pandas as pd

from kindof.app.cli.text_table import table_lines
from kindof.app.export import tables
from kindof.app.wording import (
    ALPHA_ORIGINS,
    CIRCULAR,
    NO_CONFIDENT_ANSWER,
    counted,
    doubted_answer,
    out_of_reach,
    scope_sentence,
    votes_sentence,
)
from kindof.engine.evaluation.scorers import SCORERS
from kindof.engine.evaluation.unknowns import SHARES
from kindof.engine.methods import METHODS
from kindof.engine.text.tokens import normalise

Format = Literal["table", "csv", "json"]

Row = dict[str, Any]  # of a frame, with None for a gap

_PIPED_WIDTH = 200  # characters


def plain(text: str) -> str:
    """Users' text, with no terminal control codes."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else "\ufffd" for char in text)


def say(text: str, error: bool = False) -> None:
    print(plain(text), file=sys.stderr if error else sys.stdout, flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [[plain(_cell(value)) for value in row] for row in rows]
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPED_WIDTH
    lines = table_lines([plain(heading) for heading in headings], cells, width)
    print("\n".join(lines), flush=True)


def whole_table(frame: pd.DataFrame) -> None:
    headings = [name.replace("_", " ") for name in frame.columns]
    table(headings, _values(frame))


def result(frame: pd.DataFrame, form: Format, for_people: Callable[[pd.DataFrame], None] = whole_table) -> None:
    """Print a frame in the format that `--format` names. `for_people` prints the format "table"."""
    if form == "table":
        for_people(frame)
        return

    if form == "csv":
        text = tables.to_csv(frame)
    else:
        text = frame.to_json(orient="records", force_ascii=False, indent=1) + "\n"
    print(plain(text) if sys.stdout.isatty() else text, end="")


def settings(settings_type: Any) -> None:
    """Each field of a settings class, with its default and what it does."""
    rows = []
    for field in fields(settings_type):
        default = "auto" if field.default is None else str(field.default)
        rows.append((field.name, default, field.metadata["about"]))
    table(["setting", "default", ""], rows)


def terms(frame: pd.DataFrame) -> None:
    whole_table(frame[["term", "count", "definition", "source"]].fillna(""))


def candidates(frame: pd.DataFrame) -> None:
    """The result of `Workspace.query`: a table for each term, with the methods side by side."""
    distinct = frame.drop_duplicates(["term", "run", "rank"])  # a term may have been asked twice
    rows_by_term: dict[str, dict[str, list[Row]]] = {}  # and then by run
    names = list(frame.columns)
    for values in _values(distinct):
        row = dict(zip(names, values, strict=True))
        rows_by_term.setdefault(row["term"], {}).setdefault(row["run"], []).append(row)

    for term, rows_by_run in rows_by_term.items():
        _term_candidates(term, list(rows_by_run.values()))
    for lacking in frame[frame["lacked"] != ""].drop_duplicates(["run", "lacked"]).itertuples():
        say(f"{_method_title(str(lacking.method))}: {lacking.lacked}")


def metrics(frame: pd.DataFrame) -> None:
    """The result of `Workspace.evaluate`: what was scored, the figures, and why any of them should be doubted."""
    first = frame.iloc[0]
    scorer = SCORERS[first["scorer"]]
    say(scope_sentence(first["split"], first["only"], first["terms"], first["candidates"], scorer.title))

    shares = [share for share in SHARES if share in frame]
    shown = frame[["method", *scorer.shown, *shares, "alpha", "coverage", "gold_in_reach", "learnt_from"]]
    alphas = shown["alpha"].map("{:.3g}".format, na_action="ignore")
    whole_table(shown.assign(alpha=alphas).rename(columns={"coverage": "terms_answered"}))
    if shares:
        say(
            "judged@k is the share of the top k that was judged. Other candidates are unknown, and are passed over. "
            "The recommendation, from `kindof judge recommend`, goes by hits@1."
        )
        for row in frame[frame["alpha_origin"].isin(["given", "saved"])].itertuples():
            say(f"If {row.method}'s α was picked by eye on these terms, that flatters its figures.")

    ours = frame[frame["method"].isin(METHODS)]  # an imported list is cut short, which says nothing of its reach
    warning = out_of_reach(dict(zip(ours["method"], ours["gold_in_reach"], strict=True)))
    if warning:
        say(warning)
    alpha_notes(frame[frame["alpha_origin"].isin(["too few labels", "default holds"])])
    for row in frame[frame["no_figure_because"].notna()].itertuples():
        say(f"{row.method} has no figures here. {row.no_figure_because}")
    for row in frame[frame["terms_with_labels_seen"] > 0].itertuples():
        say(f"{row.method} saw labels for {row.terms_with_labels_seen} of these terms, which flatters its figures.")
    for row in frame[frame["circular"]].itertuples():
        say(f"{row.method}: {CIRCULAR}")


def alpha_notes(frame: pd.DataFrame) -> None:
    """A line for each run that says why its α is what it is."""
    for row in frame.itertuples():
        say(f"{row.method}, α {row.alpha:.3g}. {ALPHA_ORIGINS[str(row.alpha_origin)]}")


def _values(frame: pd.DataFrame) -> list[list[Any]]:
    """The rows as plain lists, with None for a gap. Asking pandas for each row would take longer than the query."""
    rows: list[list[Any]] = frame.astype(object).to_numpy(na_value=None).tolist()
    return rows


def _term_candidates(term: str, rows_by_run: list[list[Row]]) -> None:
    first_rows = [rows[0] for rows in rows_by_run]
    notes = [f"{term} ({counted(first_rows[0]['term_count'], 'time')} in the corpus)"]
    for first in first_rows:
        notes += _notes(term, first) + _first_answer(first)
    say("\n".join(dict.fromkeys(notes)))

    answers = [rows for rows in rows_by_run if rows[0]["unanswered_because"] is None]
    if answers:
        headings = [_run_heading(rows[0]) for rows in answers]
        columns = [map(_scored_candidate, rows) for rows in answers]
        ranked_rows = [[rank, *cells] for rank, cells in enumerate(zip_longest(*columns), start=1)]
        table(["", *headings], ranked_rows)


def _notes(term: str, row: Row) -> list[str]:
    """Why a run has no answer for the term, or how its answer should be read. Any of its rows says so."""
    notes = [row["acronym_note"]] if row["acronym_note"] else []
    if row["unanswered_because"] is not None:
        return [*notes, f"{_method_title(row['method'])}: {row['unanswered_because']}"]
    if row["scored_as"].lower() != normalise(term):
        notes.append(f"Scored as “{row['scored_as']}” by {_method_title(row['method'])}.")
    if row["thin_evidence"]:
        notes.append("Thin evidence: the corpus has few occurrences.")
    if row["outdated"]:
        notes.append(f"An older version of {_method_title(row['method'])} made this run. Build it again to update it.")
    return notes


def _first_answer(row: Row) -> list[str]:
    """What a run that gives probabilities answers, who voted for it, and its sentence if that was asked for."""
    if row["confident"] is None or row["candidate"] is None:
        return []
    method = METHODS[row["method"]]
    line = f"{method.title}: “{row['candidate']}”, with probability {row['raw_score']:.2f}."
    if not row["confident"]:
        guess = doubted_answer(row["candidate"], row["raw_score"], method.confident_from or 0)
        line = f"{method.title}: {NO_CONFIDENT_ANSWER} {guess}"
    if row["voters"] is not None:
        line += " " + votes_sentence([row["voters"]] if row["voters"] else [])
    if row.get("sentence") is None:
        return [line]
    return [line, f"  {row['sentence']} ({row['source']})"]


def _run_heading(row: Row) -> str:
    title = _method_title(row["method"])
    return title if row["alpha"] is None else f"{title}, α {row['alpha']:.3g}"


def _scored_candidate(row: Row) -> str:
    """A word that was scored against itself gets no figure."""
    candidate = row["candidate"]
    scored_as = row["candidate_scored_as"]
    figure = "     –" if row["same_word"] else f"{row['score']:6.2f}"
    if scored_as != candidate and scored_as.lower() != normalise(candidate):
        return f"{figure}  {candidate} (as “{scored_as}”)"
    remark = " (same word)" if row["same_word"] else ""
    return f"{figure}  {candidate}{remark}"


def _method_title(name: str) -> str:
    """Imported predictions go by the name that the user gave them."""
    return METHODS[name].title if name in METHODS else name


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.2f}"
    return str(value)
