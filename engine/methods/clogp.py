"""ClogP: `cos(v, w) + α log P(w)` on word2vec vectors. Here α rewards frequent candidates."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Alpha, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.vectors.word_vectors import (
    VectorSettings,
    ensure_vectors,
    load_vectors,
    vector_row,
    vector_rows,
    vector_seconds,
    vector_sources,
    words_with_vectors,
)
from kindof.engine.settings import setting


@dataclass(frozen=True)
class CosineSettings:
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    phrase_terms: str = setting(
        "last-word", "a phrase takes its last word's vector, or the mean of its words'", choices=("last-word", "mean")
    )


@dataclass(frozen=True)
class Settings(CosineSettings, VectorSettings):
    pass


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    vectors = ensure_vectors(fitting.store, corpus, fitting.settings, fitting.report)
    ids = words_with_vectors(corpus, load_vectors(vectors))[: fitting.settings.candidates]
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[ids]).columns())
    return Fitted({"vectors": vectors}, vector_sources(fitting.settings), {})


class Cosines(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._vectors = load_vectors(loading.model("vectors"))
        self._mean = loading.run.spec.settings["phrase_terms"] == "mean"
        self._candidates = self._vectors[[self.corpus.ids[word] for word in loading.candidates.candidate]]

    def score(self, term: str) -> Scores:
        vector, scored_as = self._vector(term)
        return Scores(self._candidates @ vector, scored_as)

    def score_pair(self, term: str, candidate: str) -> float:
        return float(self._vector(term)[0] @ self._vector(candidate)[0])

    def sides(self, name: str) -> tuple[Floats, Floats]:
        """All of a phrase's words count, since phrases with one head must differ as candidates."""
        return (vector := self._vector(name, mean=True)[0]), vector

    def reverse(self, row: int) -> Floats:
        cosines: Floats = self._candidates @ self._candidates[row]
        return cosines

    def _vector(self, term: str, mean: bool = False) -> tuple[Floats, str]:
        """Of unit length, with the words that it was made from."""
        where = (term, self.corpus, self._vectors)
        words = vector_rows(*where) if mean or self._mean else [vector_row(*where)]
        total = self._vectors[words].sum(axis=0)
        return total / np.linalg.norm(total), " ".join(self.corpus.words[words])


METHOD = Method(
    name="clogp",
    title="ClogP",
    explanation="Words used like the term, with a bonus for frequent ones.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Cosines,
    alpha=Alpha(sign=1, low=0, high=0.5, step=0.005, default=0.1),
    seconds=lambda corpus, settings: vector_seconds(corpus, settings) | {"ClogP": 2},
    learns_from=("corpus", "pretrained model"),
)
