"""A term's candidate lists, ranked at every step of α, and how their ranks change with α."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np

from kindof.app.api.columns import COLOURS, Column, method_colour
from kindof.app.api.frames import NOTHING_LEFT
from kindof.app.panels.board import Panel, row
from kindof.app.panels.charts import alpha_chart, label
from kindof.app.wording import CIRCULAR, counted
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.text.tokens import normalise

ListData = dict[str, Any]
_CHARTED_RANKS = 8


def lists(shown: Sequence[Column], term: str, filters: Filters, top: int, gold: Gold | None) -> Panel:
    return {"kind": "lists", "term": term, "columns": [column(one, term, filters, top, gold) for one in shown]}


def column(one: Column, term: str, filters: Filters, top: int, gold: Gold | None) -> ListData:
    """Each frame lists places in `words`, best first, with their scores."""
    key = normalise(term)
    count = int(one.run.corpus.count([key])[0])
    found: ListData = {"run": one.run.id, "term": term, "count": count, "notes": [f"{counted(count, 'occurrence')}."]}
    if one.loading:
        return found | {"reason": "Loading…"}
    try:
        ranking = Ranking(one.run, term, filters)
    except KindofError as error:  # a damaged run spoils only its own column
        return found | {"reason": f"No answer. {error}"}
    if not len(ranking):
        return found | {"reason": NOTHING_LEFT}
    places, scores = ranking.tops(one.grid, top)
    used, orders = np.unique(places, return_inverse=True)
    entry = gold and gold.find(key, ranking.term)
    hits = entry[1].hypernyms if entry else ()
    rows = [ranking.describe(place, 0, 0) for place in used.tolist()]
    return found | {
        "notes": found["notes"]
        + _notes(ranking, key, bool(hits))
        + [CIRCULAR] * (bool(hits) and one.run.is_circular(gold)),
        "thin": ranking.thin,
        "words": [
            {"key": r.candidate, "text": r.spelling, "count": r.count, "gold": r.candidate in hits}
            | _carriers(ranking, r.candidate)
            for r in rows
        ],
        "frames": [
            {"order": order, "scores": step}
            for order, step in zip(orders.tolist(), scores.astype(float).round(3).tolist(), strict=True)
        ],
    }


def rank_charts(shown: Sequence[Column], panel: Panel) -> Panel:
    """Made from the frames of a `lists` panel, so the two cannot disagree."""
    pairs = zip(shown, panel["columns"], strict=True)
    return row(*(_rank_chart(one, listed) for one, listed in pairs if one.home and "frames" in listed))


def _rank_chart(one: Column, listed: ListData) -> Panel:
    orders = np.array([frame["order"][:_CHARTED_RANKS] for frame in listed["frames"]])
    traces, labels = [], []
    for word, colour in zip(dict.fromkeys(orders.T.ravel().tolist()), cycle(COLOURS)):
        steps, places = np.nonzero(orders == word)
        ranks = np.full(len(orders), orders.shape[1] + 1)  # just off the chart
        ranks[steps] = places + 1
        about = listed["words"][word]
        name = label(about["text"] + " ✓" * about["gold"])
        line = {"color": f"#{colour}", "width": 4 if about["gold"] else 1.6}
        turns = np.flatnonzero(np.diff(ranks, prepend=0) | np.diff(ranks, append=0))
        trace = {"x": one.grid[turns].tolist(), "y": ranks[turns].tolist(), "name": name, "line": line}
        traces.append(trace | {"mode": "lines", "hovertemplate": "rank %{y} at α %{x:.2f}"})
        # The name goes on the word's longest level stretch, if there is room for it.
        stretches = np.split(steps, np.flatnonzero((np.diff(steps) > 1) | (np.diff(places) != 0)) + 1)
        longest = max(stretches, key=len)
        if len(longest) >= len(orders) * len(about["text"]) / 90:
            middle = float(one.grid[longest[[0, -1]]].mean())
            labels.append(
                {
                    "x": middle,
                    "y": int(ranks[longest[0]]),
                    "text": name,
                    "yshift": 9,
                    "showarrow": False,
                    "font": {"color": f"#{colour}"},
                }
            )
    y = {"title": "Rank", "range": [orders.shape[1] + 0.4, 0.3], "dtick": 1, "showgrid": False, "zeroline": False}
    title = f"{one.label}: rank against α"
    # Drawn after a pause, in milliseconds: the lists above are what a reader waits for, and may be replaced at once.
    return alpha_chart(one, title, "", traces, y, annotations=labels, showlegend=False, height=330) | {"delay": 700}


def _carriers(ranking: Ranking, name: str) -> dict[str, Any]:
    """In a blend, the methods that carried a candidate: each one's title, colour and percentage of the score."""
    shares = {method: share for method, share in ranking.shares(name).items() if share}
    parts = [
        (METHODS[m].title, method_colour(m), round(100 * share / sum(shares.values()))) for m, share in shares.items()
    ]
    return {"parts": parts} if parts else {}


def _notes(ranking: Ranking, key: str, has_gold: bool) -> list[str]:
    scores, notes = ranking.scores, []
    if scores.scored_as != key:
        notes.append(f"Scored as “{ranking.run.corpus.spelling(scores.scored_as)}” ({ranking.evidence:,}).")
    if ranking.thin:
        notes.append("⚠ Thin evidence.")
    if scores.held_out:
        notes.append("Its gold answers were held out.")
    if has_gold and ranking.run.saw_labels(ranking.term, scores):
        notes.append("⚠ This run was taught its hypernyms.")
    return notes
