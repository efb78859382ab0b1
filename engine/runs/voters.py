"""A run as a voter in another. Its α is the method's default, so that no label reaches a run through tuning."""

from collections.abc import Sequence

import numpy as np

from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined.votes import DEPTH, Ballot, Votes, cast
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, rank_terms
from kindof.engine.runs.run import Run, what_is_lacking


class VotingRun:
    """Implements `Voter`, which says what each call does."""

    def __init__(self, run: Run, filters: Filters) -> None:
        self.title = run.title
        self.voters = run.voters
        self.learnt_from = run.learnt_from
        self.looks_up_lexicon = run.looks_up_lexicon
        self.sends = run.sends
        self._run = run
        self._filters = filters
        self._alphas = np.array([run.method.alpha.default if run.method.alpha else 0])

    def candidates(self) -> list[str]:
        return list(self._run.pool(self._filters).index)

    def table(self) -> Candidates:
        return self._run.pool(self._filters).table()

    def ballots(self, terms: Sequence[str]) -> list[Ballot]:
        rankings = rank_terms(self._run, terms, self._filters)
        return [self._ballot(ranking) if isinstance(ranking, Ranking) else Ballot({}) for ranking in rankings]

    def votes(self, terms: Sequence[str]) -> list[Votes]:
        return [cast(self._run.method.name, ballot) for ballot in self.ballots(terms)]

    def pending(self, terms: Sequence[str]) -> dict[str, str]:
        if not self._run.asks_chat_model:
            return {}
        reasons = {}
        for term, ranking in zip(terms, rank_terms(self._run, terms, self._filters), strict=True):
            lacking = what_is_lacking(ranking.scores if isinstance(ranking, Ranking) else ranking)
            if lacking:
                reasons[term] = lacking
        return reasons

    def explain(self, term: str, candidate: str) -> Evidence | None:
        try:
            ranking = Ranking(self._run, term, self._filters)
        except UnanswerableError:
            return None
        standing = inspection.standing(ranking, candidate, self._alphas)
        return inspection.evidence(ranking, standing)

    def scored_as(self, term: str, candidate: str) -> Pair:
        ranking = Ranking(self._run, term, self._filters)
        return ranking.scores.scored_as, inspection.standing(ranking, candidate, self._alphas).scored_as

    def saw_labels(self, term: str) -> bool:
        if self.learnt_from == ["corpus"]:
            return False
        try:
            ranking = Ranking(self._run, term, self._filters)
        except UnanswerableError:
            return False
        return self._run.saw_labels(ranking.term, ranking.scores)

    def load(self) -> None:
        self._run.pool(self._filters)
        self._run.load()

    def _ballot(self, ranking: Ranking) -> Ballot:
        (places,), (scores,) = ranking.tops(self._alphas, DEPTH)
        top = dict(zip(ranking.pool.names[places].tolist(), scores.tolist(), strict=True))
        scale = self._run.method.scale
        return Ballot(top, ranking.scores.scored_as, scale[1] if scale else None)
