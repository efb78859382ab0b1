"""Blends: a weighted sum of several runs' votes, with one set of weights for every domain.

A run votes for its top candidates. Where its scores are absolute the vote is the score, and otherwise it falls with
the rank, since scores of different methods do not compare.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import (
    Evidence,
    Fitted,
    Fitting,
    Input,
    Loading,
    Method,
    Parts,
    Scores,
    Source,
    TermByTermScorer,
)
from kindof.engine.methods.candidates import Candidates

DEPTH = 100  # candidates taken from each run
# Method -> its weight, and the rank at which its vote has halved. Chosen on validation splits.
VOTES = {
    "head-words": (1.0, 0),
    "patterns": (0.8, 3),
    "lm-measure": (0.2, 3),
    "clogp": (0.05, 3),
    "cloze": (0.5, 5),
    "wordnet": (1.5, 0),
}
_CORPUS = ("lm-measure", "clogp", "head-words", "patterns")
_SOURCES: tuple[Source, ...] = ("corpus", "pretrained model", "lexicon", "labels")


@dataclass(frozen=True)
class Settings:
    pass


def votes(name: str, run: Input, term: str) -> dict[str, float]:
    """Between 0 and 1, before weighting."""
    top = run.top(term, DEPTH)
    if run.scale:
        return {candidate: score / run.scale[1] for candidate, score in top.items()}
    half = VOTES[name][1]
    return {candidate: half / (half + place) for place, candidate in enumerate(top)}


def learnt_through(inputs: dict[str, Input], *own: Source) -> tuple[Source, ...]:
    used = {*own, *(source for run in inputs.values() for source in run.learnt_from)}
    return tuple(source for source in _SOURCES if source in used)


def fit(fitting: Fitting) -> Fitted:
    names = (name for run in fitting.inputs.values() for name in run.names())
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, names).columns())
    return Fitted({}, learnt_through(fitting.inputs), {"weights": {name: VOTES[name][0] for name in fitting.inputs}})


class Fusion(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._rows = loading.candidates.rows
        for run in loading.inputs.values():
            run.load()

    def score(self, term: str) -> Scores:
        cast = {name: votes(name, run, term) for name, run in self.loading.inputs.items()}
        voted = list(dict.fromkeys(candidate for given in cast.values() for candidate in given))
        if not voted:
            raise UnanswerableError("None of the blended methods has an answer for it.")
        shares: dict[str, Floats] = {
            name: np.array([given.get(one, 0) for one in voted]) for name, given in cast.items()
        }
        parts = Parts(np.array([self._rows[name] for name in voted]), shares, self.loading.run.facts["weights"])
        return Scores(parts.total(len(self._rows), {}), term, parts=parts)

    def explain(self, term: str, row: int) -> Evidence | None:
        """The evidence of the method that gave it most, among those that have any."""
        parts = self.score(term).parts
        shares = parts.of(row, {}) if parts else {}
        order = sorted((name for name in shares if shares[name]), key=lambda name: -shares[name])
        candidate = self.loading.candidates.candidate[row]
        return next(filter(None, (self.loading.inputs[name].explain(term, candidate) for name in order)), None)


def _blend(name: str, title: str, explanation: str, needs: tuple[str, ...], sources: int) -> Method:
    return Method(
        name=name,
        title=title,
        explanation=explanation,
        version=1,
        settings=Settings,
        fit=fit,
        scorer=Fusion,
        learns_from=_SOURCES[:sources],
        needs=needs,
        tier="main" if name == "blend" else "baseline",
        reads_gold=True,
        seconds=lambda corpus, settings: {title: 15},
    )


METHOD = _blend("blend", "Blend", "The corpus methods and Cloze, voting together.", (*_CORPUS, "cloze"), 2)
CORPUS_ONLY = _blend(
    "blend-corpus", "Corpus blend", "The methods that learn from your text alone, voting together.", _CORPUS, 1
)
WITH_WORDNET = _blend(
    "blend-wordnet", "WordNet blend", "Blend, with WordNet voting too.", (*_CORPUS, "cloze", "wordnet"), 3
)
