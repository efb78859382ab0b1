"""Two runs on one gold set, term by term."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kindof.engine.datasets.answers import ANSWERS
from kindof.engine.evaluation.results import Evaluation, Scope

FOUND_WITHIN = 5


@dataclass(frozen=True)
class Side:
    evaluation: Evaluation
    step: int


@dataclass(frozen=True)
class Disagreement:
    term: str
    figures: tuple[float, float]
    hits: tuple[list[tuple[str, int]], list[tuple[str, int]]]  # each run's gold hypernyms in its top 15, with ranks


def found_only_by(first: Side, second: Side, scope: Scope) -> list[tuple[str, list[str]]]:
    """Tables 3 and 4 of the LM-Measure paper: hypernyms in one top 5 and not in the other top 15, with their terms."""
    pairs = first.evaluation.hypernyms
    own, other = (side.evaluation.hypernyms["ranks"][:, side.step] for side in (first, second))
    chosen = first.evaluation.rows(scope)[pairs["term_id"]] & (own > 0) & (own <= FOUND_WITHIN)
    chosen &= (other == 0) | (other > ANSWERS)
    hypernyms, terms = pairs["hypernym"][chosen], first.evaluation.terms["term"][pairs["term_id"][chosen]]
    by_count = sorted(Counter(hypernyms).items(), key=lambda item: (-item[1], item[0]))
    return [(hypernym, terms[hypernyms == hypernym].tolist()) for hypernym, _ in by_count]


def disagreements(first: Side, second: Side, scope: Scope, metric: str, limit: int) -> list[Disagreement]:
    """The terms on which the metric differs most."""
    term_ids = np.flatnonzero(first.evaluation.rows(scope))
    one, two = (side.evaluation.per_term(scope, metric)[:, side.step] for side in (first, second))
    return [
        Disagreement(
            first.evaluation.terms["term"][term_ids[row]],
            (float(one[row]), float(two[row])),
            (_hits(first, term_ids[row]), _hits(second, term_ids[row])),
        )
        for row in np.argsort(-np.abs(one - two), kind="stable")[:limit]
        if one[row] != two[row]
    ]


def _hits(side: Side, term_id: int) -> list[tuple[str, int]]:
    pairs = side.evaluation.hypernyms
    own = pairs["term_id"] == term_id
    ranked = sorted(zip(pairs["ranks"][own, side.step].tolist(), pairs["hypernym"][own], strict=True))
    return [(hypernym, int(rank)) for rank, hypernym in ranked if 0 < rank <= ANSWERS]
