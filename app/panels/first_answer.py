"""A term's first answer under a run that weighs ballots: how likely it is, who voted for it, and the best sentence.

The first answer changes with α, so the panel has "answers", and for each step of α a "frame" that indexes them.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from kindof.app.api.columns import Column
from kindof.app.api.frames import NOTHING_LEFT
from kindof.app.panels.board import Panel, number, row
from kindof.app.panels.lists import rankings
from kindof.app.state.selection import Selection
from kindof.app.wording import NO_CONFIDENT_ANSWER, doubted_answer, votes_sentence
from kindof.engine.runs import inspection
from kindof.engine.runs.ranking import Ranking


def first_answer(selection: Selection, columns: Sequence[Column], term: str) -> list[Panel]:
    """No panel if no run gives probabilities. It keeps its place while the run is at work, so that no list jumps."""
    column = next((column for column in columns if column.gives_probabilities), None)
    if column is None:
        return []
    panel: Panel = {"kind": "firstAnswer", "run": column.run.id, "term": term}
    (ranking,) = rankings(column, [term], selection.filters)
    if isinstance(ranking, str):
        return [{**panel, "reason": ranking}]
    if len(ranking) == 0:
        return [{**panel, "reason": NOTHING_LEFT}]

    places, _ = ranking.tops(column.grid, 1)
    firsts, frames = np.unique(places.ravel(), return_inverse=True)
    answers = [_answer(selection, ranking, place) for place in firsts.tolist()]
    return [{**panel, "answers": answers, "frames": frames.tolist()}]


def heading_panels(answer: list[Panel], definition: list[Panel]) -> list[Panel]:
    """What stands above a term's lists. Side by side, the two leave the lists on the first screen."""
    if not answer:
        return definition
    for shown in answer[0].get("answers", []):
        if definition and shown.get("quote") == definition[0]["quotes"][0]:  # it need not be read twice
            del shown["quote"]
            shown["remark"] = "The best sentence for it is the term's definition."
    return [row(*answer, *definition)]


def _answer(selection: Selection, ranking: Ranking, place: int) -> dict[str, Any]:
    name = ranking.pool.names[place]
    voters = ranking.voters(name)
    answer: dict[str, Any] = {
        "claim": _claim(ranking, ranking.run.corpus.spelling(name), float(ranking.raw[place])),
        "votes": "" if voters is None else votes_sentence(list(voters)),
    }
    # A slow run's sentence is looked for in the background, and is left out until then.
    support = inspection.kept_support(ranking, name) if ranking.run.method.slow else inspection.support(ranking, name)
    if support and support.quote and selection.sentences:
        answer["heading"] = support.heading
        answer["quote"] = asdict(support.quote)
    elif support:
        answer["remark"] = support.gloss
    return answer


def _claim(ranking: Ranking, candidate: str, probability: float) -> tuple[str, str, str]:
    """A sentence in three parts, of which the second is bold."""
    if ranking.is_confident:
        term = ranking.run.corpus.spelling(ranking.term)
        return f"{term} is a kind of ", candidate, f", with probability {number(probability)}."
    guess = doubted_answer(candidate, probability, ranking.run.method.confident_from or 0)
    return "", NO_CONFIDENT_ANSWER, f" {guess}"
