"""WΔS: `cos(v, w) · (‖w‖₁ - ‖v‖₁)`, with word2vec's cosine and the norms of DIVE vectors."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.vectors.dive import DiveSettings, dive_seconds, ensure_dive, load_norms
from kindof.engine.models.vectors.word_vectors import (
    VectorSettings,
    ensure_vectors,
    load_vectors,
    vector_row,
    vector_seconds,
    vector_sources,
    words_with_vectors,
)
from kindof.engine.settings import setting


@dataclass(frozen=True)
class Settings(DiveSettings, VectorSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)


def fit(fitting: Fitting) -> Fitted:
    corpus, settings = fitting.corpus, fitting.settings
    vectors = ensure_vectors(fitting.store, corpus, settings, fitting.report)
    dive = ensure_dive(fitting.store, corpus, settings, fitting.report)
    ids = words_with_vectors(corpus, load_vectors(vectors)[: dive.facts["words"]])[: settings.candidates]
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[ids]).columns())
    return Fitted({"vectors": vectors, "dive": dive}, vector_sources(settings), {})


class WeightedGaps(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._norms = load_norms(loading.model("dive"))
        self._vectors = load_vectors(loading.model("vectors"))[: len(self._norms)]
        self._ids = np.array([self.corpus.ids[word] for word in loading.candidates.candidate])
        self._candidates, self._candidate_norms = self._vectors[self._ids], self._norms[self._ids]

    def score(self, term: str) -> Scores:
        word = vector_row(term, self.corpus, self._vectors)
        return Scores(self._measure(word, self._candidates, self._candidate_norms), self.corpus.words[word])

    def score_pair(self, term: str, candidate: str) -> float:
        word, other = (vector_row(text, self.corpus, self._vectors) for text in (term, candidate))
        return float(self._measure(word, self._vectors[[other]], self._norms[[other]])[0])

    def reverse(self, row: int) -> Floats:
        return -self._measure(self._ids[row], self._candidates, self._candidate_norms)

    def _measure(self, word: int, vectors: Floats, norms: Floats) -> Floats:
        scores: Floats = vectors @ self._vectors[word] * (norms - self._norms[word])
        return scores


METHOD = Method(
    name="wds",
    title="WΔS",
    explanation="Words used like the term, weighted by how much broader their contexts are.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=WeightedGaps,
    tier="baseline",
    learns_from=("corpus", "pretrained model"),
    seconds=lambda corpus, settings: vector_seconds(corpus, settings) | dive_seconds(corpus, settings) | {"WΔS": 2},
)
