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

_PIPED_WIDTH = 200  # characters; rich would otherwise fold a piped table to 80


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
        cells = [plain(_cell(value)) for value in row]
        grid.add_row(*cells)

    console = Console()
    if not console.is_terminal:
        console = Console(width=_PIPED_WIDTH)
    console.print(grid)


def whole_table(frame: pd.DataFrame) -> None:
    headings = [name.replace("_", " ") for name in frame.columns]
    table(headings, frame.itertuples(index=False))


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
    for term, rows in distinct.groupby("term", sort=False):
        _term_candidates(term, rows)
    for row in frame[frame["lacked"] != ""].drop_duplicates(["run", "lacked"]).itertuples():
        say(f"{_method_title(str(row.method))}: {row.lacked}")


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


def _term_candidates(term: str, rows: pd.DataFrame) -> None:
    say(f"{term} ({counted(rows['term_count'].iloc[0], 'time')} in the corpus)")

    notes = []
    columns = []
    for _, run_rows in rows.groupby("run", sort=False):
        first = run_rows.iloc[0]
        notes += _notes(term, first) + _first_answer(first)
        if pd.isna(first["unanswered_because"]):
            columns.append(_run_column(run_rows))

    for note in dict.fromkeys(notes):
        say(note)
    if columns:
        side_by_side = pd.concat(columns, axis=1)
        ranked_rows = [[place + 1, *cells] for place, *cells in side_by_side.itertuples()]
        table(["", *side_by_side.columns], ranked_rows)


def _notes(term: str, row: pd.Series) -> list[str]:
    """Why a run has no answer for the term, or how its answer should be read. Any of its rows says so."""
    notes = [row["acronym_note"]] if row["acronym_note"] else []
    if pd.notna(row["unanswered_because"]):
        return [*notes, f"{_method_title(row['method'])}: {row['unanswered_because']}"]
    if row["scored_as"].lower() != normalise(term):
        notes.append(f"Scored as “{row['scored_as']}” by {_method_title(row['method'])}.")
    if row["thin_evidence"]:
        notes.append("Thin evidence: the corpus has few occurrences.")
    if row["outdated"]:
        notes.append(f"An older version of {_method_title(row['method'])} made this run. Build it again to update it.")
    return notes


def _first_answer(row: pd.Series) -> list[str]:
    """What a run that gives probabilities answers, who voted for it, and its sentence if that was asked for."""
    if pd.isna(row["confident"]) or pd.isna(row["candidate"]):
        return []
    method = METHODS[row["method"]]
    line = f"{method.title}: “{row['candidate']}”, with probability {row['raw_score']:.2f}."
    if not row["confident"]:
        guess = doubted_answer(row["candidate"], row["raw_score"], method.confident_from or 0)
        line = f"{method.title}: {NO_CONFIDENT_ANSWER} {guess}"
    if pd.notna(row["voters"]):
        line += " " + votes_sentence([row["voters"]] if row["voters"] else [])
    if pd.isna(row.get("sentence")):
        return [line]
    return [line, f"  {row['sentence']} ({row['source']})"]


def _run_column(rows: pd.DataFrame) -> pd.Series:
    """One run's scores and candidates, headed by its method and α."""
    first = rows.iloc[0]
    heading = _method_title(first["method"])
    if pd.notna(first["alpha"]):
        heading += f", α {first['alpha']:.3g}"
    cells = [_scored_candidate(row) for row in rows.itertuples()]
    return pd.Series(cells, name=heading)


def _scored_candidate(row: Any) -> str:
    """A word that was scored against itself gets no figure."""
    figure = "     –" if row.same_word else f"{row.score:6.2f}"
    if row.candidate_scored_as.lower() != normalise(row.candidate):
        return f"{figure}  {row.candidate} (as “{row.candidate_scored_as}”)"
    remark = " (same word)" if row.same_word else ""
    return f"{figure}  {row.candidate}{remark}"


def _method_title(name: str) -> str:
    """Imported predictions go by the name that the user gave them."""
    return METHODS[name].title if name in METHODS else name


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.2f}"
    return str(value)
