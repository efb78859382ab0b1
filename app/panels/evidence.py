"""Panels about a term and a candidate: where the candidate stands under each run, and why.

`kinds` asks in reverse: which terms are kinds of the candidate?
"""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from kindof.app.api.columns import Column
from kindof.app.panels.board import (
    Cell,
    Message,
    Panel,
    alpha_value,
    buttons,
    drawer,
    following,
    link,
    number,
    row,
    run_label,
    stack,
    table,
    text,
)
from kindof.app.panels.sheets import compound
from kindof.app.state.selection import Selection
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.methods.base import Evidence
from kindof.engine.methods.scored_as import is_same_word, no_grade
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.inspection import Standing
from kindof.engine.runs.ranking import Ranking


def why(selection: Selection, columns: Sequence[Column], term: str, candidate: str) -> Panel:
    """The drawer that a click on a candidate opens: its standings, the votes for it, and each run's evidence."""
    filters = selection.filters
    actions: dict[str, Message] = {
        f"↑ Explore “{candidate}”": {"follow": candidate},
        "Its kinds": {"set": {"term": candidate, "reverse": True, "candidate": ""}},
        "Both directions": {"set": {"section": "term-pair"}},
    }
    panels = [buttons(actions), standings(columns, term, candidate, filters, "Where it stands")]
    for column in columns:
        panels += _votes(column, term, candidate, filters)
    for column in columns:
        panels += evidence(selection, column, term, candidate)
    panel = drawer(_question(term, candidate), panels, close={"set": {"candidate": ""}})
    panel["pair"] = {"term": term, "candidate": candidate}
    return panel


def standings(columns: Sequence[Column], term: str, candidate: str, filters: Filters, title: str) -> Panel:
    """A table of the candidate's score and rank under each run."""
    headings = ["Run", ">Raw score", ">α term", ">Score", "Rank"]
    rows = [[run_label(column), *_standing_cells(column, term, candidate, filters)] for column in columns]
    notes = [_what_was_scored(column, term, candidate, filters) for column in columns]
    _insert_notes(headings, rows, notes)
    labels = [column.label for column in columns if column.gives_probabilities]
    caption = " ".join(f"The raw score of {label} is a probability." for label in labels)
    name = f"Scores of {term} as a kind of {candidate}"
    return table(title, headings, rows, caption, name=name, context={"term": term, "candidate": candidate})


def evidence(selection: Selection, column: Column, term: str, candidate: str) -> list[Panel]:
    """A panel with the run's own account of its score, or no panel if it can give none."""
    if column.waiting:
        return []
    try:
        ranking, standing = _look_up(column, term, candidate, selection.filters)
        explanation = inspection.evidence(ranking, standing)
    except KindofError:  # the table of standings gives the reason
        return []
    if explanation is None or standing.same_word:
        return []

    groups = _quote_groups(explanation)
    if groups and not selection.sentences:
        groups = [{"heading": "The owner has not shared the corpus's sentences.", "quotes": []}]
    return [{"kind": "evidence", "run": column.run.id, "summary": explanation.summary, "groups": groups}]


def both_ways(columns: Sequence[Column], first: str, second: str, filters: Filters) -> Panel:
    """A pair's grades and standings, beside those of the reversed pair."""
    return row(_direction(columns, first, second, filters), _direction(columns, second, first, filters))


def kinds(column: Column, candidate: str, filters: Filters, top: int) -> Panel:
    """A table of the terms that are kinds of the candidate. It is made for the present α, not for every step."""
    if column.waiting:
        return text(column.waiting, "reason")
    try:
        hyponyms = inspection.kinds(column.run, candidate, filters, column.alpha, top)
    except KindofError as error:
        return text(f"No answer. {error}", "reason")
    if not hyponyms:
        return text("No term passes the filters.", "reason")

    is_graded = bool(column.run.method.scale)
    rows: list[list[Cell]] = []
    for hyponym in hyponyms:
        explore = {"set": {"term": hyponym.term, "reverse": False, "candidate": ""}}
        spelling = column.run.corpus.spelling(hyponym.term)
        figure = number(hyponym.score) if is_graded else f"{hyponym.rank:,}"
        rows.append([link(spelling, explore), figure, f"{hyponym.count:,}"])

    headings = ["Term", ">Grade" if is_graded else ">Its rank there", ">Count"]
    _insert_notes(headings, rows, [_stand_in(column, hyponym.term, hyponym.scored_as[0]) for hyponym in hyponyms])
    stand_in = _stand_in(column, candidate, hyponyms[0].scored_as[1])
    caption = f"“{candidate}” is scored as “{stand_in}”." if stand_in else ""
    context = {"kinds of": candidate, "run": column.label, "α": alpha_value(column)}
    name = f"Kinds of {candidate} by {column.label}"
    return table("", headings, rows, caption, compact=True, name=name, context=context)


def _question(term: str, candidate: str) -> str:
    return f"Is “{term}” a kind of “{candidate}”?"


def _look_up(column: Column, term: str, candidate: str, filters: Filters) -> tuple[Ranking, Standing]:
    ranking = Ranking(column.run, term, filters)
    return ranking, inspection.standing(ranking, candidate, column.grid)


def _what_was_scored(column: Column, term: str, candidate: str, filters: Filters) -> str:
    """Empty if the run scored both sides as they stand, or has no answer."""
    if column.waiting:
        return ""
    try:
        ranking, standing = _look_up(column, term, candidate, filters)
    except KindofError:
        return ""
    if standing.same_word:
        return no_grade(column.run.corpus.spelling(standing.scored_as))
    return _pair_note(column, term, candidate, (ranking.scores.scored_as, standing.scored_as))


def _pair_note(column: Column, term: str, candidate: str, scored_as: Pair) -> str:
    """Such as “cancer” → “disease”. Empty unless other words stood in for a side."""
    term_stand_in = _stand_in(column, term, scored_as[0])
    candidate_stand_in = _stand_in(column, candidate, scored_as[1])
    if not (term_stand_in or candidate_stand_in):
        return ""
    return f"“{term_stand_in or term}” → “{candidate_stand_in or candidate}”"


def _stand_in(column: Column, asked: str, scored_as: str) -> str:
    """The words that were scored. Empty if they are those that were asked for, in the singular or the plural."""
    corpus = column.run.corpus
    if is_same_word(corpus.read(asked), scored_as, corpus):
        return ""
    return corpus.spelling(scored_as)


def _insert_notes(headings: list[str], rows: list[list[Cell]], notes: Sequence[str]) -> None:
    """Give a table a second column that says what was scored, unless all was scored as it stands."""
    if any(notes):
        headings.insert(1, "Scored as")
        for cells, note in zip(rows, notes, strict=True):
            cells.insert(1, note)


def _direction(columns: Sequence[Column], term: str, candidate: str, filters: Filters) -> Panel:
    panels = [text(_question(term, candidate), "question")]
    for column in columns:
        panels += _gauge(column, term, candidate, filters)
    panels.append(standings(columns, term, candidate, filters, ""))
    return stack(*panels)


def _standing_cells(column: Column, term: str, candidate: str, filters: Filters) -> list[Cell]:
    """The raw score, what α adds to it, their sum, and the rank or the reason why there is none."""
    if column.waiting:
        return ["", "", "", _no_rank(column.waiting)]
    try:
        _, standing = _look_up(column, term, candidate, filters)
    except KindofError as error:
        return ["", "", "", _no_rank(f"No answer for “{term}”. {error}")]

    if standing.same_word:  # a rank would read as a grade
        return ["", "", "", _no_rank(standing.absent_because)]

    adjustment: Cell = ""
    if column.has_alpha and not math.isnan(standing.raw):
        adjustment = following(column, (number(value, sign="+") for value in standing.adjustments.tolist()))

    scores = (standing.raw + standing.adjustments).tolist()
    ranks = (_rank(rank, standing.ranked) for rank in standing.ranks.tolist())
    return [
        number(standing.raw),
        adjustment,
        following(column, map(number, scores)),
        _no_rank(standing.absent_because) or following(column, ranks),
    ]


def _rank(rank: int, ranked: int) -> str:
    return compound(f"{rank:,} of {ranked:,}", {">Rank": str(rank), ">Candidates ranked": str(ranked)})


def _no_rank(reason: str) -> str:
    return compound(reason, {">Rank": "", "No rank because": reason})


def _votes(column: Column, term: str, candidate: str, filters: Filters) -> list[Panel]:
    """A table of what each voter adds to the candidate's score, or no panel if the run is no blend."""
    if column.waiting:
        return []
    try:
        ranking, standing = _look_up(column, term, candidate, filters)
    except KindofError:
        return []
    if not ranking.scores.parts or standing.row is None or standing.same_word:
        return []

    votes = ranking.scores.parts.of(standing.row, dict(filters.weights))
    largest_first = sorted(votes, key=lambda method: -votes[method])
    voted = [method for method in largest_first if votes[method]]
    if not voted:
        return []

    headings = ["Method", ">Weighted vote"]
    rows: list[list[Cell]] = [[METHODS[method].title, number(votes[method])] for method in voted]
    scored_as = [column.run.voters[method].scored_as(term, candidate) for method in voted]
    _insert_notes(headings, rows, [_pair_note(column, term, candidate, sides) for sides in scored_as])
    name = f"Votes for {term} as a kind of {candidate} in {column.label}"
    context = {"term": term, "candidate": candidate, "run": column.label}
    return [table(f"What carried it in {column.label}", headings, rows, compact=True, name=name, context=context)]


def _gauge(column: Column, term: str, candidate: str, filters: Filters) -> list[Panel]:
    """A gauge of the pair's grade with what was scored. No panel if the run has no fixed scale or no score."""
    if column.waiting or not column.run.method.scale:
        return []
    try:
        _, standing = _look_up(column, term, candidate, filters)
    except KindofError:
        return []
    note = _what_was_scored(column, term, candidate, filters)
    if standing.same_word:
        return [text(f"{column.label}. {note}", "reason")]
    if math.isnan(standing.raw):
        return []
    gauge = {"kind": "gauge", "run": column.run.id, "value": standing.raw}
    return [gauge, text(f"Scored as {note}.")] if note else [gauge]


def _quote_groups(explanation: Evidence) -> list[dict[str, Any]]:
    groups = []
    for heading, scored_quotes in explanation.quotes.items():
        quotes = [{**asdict(quote), "figure": number(figure, sign="+")} for figure, quote in scored_quotes]
        if quotes:
            groups.append({"heading": heading, "quotes": quotes})
    return groups
