"""Someone else's system, as the lists in its SemEval prediction file."""

import hashlib
import json
from dataclasses import dataclass

from kindof.engine import advice
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scorer, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.settings import setting
from kindof.engine.store import tables


@dataclass(frozen=True)
class Settings:
    title: str = setting("", "the system's name")
    content: str = setting("", "a hash of its answers")


def content_hash(answers: dict[str, list[str]]) -> str:
    """As a setting, it gives a run with other answers another id."""
    return hashlib.sha256(json.dumps(answers).encode()).hexdigest()


def store_answers(answers: dict[str, list[str]], fitting: Fitting) -> Fitted:
    """Takes the place of the method's `fit` when a file is imported."""
    terms = []
    candidates = []
    ranks = []
    for term, term_answers in answers.items():
        for rank, candidate in enumerate(term_answers, 1):
            terms.append(term)
            candidates.append(candidate)
            ranks.append(rank)

    fitting.tables.append("answers", {"term": terms, "candidate": candidates, "rank": ranks})
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, candidates).columns())
    return Fitted(models={}, learnt_from=("unknown",), facts={})


def _refuse_to_build(fitting: Fitting) -> Fitted:
    raise KindofError(f"An imported system is not built. {advice.ADD_PREDICTIONS()}")


class ImportedScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._answers = tables.read(loading.run.folder, "FROM answers")
        self.terms = frozenset(self._answers["term"])

    def score(self, term: str) -> Scores:
        for_term = self._answers["term"] == term
        if not for_term.any():
            raise UnanswerableError("The imported file has no answers for this term.")
        candidates = self.loading.candidates
        rows = [candidates.rows[name] for name in self._answers["candidate"][for_term]]
        scores = SCORED_ANSWERS + 1 - self._answers["rank"][for_term]
        return Scores(candidates.dense(rows, scores), scored_as=term)


def answered_terms(scorer: Scorer) -> frozenset[str]:
    """The terms for which an imported run's file has answers."""
    assert isinstance(scorer, ImportedScorer)
    return scorer.terms


METHOD = Method(
    name="imported",
    title="Imported",
    explanation="Lists from a prediction file, as given. Scores only count down the ranks.",
    version=1,
    settings=Settings,
    fit=_refuse_to_build,
    scorer=ImportedScorer,
    tier="imported",
    learns_from=("unknown",),
)
