"""A term's candidate lists, ranked at every step of α."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kindof.app.frames import NOTHING_LEFT
from kindof.app.panels.board import Panel, Shown
from kindof.app.wording import counted
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import KindofError
from kindof.engine.filters import Filters
from kindof.engine.ranking import Ranking
from kindof.engine.text.stand_ins import THIN_EVIDENCE
from kindof.engine.text.tokens import normalise


def lists(shown: Sequence[Shown], term: str, filters: Filters, top: int, gold: Gold | None) -> Panel:
    return {"kind": "lists", "term": term, "columns": [_column(one, term, filters, top, gold) for one in shown]}


def gold_hypernyms(gold: Gold | None, *forms: str) -> tuple[str, ...]:
    found = next(filter(None, (gold.find(form) for form in forms)), None) if gold else None
    return found[1].hypernyms if found else ()


def _column(one: Shown, term: str, filters: Filters, top: int, gold: Gold | None) -> dict[str, Any]:
    column: dict[str, Any] = {"run": one.run.id, "notes": []}
    if one.loading:
        return column | {"reason": "Loading…"}
    try:
        ranking = Ranking(one.run, term, filters)
    except KindofError as error:  # a damaged run spoils only its own column
        return column | {"reason": f"No answer. {error}"}
    if not len(ranking):
        return column | {"reason": NOTHING_LEFT}
    places, scores = ranking.tops(one.grid, top)
    used, orders = np.unique(places, return_inverse=True)
    hits = gold_hypernyms(gold, normalise(term), ranking.term)
    rows = [ranking.describe(place, 0, 0) for place in used.tolist()]
    return column | {
        "notes": _notes(ranking, term, bool(hits)),
        "words": [
            {"key": row.candidate, "text": row.spelling, "count": row.count, "gold": row.candidate in hits}
            for row in rows
        ],
        "frames": [
            {"order": order, "scores": step}
            for order, step in zip(orders.tolist(), scores.astype(float).round(3).tolist(), strict=True)
        ],
    }


def _notes(ranking: Ranking, term: str, has_gold: bool) -> list[str]:
    scores, notes = ranking.scores, []
    if scores.scored_as != normalise(term):
        word = ranking.run.corpus.spelling(scores.scored_as)
        notes.append(f"Scored as “{word}”, which occurs {counted(ranking.evidence, 'time')}.")
    if ranking.evidence < THIN_EVIDENCE:
        notes.append("⚠ Thin evidence.")
    if scores.held_out:
        notes.append("From a model that did not see this term's gold answers.")
    if has_gold and ranking.run.saw_labels(ranking.term, scores):
        notes.append("This run was taught this term's hypernyms.")
    return notes
