"""A run as the input of another. Its α is the method's default, so that no label reaches a run through tuning."""

import numpy as np

from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Evidence
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run


class PinnedRun:
    def __init__(self, run: Run, filters: Filters) -> None:
        self._run, self._filters = run, filters
        self._alphas = np.array([run.method.alpha.default if run.method.alpha else 0])
        self.learnt_from, self.scale = run.learnt_from, run.method.scale

    def names(self) -> list[str]:
        return list(self._run.pool(self._filters).index)

    def top(self, term: str, k: int) -> dict[str, float]:
        if (ranking := self._ranking(term)) is None:
            return {}
        places, scores = ranking.tops(self._alphas, k)
        return dict(zip(ranking.pool.names[places[0]].tolist(), scores[0].tolist(), strict=True))

    def explain(self, term: str, candidate: str) -> Evidence | None:
        if (ranking := self._ranking(term)) is None:
            return None
        return inspection.evidence(ranking, inspection.standing(ranking, candidate, self._alphas))

    def saw_labels(self, term: str) -> bool:
        ranking = self._ranking(term) if self._run.learnt_from != ["corpus"] else None
        return ranking is not None and self._run.saw_labels(ranking.term, ranking.scores)

    def load(self) -> None:
        self._run.pool(self._filters)
        self._run.scorer  # noqa: B018

    def _ranking(self, term: str) -> Ranking | None:
        try:
            return Ranking(self._run, term, self._filters)
        except UnanswerableError:
            return None
