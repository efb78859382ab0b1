"""Questions about one candidate: where it stands for a term, why, and which terms are kinds of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence, Scores
from kindof.engine.methods.consensus import evidence as ballot_evidence
from kindof.engine.methods.consensus.evidence import Support
from kindof.engine.methods.scored_as import is_same_word
from kindof.engine.runs.filters import Filters, Pool
from kindof.engine.runs.ranking import BATCH, Ranking, alpha_sign, canonical, rank_terms
from kindof.engine.runs.run import Run

_REVERSE_SHORTLIST = 250  # terms whose whole lists are ranked to answer "what is a kind of this?"
_SPARE_KINDS = 50  # graded beyond those asked for, since some fall behind or get no grade


@dataclass(frozen=True)
class Standing:
    raw: float  # NaN if the run has no score for the pair, or if both sides were scored as the same word
    adjustments: Floats  # what each α adds to it
    ranks: Ints  # at each α; 0 if it is not in the list
    ranked: int  # the list's length
    absent_because: str = ""
    row: int | None = None  # in the run's candidate table: the form that earned the score
    scored_as: str = ""  # the candidate, or the words that stood in for it; empty if nothing was scored
    same_word: bool = False


@dataclass(frozen=True)
class ScoredPair:
    raw: float  # NaN if the run has no score for the pair
    scored_as: Pair  # the pair itself, or the words that stood in for its sides
    held_out: bool = False  # as in `Scores`
    same_word: bool = False
    slope: float | None = None  # as in `Scores.slopes`

    @property
    def grade(self) -> float:
        """The raw score, unless it compares a word with itself."""
        return math.nan if self.same_word else self.raw


@dataclass(frozen=True)
class Kind:
    term: str
    count: int
    rank: int  # of the candidate in this term's list; 0 where the method's scores compare across terms
    score: float
    scored_as: Pair  # the term and the candidate, or the words that stood in for them


def standing(ranking: Ranking, candidate: str, alphas: Floats) -> Standing:
    """Where a candidate stands in a term's list at each α, or why it is not in it."""
    found = _standing_as_scored(ranking, candidate, alphas)
    if found.scored_as and ranking.is_same_word(found.scored_as):
        return replace(found, raw=math.nan, same_word=True)
    return found


def _standing_as_scored(ranking: Ranking, candidate: str, alphas: Floats) -> Standing:
    run = ranking.run
    typed = run.corpus.read(candidate)
    name = _candidate_name(candidate, run, ranking.filters, ranking.pool)

    place = ranking.place(name)
    if place is not None:
        raw = float(ranking.raw[place])
        adjustments = ranking.at(alphas, np.array([place]))[:, 0] - raw
        (ranks,) = ranking.ranks([name], alphas)
        best_row = ranking.pool.best_form(name, ranking.scores.raw)
        scored_as = ranking.candidate_scored_as(name)
        return Standing(raw, adjustments, ranks, len(ranking), row=best_row, scored_as=scored_as)

    row = run.candidates.rows.get(typed, run.candidates.rows.get(name))
    form = name if row is None else run.candidates.candidate[row]
    raw = math.nan if row is None else float(ranking.scores.raw[row])
    if math.isnan(raw):
        raw = float(run.scorer.score_pairs([(ranking.term, form)])[0])
    scored_as = "" if math.isnan(raw) else run.scorer.candidate_scored_as(form)
    adjustments = alphas * _alpha_slopes(run, [name], [_own_slope(ranking.scores, row)])[0]
    no_ranks = np.zeros(len(alphas), np.int64)
    return Standing(raw, adjustments, no_ranks, len(ranking), _why_absent(ranking, name, row, raw), row, scored_as)


def _candidate_name(candidate: str, run: Run, filters: Filters, pool: Pool) -> str:
    """The name under which the run lists what was typed. An acronym and its long form are listed apart."""
    name = canonical(candidate, run, filters)
    typed = run.corpus.read(candidate)
    options = [typed]
    if filters.merge_inflections:
        options += [run.corpus.lemma(typed), name, *run.corpus.synonyms(name)]
    return next((option for option in options if option in pool.index), name)


def _why_absent(ranking: Ranking, name: str, row: int | None, raw: float) -> str:
    if name in ranking.own_forms:
        return "It is the term itself."
    if ranking.pool.index.get(name) in ranking.hidden_kinds:
        return "Removed by the filter that hides the term's own kinds."
    if filter_name := ranking.pool.removed_by(name):
        return f"Removed by {filter_name}."
    if row is None:
        return "It is not among this run's candidates."
    if ranking.scores.ballots is not None:
        return "It is not among the candidates that its voters put forward."
    return "This run does not score it." if math.isnan(raw) else "It is not on this run's shortlist for the term."


def scored_pairs(run: Run, pairs: Sequence[Pair]) -> list[ScoredPair]:
    """Each (term, candidate) with its raw score, before any filter, and with what was scored in its place."""
    scorer = run.scorer
    if not run.method.is_imported:
        pairs = [(run.corpus.long_form(run.corpus.read(term)), candidate) for term, candidate in pairs]
    read_term = cache(scorer.read_term)
    candidate_scored_as = cache(scorer.candidate_scored_as)

    def with_score(pair: Pair, raw: float, term_scores: Scores, candidate: str) -> ScoredPair:
        if math.isnan(raw):
            return ScoredPair(raw, pair)
        scored_as = (term_scores.scored_as, candidate_scored_as(candidate))
        return ScoredPair(raw, scored_as, term_scores.held_out, is_same_word(*scored_as, run.corpus))

    scored = [ScoredPair(math.nan, pair) for pair in pairs]
    # What the method cannot score as a pair is looked up in the term's whole list.
    candidate_rows = run.candidates.rows
    wanted: dict[str, dict[int, int]] = {}  # term -> a pair's number -> its candidate's row
    for number, raw in enumerate(scorer.score_pairs(pairs).tolist()):
        term, candidate = pairs[number]
        row = candidate_rows.get(candidate, candidate_rows.get(run.corpus.lemma(candidate)))
        if not math.isnan(raw):
            scored[number] = with_score(pairs[number], raw, read_term(term), candidate)
        elif row is not None:
            wanted.setdefault(term, {})[number] = row

    terms = list(wanted)
    for start in range(0, len(terms), BATCH):
        batch = terms[start : start + BATCH]
        for term, answer in zip(batch, run.score_terms(batch), strict=True):
            if isinstance(answer, UnanswerableError):
                continue
            for number, row in wanted[term].items():
                form = run.candidates.candidate[row]
                found = with_score(pairs[number], float(answer.raw[row]), answer, form)
                scored[number] = replace(found, slope=_own_slope(answer, row))
    return scored


def alpha_slopes(run: Run, pairs: Sequence[Pair], scored: Sequence[ScoredPair]) -> Floats:
    """What a unit of α adds to each pair's score."""
    return _alpha_slopes(run, [candidate for _, candidate in pairs], [pair.slope for pair in scored])


def _alpha_slopes(run: Run, candidates: Sequence[str], own_slopes: Sequence[float | None]) -> Floats:
    """The slopes that the run gave, and else ± log P(w)."""
    slopes = run.corpus.log_share(run.corpus.count(candidates)) * alpha_sign(run)
    for place, slope in enumerate(own_slopes):
        if slope is not None:
            slopes[place] = slope
    return slopes


def _own_slope(scores: Scores, row: int | None) -> float | None:
    if scores.slopes is None:
        return None
    return 0.0 if row is None else float(scores.slopes[row])


def evidence(ranking: Ranking, standing: Standing) -> Evidence | None:
    """What the run says in support of a candidate that it has scored."""
    if standing.row is None or not standing.scored_as:
        return None
    run = ranking.run
    if ranking.scores.ballots is not None:  # they spare asking every voter again
        candidate = run.candidates.candidate[standing.row]
        return ballot_evidence.of_candidate(ranking.term, candidate, run.voters, ranking.scores.ballots)
    return run.scorer.explain(ranking.term, standing.row)


def support(ranking: Ranking, name: str) -> Support | None:
    """The best sentence for a ranked candidate. None unless the run weighs ballots."""
    ballots = ranking.scores.ballots
    if ballots is None:
        return None
    run = ranking.run
    kept = run.kept.find([ranking.term])
    supports = kept[ranking.term].supports if kept else {}
    if name not in supports:
        supports[name] = ballot_evidence.support(ranking.term, ranking.form(name), run.voters, ballots)
    return supports[name]


def kept_support(ranking: Ranking, name: str) -> Support | None:
    """What `support` has found already for a slow run."""
    kept = ranking.run.kept.find([ranking.term])
    return kept[ranking.term].supports.get(name) if kept else None


def kinds(run: Run, candidate: str, filters: Filters, alpha: float, top: int) -> list[Kind]:
    """The terms in whose lists the candidate stands highest, among the run's frequent words."""
    pool = run.pool(filters)
    name = _candidate_name(candidate, run, filters, pool)
    if name not in pool.index:
        removed_by = pool.removed_by(name)
        raise UnanswerableError(f"It is removed by {removed_by}." if removed_by else "It is not among its candidates.")

    commonest_form = pool.best_form(name, run.candidates.count.astype(float))
    rough_scores = run.scorer.reverse(commonest_form)
    if rough_scores is None:
        raise UnanswerableError("This method cannot be asked in reverse.")
    closeness = pool.gather(rough_scores)
    is_itself = np.isin(pool.names, [name, *run.corpus.synonyms(name)])
    eligible = np.flatnonzero((pool.counts >= THIN_EVIDENCE) & ~is_itself & ~np.isnan(closeness))
    places = eligible[np.argsort(-closeness[eligible], kind="stable")]
    if run.method.scale:  # absolute scores compare across terms as they are
        return _graded_kinds(run, pool, places, run.candidates.candidate[commonest_form], top)

    places = places[: max(_REVERSE_SHORTLIST, top)]
    hyponyms = []
    for place, ranking in zip(places, rank_terms(run, pool.names[places].tolist(), filters), strict=True):
        if isinstance(ranking, UnanswerableError):
            continue
        in_list = standing(ranking, name, np.array([alpha]))
        rank = int(in_list.ranks[0])
        if rank:
            score = in_list.raw + float(in_list.adjustments[0])
            scored_as = (ranking.scores.scored_as, in_list.scored_as)
            hyponyms.append(Kind(pool.names[place], int(pool.counts[place]), rank, score, scored_as))
    return sorted(hyponyms, key=lambda hyponym: hyponym.rank)[:top]  # among equals, the closest stay first


def _graded_kinds(run: Run, pool: Pool, places: Ints, candidate: str, top: int) -> list[Kind]:
    """`places` are in the order of the rough scores. The first are graded again as pairs, as they are anywhere else."""
    places = places[: top + _SPARE_KINDS]
    pairs = [(term, candidate) for term in pool.names[places].tolist()]
    hyponyms = []
    for place, scored in zip(places, scored_pairs(run, pairs), strict=True):
        if not math.isnan(scored.grade):
            hyponyms.append(Kind(pool.names[place], int(pool.counts[place]), 0, scored.grade, scored.scored_as))
    return sorted(hyponyms, key=lambda hyponym: -hyponym.score)[:top]
