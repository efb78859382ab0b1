"""Questions about one candidate: where it stands for a term, why, and which terms are kinds of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence, Scores
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import BATCH, Ranking, alpha_sign, canonical, rank_terms
from kindof.engine.runs.run import Run
from kindof.engine.text.tokens import normalise

_REVERSE_SHORTLIST = 250  # terms whose whole lists are ranked to answer "what is a kind of this?"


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
    """Where a candidate stands in a term's list at each α, or why it is not in it."""
    run = ranking.run
    typed = normalise(candidate)
    merged = canonical(candidate, run, ranking.filters)
    name = typed if typed in ranking.pool.index else merged

    place = ranking.place(name)
    if place is not None:
        raw = float(ranking.raw[place])
        adjustments = ranking.at(alphas, np.array([place]))[:, 0] - raw
        (ranks,) = ranking.ranks([name], alphas)
        return Standing(raw, adjustments, ranks, len(ranking), row=ranking.pool.best_form(name, ranking.scores.raw))

    row = run.candidates.rows.get(typed, run.candidates.rows.get(merged))
    raw = float(run.scorer.score_pairs([(ranking.term, name)])[0] if row is None else ranking.scores.raw[row])
    adjustments = alphas * alpha_slopes(run, [name])[0]
    no_ranks = np.zeros(len(alphas), np.int64)
    return Standing(raw, adjustments, no_ranks, len(ranking), _why_absent(ranking, name, row), row)


def _why_absent(ranking: Ranking, name: str, row: int | None) -> str:
    if name in ranking.own_forms:
        return "It is the term itself."
    if filter_name := ranking.pool.removed_by(name):
        return f"Removed by {filter_name}."
    if row is None:
        return "It is not among this run's candidates."
    return "This run does not score it."


def pair_scores(run: Run, pairs: Sequence[Pair]) -> Floats:
    """The raw score of each (term, candidate), before any filter; NaN where there is none."""
    scores = np.array(run.scorer.score_pairs(pairs), float)

    # What the method cannot score as a pair is looked up in the term's whole list.
    candidate_rows = run.candidates.rows
    wanted: dict[str, dict[int, int]] = {}  # term -> a pair's number -> its candidate's row
    for number in np.flatnonzero(np.isnan(scores)).tolist():
        term, candidate = pairs[number]
        row = candidate_rows.get(candidate, candidate_rows.get(run.corpus.lemma(candidate)))
        if row is not None:
            wanted.setdefault(term, {})[number] = row

    terms = list(wanted)
    for start in range(0, len(terms), BATCH):
        batch = terms[start : start + BATCH]
        for term, answer in zip(batch, run.score_terms(batch), strict=True):
            if isinstance(answer, Scores):
                scores[list(wanted[term])] = answer.raw[list(wanted[term].values())]
    return scores


def alpha_slopes(run: Run, candidates: Sequence[str]) -> Floats:
    """What a unit of α adds to each candidate's score."""
    return run.corpus.log_share(run.corpus.count(candidates)) * alpha_sign(run)


def evidence(ranking: Ranking, standing: Standing) -> Evidence | None:
    """What the run says in support of a candidate that it has scored."""
    if standing.row is None or math.isnan(standing.raw):
        return None
    return ranking.run.scorer.explain(ranking.term, standing.row)


def kinds(run: Run, candidate: str, filters: Filters, alpha: float, top: int) -> list[Kind]:
    """The terms in whose lists the candidate stands highest, among the run's frequent words."""
    pool = run.pool(filters)
    name = canonical(candidate, run, filters)
    if name not in pool.index:
        removed_by = pool.removed_by(name)
        raise UnanswerableError(f"It is removed by {removed_by}." if removed_by else "It is not among its candidates.")

    commonest_form = pool.best_form(name, run.candidates.count.astype(float))
    rough_scores = run.scorer.reverse(commonest_form)
    if rough_scores is None:
        raise UnanswerableError("This method cannot be asked in reverse.")
    closeness = pool.gather(rough_scores)
    eligible = np.flatnonzero((pool.counts >= THIN_EVIDENCE) & (pool.names != name) & ~np.isnan(closeness))
    places = eligible[np.argsort(-closeness[eligible], kind="stable")]
    if run.method.scale:  # absolute scores compare across terms as they are
        return [Kind(pool.names[place], int(pool.counts[place]), 0, float(closeness[place])) for place in places[:top]]

    places = places[: max(_REVERSE_SHORTLIST, top)]
    hyponyms = []
    for place, ranking in zip(places, rank_terms(run, pool.names[places].tolist(), filters), strict=True):
        if isinstance(ranking, UnanswerableError):
            continue
        in_list = standing(ranking, name, np.array([alpha]))
        rank = int(in_list.ranks[0])
        if rank:
            score = in_list.raw + float(in_list.adjustments[0])
            hyponyms.append(Kind(pool.names[place], int(pool.counts[place]), rank, score))
    return sorted(hyponyms, key=lambda hyponym: hyponym.rank)[:top]  # among equals, the closest stay first
