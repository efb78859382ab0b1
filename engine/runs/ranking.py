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
from kindof.engine.runs.filters import NO_FILTERS, Filters
from kindof.engine.runs.run import Run
from kindof.engine.text.tokens import normalise

_ROUNDING = 1e-4  # more than float32 arithmetic can move a score


@dataclass(frozen=True)
class Ranked:
    rank: int
    candidate: str  # normalised
    spelling: str
    score: float
    raw: float
    count: int


class Ranking:
    """One term's candidates under one run. Raises UnanswerableError if the run cannot score the term."""

    def __init__(self, run: Run, term: str, filters: Filters) -> None:
        final = run.method.tier == "imported"
        filters = NO_FILTERS if final else filters
        self.run, self.filters, self.pool = run, filters, run.pool(replace(filters, weights=()))
        self.term = canonical(term, run, filters)
        self.scores = run.score(self.term)
        if self.scores.parts and filters.weights:
            self.scores = replace(self.scores, raw=self.scores.parts.total(len(run.candidates), dict(filters.weights)))
        self.raw = self.pool.gather(self.scores.raw)
        self.own_forms = set() if final else {normalise(term), self.term, self.term.replace(" ", "-")}
        if filters.merge_inflections:
            self.own_forms.update(run.corpus.inflections(self.term))
        if not final and _letters(scored := self.scores.scored_as) in map(_letters, self.own_forms):  # "hiv1", "dog."
            self.own_forms.update(run.corpus.inflections(scored) if filters.merge_inflections else [scored])
        self.raw[[self.pool.index[form] for form in self.own_forms if form in self.pool.index]] = np.nan
        self._scored = np.flatnonzero(~np.isnan(self.raw))
        self._slopes = self.pool.log_shares * (run.method.alpha.sign if run.method.alpha else 0)

    @cached_property
    def evidence(self) -> int:
        """How often the corpus has what was scored."""
        return int(self.run.corpus.count([self.scores.scored_as])[0])

    @property
    def thin(self) -> bool:
        return self.evidence < THIN_EVIDENCE

    def __len__(self) -> int:
        return len(self._scored)

    def top(self, alpha: float, k: int) -> list[Ranked]:
        places, scores = self.tops(np.array([alpha]), k)
        return [
            self.describe(place, rank, score)
            for rank, (place, score) in enumerate(zip(places[0].tolist(), scores[0].tolist(), strict=True), 1)
        ]

    def describe(self, place: int, rank: int, score: float) -> Ranked:
        name, count = self.pool.names[place], int(self.pool.counts[place])
        return Ranked(rank, name, self.run.corpus.spelling(name), score, float(self.raw[place]), count)

    def tops(self, alphas: Floats, k: int) -> tuple[Ints, Floats]:
        """Places in the pool and their scores, each (alphas, at most k), best first."""
        k = min(k, len(self))
        if k == 0:
            return np.zeros((len(alphas), 0), np.int64), np.zeros((len(alphas), 0))
        middle = self.at(np.array([np.median(alphas)]), self._scored)[0]
        contenders = self._contenders(self._scored[np.argpartition(-middle, k - 1)[:k]], alphas)
        scores = self.at(alphas, contenders)
        contenders = contenders[(scores >= np.partition(scores, -k, axis=1)[:, -k, None]).any(axis=0)]
        scores = self.at(alphas, contenders)
        order = np.argsort(-scores, axis=1, kind="stable")[:, :k]
        return contenders[order], np.take_along_axis(scores, order, axis=1)

    def ranks(self, names: Sequence[str], alphas: Floats) -> Ints:
        """(names, alphas) ranks in the full list; 0 for a name that is not ranked."""
        ranks = np.zeros((len(names), len(alphas)), np.int64)
        for row, name in enumerate(names):
            if (place := self.place(name)) is None:
                continue
            ends = np.array([alphas.min(), alphas.max()])
            margins = self.at(ends, self._scored) - self.at(ends, np.array([place]))
            ahead = (margins > _ROUNDING).all(axis=0)
            # Only a line that crosses this one, or comes close, must be compared at every α.
            close = self._scored[~ahead & (margins >= -_ROUNDING).any(axis=0)]
            split = int(np.searchsorted(close, place))
            scores = self.at(alphas, close)
            own = scores[:, split, None]
            ranks[row] = 1 + ahead.sum() + (scores[:, :split] >= own).sum(1) + (scores[:, split:] > own).sum(1)
        return ranks

    def shares(self, name: str) -> dict[str, float]:
        """What each method adds to a ranked candidate's score. Empty unless the run is a blend."""
        parts = self.scores.parts
        return parts.of(self.pool.best_form(name, self.scores.raw), dict(self.filters.weights)) if parts else {}

    def place(self, name: str) -> int | None:
        place = self.pool.index.get(name)
        return None if place is None or np.isnan(self.raw[place]) else place

    def at(self, alphas: Floats, places: Ints) -> Floats:
        """(alphas, places) final scores."""
        scores = alphas.astype(np.float32)[:, None] * self._slopes[places]
        scores += self.raw[places]
        return scores

    def _contenders(self, leaders: Ints, alphas: Floats) -> Ints:
        """A line below all the leaders at both ends of the range is below them throughout."""
        ends = np.array([alphas.min(), alphas.max()])
        floor = self.at(ends, leaders).min(axis=1, keepdims=True) - _ROUNDING
        contenders: Ints = self._scored[(self.at(ends, self._scored) >= floor).any(axis=0)]
        return contenders


def rank_terms(run: Run, terms: Sequence[str], filters: Filters) -> Iterator[Ranking | UnanswerableError]:
    """Each term's ranking in turn, or the reason why it has none."""
    for term in terms:
        try:
            yield Ranking(run, term, filters)
        except UnanswerableError as reason:
            yield reason


def _letters(term: str) -> str:
    return "".join(filter(str.isalnum, term))


def canonical(term: str, run: Run, filters: Filters) -> str:
    """The string that is scored for what a user typed."""
    if len(term) > LONGEST_TERM:
        raise UnanswerableError(f"A term can have at most {LONGEST_TERM} characters.")
    return run.corpus.lemma(normalise(term)) if filters.merge_inflections else normalise(term)
