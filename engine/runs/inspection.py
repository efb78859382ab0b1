"""Questions about one candidate: where it stands for a term, why, and which terms are kinds of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, canonical
from kindof.engine.runs.run import Run
from kindof.engine.text.tokens import normalise

_REVERSE_SHORTLIST = 250


@dataclass(frozen=True)
class Standing:
    raw: float  # NaN if the run has no score for the pair
    adjustments: Floats  # what each α adds to it
    ranks: Ints  # at each α; 0 if it is not in the list
    ranked: int  # the list's length
    absent_because: str = ""
    row: int | None = None  # in the run's candidate table: the form that earned the score


@dataclass(frozen=True)
class Kind:
    term: str
    count: int
    rank: int  # of the candidate in this term's list; 0 where the method's scores compare across terms
    score: float


def standing(ranking: Ranking, candidate: str, alphas: Floats) -> Standing:
    run, pool, raw = ranking.run, ranking.pool, ranking.scores.raw
    forms = (normalise(candidate), canonical(candidate, run, ranking.filters))
    name = next((form for form in forms if form in pool.index), forms[1])
    if (place := ranking.place(name)) is not None:
        score = float(ranking.raw[place])
        adjustments = ranking.at(alphas, np.array([place]))[:, 0] - score
        return Standing(
            score, adjustments, ranking.ranks([name], alphas)[0], len(ranking), "", pool.best_form(name, raw)
        )
    row = next((run.candidates.rows[form] for form in forms if form in run.candidates.rows), None)
    score = float(raw[row]) if row is not None else _outside_score(run, ranking.term, name)
    if name in ranking.own_forms:
        reason = "It is the term itself."
    elif removed_by := pool.removed_by(name):
        reason = f"Removed by {removed_by}."
    else:
        reason = "It is not among this run's candidates." if row is None else "This run does not score it."
    adjustments = alphas * alpha_slopes(run, [name])[0]
    return Standing(score, adjustments, np.zeros(len(alphas), np.int64), len(ranking), reason, row)


def pair_score(run: Run, term: str, candidate: str) -> float:
    """The raw score, before any filter; NaN if there is none. A method that can is spared the term's whole list."""
    if not math.isnan(score := _outside_score(run, term, candidate)):
        return score
    rows = run.candidates.rows
    row = rows.get(candidate, rows.get(run.corpus.lemma(candidate)))
    try:
        return math.nan if row is None else float(run.score(term).raw[row])
    except UnanswerableError:
        return math.nan


def pair_scores(run: Run, pairs: Sequence[tuple[str, str]]) -> Floats:
    """The raw score of each (term, candidate), before any filter; NaN where there is none."""
    return np.array([pair_score(run, term, candidate) for term, candidate in pairs])


def alpha_slopes(run: Run, candidates: Sequence[str]) -> Floats:
    """What a unit of α adds to each candidate's score."""
    return run.corpus.log_share(run.corpus.count(candidates)) * (run.method.alpha.sign if run.method.alpha else 0)


def evidence(ranking: Ranking, found: Standing) -> Evidence | None:
    return None if found.row is None or math.isnan(found.raw) else ranking.run.scorer.explain(ranking.term, found.row)


def kinds(run: Run, candidate: str, filters: Filters, alpha: float, top: int) -> list[Kind]:
    """The terms in whose lists the candidate stands highest, among the run's frequent words."""
    pool, name = run.pool(filters), canonical(candidate, run, filters)
    if name not in pool.index:
        removed_by = pool.removed_by(name)
        raise UnanswerableError(f"It is removed by {removed_by}." if removed_by else "It is not among its candidates.")
    rough = run.scorer.reverse(pool.best_form(name, run.candidates.count.astype(float)))
    if rough is None:
        raise UnanswerableError("This method cannot be asked in reverse.")
    closeness = pool.gather(rough)
    eligible = np.flatnonzero((pool.counts >= THIN_EVIDENCE) & (pool.names != name) & ~np.isnan(closeness))
    shortlist = eligible[np.argsort(-closeness[eligible], kind="stable")]
    if run.method.scale:
        return [Kind(pool.names[p], int(pool.counts[p]), 0, float(closeness[p])) for p in shortlist[:top]]
    found = []
    for place in shortlist[: max(_REVERSE_SHORTLIST, top)]:
        try:
            there = standing(Ranking(run, pool.names[place], filters), name, np.array([alpha]))
        except UnanswerableError:
            continue
        if there.ranks[0]:
            score = there.raw + float(there.adjustments[0])
            found.append(Kind(pool.names[place], int(pool.counts[place]), int(there.ranks[0]), score))
    return sorted(found, key=lambda kind: kind.rank)[:top]  # among equals, the closest stay first


def _outside_score(run: Run, term: str, candidate: str) -> float:
    return float(run.scorer.score_pairs([(term, candidate)])[0])
