"""Compares two runs on one gold set, term by term."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.evaluation.results import Evaluation, Scope

FOUND_WITHIN = 5  # the lowest rank at which a run counts as having found a hypernym

Hits = list[tuple[str, int]]  # the gold hypernyms in a term's top 15, each with its rank, best first


@dataclass(frozen=True)
class Side:
    """One of the two runs that are compared: its evaluation, at one step of its α grid."""

    evaluation: Evaluation
    step: int

    @property
    def ranks(self) -> Ints:
        """The rank of each gold hypernym of each term; 0 where the run does not list it."""
        ranks: Ints = self.evaluation.hypernyms["ranks"][:, self.step]
        return ranks

    def figures(self, scope: Scope, metric: str) -> Floats:
        """The metric for each term in the scope."""
        return self.evaluation.per_term(scope, metric)[:, self.step]

    def hits(self, term_id: int) -> Hits:
        pairs = self.evaluation.hypernyms
        of_term = pairs["term_id"] == term_id
        by_rank = sorted(zip(self.ranks[of_term].tolist(), pairs["hypernym"][of_term], strict=True))
        return [(hypernym, int(rank)) for rank, hypernym in by_rank if 0 < rank <= SCORED_ANSWERS]


@dataclass(frozen=True)
class Disagreement:
    """A term on which two runs differ. Each pair holds the first run's value, then the second's."""

    term: str
    figures: tuple[float, float]
    hits: tuple[Hits, Hits]


def found_only_by(first: Side, second: Side, scope: Scope) -> list[tuple[str, list[str]]]:
    """Gold hypernyms in the first run's top 5 but not the second's top 15, as in the LM-Measure paper's Tables 3 and 4.

    Each comes with the terms for which that is so, and those with the most terms come first.
    """
    evaluation = first.evaluation
    pairs = evaluation.hypernyms
    in_scope = evaluation.rows(scope)[pairs["term_id"]]
    found_by_first = (first.ranks > 0) & (first.ranks <= FOUND_WITHIN)
    missed_by_second = (second.ranks == 0) | (second.ranks > SCORED_ANSWERS)
    chosen = in_scope & found_by_first & missed_by_second

    hypernyms = pairs["hypernym"][chosen]
    terms = evaluation.terms["term"][pairs["term_id"][chosen]]
    term_counts = Counter(hypernyms)
    ordered = sorted(term_counts, key=lambda hypernym: (-term_counts[hypernym], hypernym))
    return [(hypernym, terms[hypernyms == hypernym].tolist()) for hypernym in ordered]


def disagreements(first: Side, second: Side, scope: Scope, metric: str, limit: int) -> list[Disagreement]:
    """The terms on which the metric differs, the largest difference first, up to `limit` of them."""
    term_ids = np.flatnonzero(first.evaluation.rows(scope))
    first_figures = first.figures(scope, metric)
    second_figures = second.figures(scope, metric)
    differences = np.abs(first_figures - second_figures)

    largest = []
    for row in np.argsort(-differences, kind="stable")[:limit]:
        if differences[row] == 0:
            break
        term_id = term_ids[row]
        disagreement = Disagreement(
            term=first.evaluation.terms["term"][term_id],
            figures=(float(first_figures[row]), float(second_figures[row])),
            hits=(first.hits(term_id), second.hits(term_id)),
        )
        largest.append(disagreement)
    return largest
