"""One term and one candidate: where the candidate stands under each run, and why."""

import math
from collections.abc import Sequence
from dataclasses import asdict

from kindof.app.api.columns import Column
from kindof.app.panels.board import Cell, Message, Panel, buttons, following, link, number, row, run_label, table, text
from kindof.app.state.selection import Selection
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.inspection import Standing
from kindof.engine.runs.ranking import Ranking


def why(selection: Selection, shown: Sequence[Column], term: str, candidate: str) -> Panel:
    filters = selection.filters
    actions: dict[str, Message] = {
        f"↑ Explore “{candidate}”": {"follow": candidate},
        "Its kinds": {"set": {"term": candidate, "reverse": True, "candidate": ""}},
        "Both directions": {"page": "Pair"},
    }
    panels = [buttons(actions), standings(shown, term, candidate, filters, "Where it stands")]
    panels += [panel for one in shown if not one.loading for panel in _carriers(one, term, candidate, filters)]
    panels += [panel for one in shown for panel in evidence(selection, one, term, candidate)]
    close = {"set": {"candidate": ""}}
    return {"kind": "drawer", "title": f"Is “{term}” a kind of “{candidate}”?", "panels": panels, "close": close}


def standings(shown: Sequence[Column], term: str, candidate: str, filters: Filters, title: str) -> Panel:
    rows = [[run_label(one), *_standing_cells(one, term, candidate, filters)] for one in shown]
    return table(
        title, ["Run", ">Raw score", ">α term", ">Score", "Rank"], rows, context={"term": term, "candidate": candidate}
    )


def evidence(selection: Selection, one: Column, term: str, candidate: str) -> list[Panel]:
    try:
        found = None if one.loading else inspection.evidence(*_look_up(one, term, candidate, selection.filters))
    except KindofError:  # the table of standings gives the reason
        return []
    if found is None:
        return []
    groups = [
        {
            "heading": heading,
            "quotes": [asdict(quote) | {"figure": number(figure, sign="+")} for figure, quote in quoted],
        }
        for heading, quoted in found.quotes.items()
        if quoted
    ]
    if groups and not selection.sentences:
        groups = [{"heading": "The owner has not shared the corpus's sentences.", "quotes": []}]
    return [{"kind": "evidence", "run": one.run.id, "summary": found.summary, "groups": groups}]


def both_ways(shown: Sequence[Column], first: str, second: str, filters: Filters) -> Panel:
    sides = []
    for term, candidate in ((first, second), (second, first)):
        grades = [panel for one in shown for panel in _grade(one, term, candidate, filters)]
        question = text(f"Is “{term}” a kind of “{candidate}”?", "question")
        sides.append({"kind": "stack", "panels": [question, *grades, standings(shown, term, candidate, filters, "")]})
    return row(*sides)


def kinds(one: Column, candidate: str, filters: Filters, top: int) -> Panel:
    """The reverse question. The list is made for the α in force, not for every step."""
    try:
        found = [] if one.loading else inspection.kinds(one.run, candidate, filters, one.alpha, top)
    except KindofError as error:
        return text(f"No answer. {error}", "reason")
    if not found:
        return text("Loading…" if one.loading else "No term passes the filters.", "reason")
    rows: list[list[Cell]] = [
        [
            link(one.run.corpus.spelling(kind.term), {"set": {"term": kind.term, "reverse": False, "candidate": ""}}),
            number(kind.score) if one.run.method.scale else f"{kind.rank:,}",
            f"{kind.count:,}",
        ]
        for kind in found
    ]
    figure = ">Grade" if one.run.method.scale else ">Its rank there"
    return table("", ["Term", figure, ">Count"], rows, compact=True, context={"kinds of": candidate, "run": one.label})


def _carriers(one: Column, term: str, candidate: str, filters: Filters) -> list[Panel]:
    try:
        ranking, found = _look_up(one, term, candidate, filters)
    except KindofError:
        return []
    shares = (
        ranking.scores.parts.of(found.row, dict(filters.weights))
        if ranking.scores.parts and found.row is not None
        else {}
    )
    rows = [
        [METHODS[name].title, number(shares[name])] for name in sorted(shares, key=lambda n: -shares[n]) if shares[name]
    ]
    return [table(f"What carried it in {one.label}", ["Method", ">Weighted vote"], rows, compact=True)] if rows else []


def _look_up(one: Column, term: str, candidate: str, filters: Filters) -> tuple[Ranking, Standing]:
    ranking = Ranking(one.run, term, filters)
    return ranking, inspection.standing(ranking, candidate, one.grid)


def _standing_cells(one: Column, term: str, candidate: str, filters: Filters) -> list[Cell]:
    if one.loading:
        return ["", "", "", "Loading…"]
    try:
        _, found = _look_up(one, term, candidate, filters)
    except KindofError as error:
        return ["", "", "", f"No answer for “{term}”. {error}"]
    scored = one.home and not math.isnan(found.raw)
    return [
        number(found.raw),
        following(one, (number(value, sign="+") for value in found.adjustments.tolist())) if scored else "",
        following(one, map(number, (found.raw + found.adjustments).tolist())),
        found.absent_because or following(one, (f"{rank:,} of {found.ranked:,}" for rank in found.ranks.tolist())),
    ]


def _grade(one: Column, term: str, candidate: str, filters: Filters) -> list[Panel]:
    if one.loading or not one.run.method.scale:
        return []
    try:
        raw = _look_up(one, term, candidate, filters)[1].raw
    except KindofError:
        return []
    return [{"kind": "gauge", "run": one.run.id, "value": raw}] if not math.isnan(raw) else []
