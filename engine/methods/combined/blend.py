"""Blends: a weighted sum of several runs' votes, with one set of weights for every domain."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Answer, Evidence, Fitted, Fitting, Loading, Method, Scorer, Scores, Source
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined import voting
from kindof.engine.methods.combined.votes import Parts, Votes, align, default_weights

_CORPUS_METHODS = ("lm-measure", "clogp", "head-words", "patterns")


@dataclass(frozen=True)
class Settings:
    pass


def fit(fitting: Fitting) -> Fitted:
    candidates = Candidates.of(fitting.corpus, voting.all_candidates(fitting.voters))
    fitting.tables.append("candidates", candidates.columns())
    return Fitted({}, voting.learnt_from(fitting.voters), {"weights": default_weights(fitting.voters)})


class BlendScorer(Scorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._rows = loading.candidates.rows
        self._weights = loading.run.facts["weights"]

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        answers: list[Answer] = []
        for term, votes in zip(terms, voting.collect(self.loading.voters, terms), strict=True):
            if any(votes.values()):
                parts = self._parts(votes)
                answers.append(Scores(parts.total(len(self._rows), {}), term, parts=parts))
            else:
                answers.append(UnanswerableError("None of the blended methods has an answer for it."))
        return answers

    def explain(self, term: str, row: int) -> Evidence | None:
        """The evidence of the voter that gave the candidate most, among those that have any."""
        (votes,) = voting.collect(self.loading.voters, [term])
        shares = self._parts(votes).of(row, {})
        supporters = [method for method, share in shares.items() if share]
        candidate = self.loading.candidates.candidate[row]
        for method in sorted(supporters, key=lambda method: -shares[method]):
            if evidence := self.loading.voters[method].explain(term, candidate):
                return evidence
        return None

    def _parts(self, votes: dict[str, Votes]) -> Parts:
        candidates, aligned = align(votes)
        rows = np.array([self._rows[candidate] for candidate in candidates])
        return Parts(rows, aligned, self._weights)


def _blend(
    name: str,
    title: str,
    explanation: str,
    needs: tuple[str, ...],
    learns_from: tuple[Source, ...],
    tier: Literal["main", "baseline"] = "baseline",
) -> Method:
    return Method(
        name=name,
        title=title,
        explanation=explanation,
        version=1,
        settings=Settings,
        fit=fit,
        scorer=BlendScorer,
        learns_from=learns_from,
        needs=needs,
        tier=tier,
        reads_gold=True,
        seconds=lambda corpus, settings: {title: 15},
    )


METHOD = _blend(
    name="blend",
    title="Blend",
    explanation="The corpus methods and Cloze, voting together.",
    needs=(*_CORPUS_METHODS, "cloze"),
    learns_from=("corpus", "pretrained model"),
    tier="main",
)
CORPUS_ONLY = _blend(
    name="blend-corpus",
    title="Corpus blend",
    explanation="The methods that learn from your text alone, voting together.",
    needs=_CORPUS_METHODS,
    learns_from=("corpus",),
)
WITH_WORDNET = _blend(
    name="blend-wordnet",
    title="WordNet blend",
    explanation="Blend, with WordNet voting too.",
    needs=(*_CORPUS_METHODS, "cloze", "wordnet"),
    learns_from=("corpus", "pretrained model", "lexicon"),
)
