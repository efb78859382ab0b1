"""Someone else's system, as the lists in its SemEval prediction file."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kindof.engine.datasets.answers import ANSWERS, tidy_answers
from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.settings import setting
from kindof.engine.store import tables


@dataclass(frozen=True)
class Settings:
    title: str = setting("", "the system's name")
    content: str = setting("", "a hash of its answers")


def content_hash(answers: dict[str, list[str]]) -> str:
    return hashlib.sha256(json.dumps(answers).encode()).hexdigest()


def pair_up(terms: Sequence[str], lines: list[list[str]], file_name: str) -> dict[str, list[str]]:
    while len(lines) > len(terms) and not lines[-1]:
        lines.pop()
    if len(lines) != len(terms):
        raise KindofError(
            f"{file_name} has {len(lines):,} lines but the split has {len(terms):,} terms. "
            "It needs one line a term, in the split's order; leave a line empty for a term with no answer."
        )
    if not any(lines):
        raise KindofError(f"{file_name} holds no answers.")
    return {term: tidy_answers(line) for term, line in zip(terms, lines, strict=True)}


def store_answers(answers: dict[str, list[str]], fitting: Fitting) -> Fitted:
    rows = [(term, answer, rank) for term, given in answers.items() for rank, answer in enumerate(given, 1)]
    terms, candidates, ranks = zip(*rows, strict=True)
    fitting.tables.append("answers", {"term": terms, "candidate": candidates, "rank": ranks})
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, candidates).columns())
    return Fitted({}, ("unknown",), {})


def _refuse(fitting: Fitting) -> Fitted:
    raise KindofError("An imported system is not built. Add its file with `kindof predictions add`.")


class Lists(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._answers = tables.read(loading.run.folder, "FROM answers")

    def score(self, term: str) -> Scores:
        own = self._answers["term"] == term
        if not own.any():
            raise UnanswerableError("The imported file has no answers for this term.")
        raw = np.full(len(self.loading.candidates), np.nan, np.float32)
        rows = [self.loading.candidates.rows[candidate] for candidate in self._answers["candidate"][own]]
        raw[rows] = ANSWERS + 1 - self._answers["rank"][own]
        return Scores(raw, term)


METHOD = Method(
    name="imported",
    title="Imported",
    explanation="Lists from a prediction file, as given. Scores only count down the ranks.",
    version=1,
    settings=Settings,
    fit=_refuse,
    scorer=Lists,
    tier="imported",
    learns_from=("unknown",),
)
