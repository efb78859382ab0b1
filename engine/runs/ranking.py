"""The one path from a run's scores to a list: filters, α and the top k.

A candidate's final score is a straight line in α, so one scoring of a term serves every α.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.errors import UnanswerableError
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.methods.base import Answer, Scores
from kindof.engine.methods.consensus.evidence import voter_ranks
from kindof.engine.methods.scored_as import is_same_word
from kindof.engine.runs.filters import NO_FILTERS, Filters
from kindof.engine.runs.run import Run
from kindof.engine.text.tokens import normalise
from kindof.engine.text.vagueness import is_informative

_ROUNDING = 1e-4  # more than float32 arithmetic can move a score
BATCH = 16  # terms that are scored together


@dataclass(frozen=True)
class Ranked:
    rank: int
    candidate: str  # normalised
    spelling: str
    score: float
    raw: float
    count: int


class Ranking:
    """One term's candidates under one run. Raises UnanswerableError if the run cannot score the term.

    A "place" is a candidate's position in `pool`, whatever its rank. For many terms, use `rank_terms`.
    """

    def __init__(self, run: Run, term: str, filters: Filters, scores: Scores | None = None) -> None:
        self.run = run
        self.filters = _filters_for(run, filters)
        self.pool = run.pool(replace(self.filters, weights=()))  # weights change scores, not the pool
        self.term = canonical(term, run, self.filters)
        self.scores = self._reweighted(scores or run.score(self.term))
        self.own_forms = set() if run.method.is_imported else self._own_forms(term)

        self.raw = self.pool.gather(self.scores.raw)  # by place
        own_places = [self.pool.index[form] for form in self.own_forms if form in self.pool.index]
        self.raw[own_places] = np.nan  # a term is not a kind of itself
        self.hidden_kinds = self.pool.hidden_kinds(self.own_forms)  # places
        self.raw[self.hidden_kinds] = np.nan
        self._scored = np.flatnonzero(~np.isnan(self.raw))
        self._slopes = self.pool.log_shares * alpha_sign(run)
        if self.scores.slopes is not None:  # a form without a score has no say in its name's slope
            self._slopes = self.pool.gather(np.where(np.isnan(self.scores.raw), np.nan, self.scores.slopes))

    @cached_property
    def occurrences(self) -> int:
        """How often the corpus has what was scored, in the singular or the plural."""
        return int(self.run.corpus.count_all_forms([self.scores.scored_as])[0])

    @property
    def thin(self) -> bool:
        """Whether the list rests on too few occurrences."""
        if not needs_occurrences(self.run) or self.occurrences >= THIN_EVIDENCE:
            return False
        corpus = self.run.corpus
        return int(corpus.count(corpus.forms(self.scores.scored_as)).sum()) < THIN_EVIDENCE

    @cached_property
    def is_confident(self) -> bool | None:
        """Whether an informative answer is likely enough, whatever α is. None unless the scores are probabilities."""
        threshold = self.run.method.confident_from
        if threshold is None:
            return None
        return any(map(self.is_informative, self.pool.names[self.raw >= threshold].tolist()))

    def is_informative(self, name: str) -> bool:
        lemma = self.run.corpus.lemma
        return is_informative(lemma(self.term), lemma(name))

    def __len__(self) -> int:
        return len(self._scored)

    def top(self, alpha: float, k: int) -> list[Ranked]:
        """The list at one α."""
        (places,), (scores,) = self.tops(np.array([alpha]), k)
        ranked: list[Ranked] = []
        for place, score in zip(places.tolist(), scores.tolist(), strict=True):
            name = self.pool.names[place]
            spelling = self.run.corpus.spelling(name)
            count = int(self.pool.counts[place])
            ranked.append(Ranked(len(ranked) + 1, name, spelling, score, float(self.raw[place]), count))
        return ranked

    def tops(self, alphas: Floats, k: int) -> tuple[Ints, Floats]:
        """The lists at many values of α: places and their scores, each (alphas, at most k), best first."""
        k = min(k, len(self))
        if k == 0:
            return np.zeros((len(alphas), 0), np.int64), np.zeros((len(alphas), 0))

        # Only the few candidates that can reach the top k at some α are sorted.
        contenders = self._contenders(alphas, k)
        scores = self.at(alphas, contenders)
        kth_best = np.partition(scores, -k, axis=1)[:, -k, None]
        contenders = contenders[(scores >= kth_best).any(axis=0)]

        scores = self.at(alphas, contenders)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        return contenders[order], np.take_along_axis(scores, order, axis=1)

    def ranks(self, names: Sequence[str], alphas: Floats) -> Ints:
        """(names, alphas) ranks in the full list; 0 for a name that is not ranked."""
        ranks = np.zeros((len(names), len(alphas)), np.int64)
        for row, name in enumerate(names):
            place = self.place(name)
            if place is not None:
                ranks[row] = self._ranks_of(place, alphas)
        return ranks

    def first_answers(self) -> list[str]:
        """The candidates that lead the list at some step of α."""
        alpha = self.run.method.alpha
        places, _ = self.tops(alpha.grid if alpha else np.zeros(1), 1)
        return list(self.pool.names[np.unique(places)])

    def form(self, name: str) -> str:
        """The form of a ranked candidate, such as its plural, that earned its score."""
        return str(self.run.candidates.candidate[self.pool.best_form(name, self.scores.raw)])

    def voters(self, name: str) -> dict[str, int] | None:
        """By title, each voter's rank for a ranked candidate. None unless the run weighs ballots."""
        if self.scores.ballots is None:
            return None
        ranks = voter_ranks(self.form(name), self.scores.ballots)
        return {self.run.voters[method].title: rank for method, rank in ranks.items()}

    def vote_parts(self, name: str) -> dict[str, float]:
        """What each method adds to a ranked candidate's score. Empty unless the run is a blend."""
        if self.scores.parts is None:
            return {}
        row = self.pool.best_form(name, self.scores.raw)
        return self.scores.parts.of(row, dict(self.filters.weights))

    def candidate_scored_as(self, name: str) -> str:
        """A ranked candidate, or the words that stood in for it."""
        form = self.form(name)
        scored_as = self.run.scorer.candidate_scored_as(form)
        return name if scored_as == form else scored_as  # its own plural is no stand-in

    def is_same_word(self, candidate_scored_as: str) -> bool:
        """Whether the term was scored as this too. Such a candidate keeps its rank, but its score is no grade."""
        return is_same_word(self.scores.scored_as, candidate_scored_as, self.run.corpus)

    def place(self, name: str) -> int | None:
        """None for a candidate that is not ranked."""
        place = self.pool.index.get(name)
        if place is None or np.isnan(self.raw[place]):
            return None
        return place

    def at(self, alphas: Floats, places: Ints) -> Floats:
        """(alphas, places) final scores."""
        scores = alphas.astype(np.float32)[:, None] * self._slopes[places]
        scores += self.raw[places]
        return scores

    def _reweighted(self, scores: Scores) -> Scores:
        """A blend's scores under the weights that the user chose."""
        if not (scores.parts and self.filters.weights):
            return scores
        raw = scores.parts.total(len(self.run.candidates), dict(self.filters.weights))
        return replace(scores, raw=raw)

    def _own_forms(self, typed: str) -> set[str]:
        """The spellings of the term itself."""
        corpus = self.run.corpus
        forms = {corpus.read(typed), self.term, self.term.replace(" ", "-")}
        if self.filters.merge_inflections:
            acronyms = corpus.short_forms(self.term)
            for name in [self.term, corpus.as_written(typed), *acronyms]:
                forms.update(corpus.inflections(name))

        # The word that stood in may be just another spelling, as "hiv-1" is of "hiv1".
        scored_as = self.scores.scored_as
        if _letters(scored_as) in map(_letters, forms):
            forms.update(corpus.inflections(scored_as) if self.filters.merge_inflections else [scored_as])
        return forms

    def _contenders(self, alphas: Floats, k: int) -> Ints:
        """Places that include the top k at every α.

        The leaders are the top k at the middle α. Scores are linear in α, so a candidate that is below every leader at
        both ends of the range never reaches the top k.
        """
        (middle_scores,) = self.at(np.array([np.median(alphas)]), self._scored)
        leaders = self._scored[np.argpartition(-middle_scores, k - 1)[:k]]
        ends = np.array([alphas.min(), alphas.max()])
        floor = self.at(ends, leaders).min(axis=1, keepdims=True) - _ROUNDING
        contenders: Ints = self._scored[(self.at(ends, self._scored) >= floor).any(axis=0)]
        return contenders

    def _ranks_of(self, place: int, alphas: Floats) -> Ints:
        ends = np.array([alphas.min(), alphas.max()])
        margins = self.at(ends, self._scored) - self.at(ends, np.array([place]))
        always_ahead = (margins > _ROUNDING).all(axis=0)

        # Only a line that crosses this one, or comes close, must be compared at every α.
        close = self._scored[~always_ahead & (margins >= -_ROUNDING).any(axis=0)]
        scores = self.at(alphas, close)
        column = int(np.searchsorted(close, place))
        own_scores = scores[:, column, None]
        earlier_ahead = (scores[:, :column] >= own_scores).sum(axis=1)  # ties go to the earlier name
        later_ahead = (scores[:, column:] > own_scores).sum(axis=1)
        ranks: Ints = 1 + always_ahead.sum() + earlier_ahead + later_ahead
        return ranks


def rank_terms(run: Run, terms: Sequence[str], filters: Filters) -> Iterator[Ranking | UnanswerableError]:
    """Each term's ranking in turn, or the reason why it has none. The run scores them a batch at a time."""
    filters = _filters_for(run, filters)
    for start in range(0, len(terms), BATCH):
        batch = terms[start : start + BATCH]
        answers = _score_typed_terms(run, batch, filters)
        for term in batch:
            answer = answers[term]
            yield Ranking(run, term, filters, answer) if isinstance(answer, Scores) else answer


def canonical(term: str, run: Run, filters: Filters) -> str:
    """The string that is scored for what a user typed. An acronym is scored as its long form."""
    if len(term) > LONGEST_TERM:
        raise UnanswerableError(f"A term can have at most {LONGEST_TERM} characters.")
    if run.method.is_imported:  # its terms are the gold set's
        return normalise(term)
    return run.corpus.term(term) if filters.merge_inflections else run.corpus.read(term)


def needs_occurrences(run: Run) -> bool:
    """Whether a rare term makes its list doubtful. Not if it reads no corpus, or says itself how sure it is."""
    return "corpus" in run.learnt_from and run.method.confident_from is None


def alpha_sign(run: Run) -> int:
    """1 if α rewards frequent candidates, -1 if it discounts them, and 0 for a method without α."""
    return run.method.alpha.sign if run.method.alpha else 0


def _score_typed_terms(run: Run, terms: Sequence[str], filters: Filters) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    scored_forms = {}
    for term in terms:
        try:
            scored_forms[term] = canonical(term, run, filters)
        except UnanswerableError as reason:
            answers[term] = reason
    answers.update(zip(scored_forms, run.score_terms(list(scored_forms.values())), strict=True))
    return answers


def _filters_for(run: Run, filters: Filters) -> Filters:
    """An imported system's lists are final."""
    return NO_FILTERS if run.method.is_imported else filters


def _letters(term: str) -> str:
    return "".join(filter(str.isalnum, term))
