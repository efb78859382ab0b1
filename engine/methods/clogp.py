"""ClogP: `cos(v, w) + α log P(w)`, for a term v and a candidate w, on word2vec vectors.

A method has four parts: its settings, a `fit` function that writes a run, a scorer that reads
the run back, and a `Method` that describes the three. The scorer gives only the raw score, here the cosine. Ranking
adds the α term and applies the filters.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import takes_last_word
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
    """The settings that do not depend on how the vectors are trained. ADAPT has them too."""

    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    phrase_terms: str = setting(
        "head",
        "a phrase takes its head's vector, its last word's, or the mean of its words'",
        choices=("head", "last-word", "mean"),
    )


@dataclass(frozen=True)
class Settings(CosineSettings, VectorSettings):
    pass


def fit(fitting: Fitting) -> Fitted:
    """Every run must write a `candidates` table. The vectors are stored apart, so that other runs can share them."""
    corpus = fitting.corpus
    settings = fitting.settings
    model = ensure_vectors(fitting.store, corpus, settings, fitting.report)

    word_ids = words_with_vectors(corpus, load_vectors(model))[: settings.candidates]
    candidates = Candidates.of(corpus, corpus.words[word_ids])
    fitting.tables.append("candidates", candidates.columns())
    return Fitted(models={"vectors": model}, learnt_from=vector_sources(settings), facts={})


class CosineScorer(TermByTermScorer):
    """Only `score` is required. Each of the other methods lets a further feature use the run."""

    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._averages_phrases = loading.run.spec.settings["phrase_terms"] == "mean"
        self._by_last_word = takes_last_word(loading.run)
        self._vectors = load_vectors(loading.model("vectors"))  # (words, dim), of unit length
        candidate_ids = [self.corpus.ids[word] for word in loading.candidates.candidate]
        self._candidate_vectors = self._vectors[candidate_ids]  # (candidates, dim)

    def score(self, term: str) -> Scores:
        word_ids = self._word_ids(term)
        cosines = self._candidate_vectors @ self._mean_direction(word_ids)
        return Scores(cosines, scored_as=self._words(word_ids))

    def score_pair(self, term: str, candidate: str) -> float:
        term_vector = self._mean_direction(self._word_ids(term))
        candidate_vector = self._mean_direction(self._word_ids(candidate))
        return float(term_vector @ candidate_vector)

    def read_term(self, term: str) -> Scores:
        return Scores.empty(self._words(self._word_ids(term)))

    def reverse(self, row: int) -> Floats:
        cosines: Floats = self._candidate_vectors @ self._candidate_vectors[row]
        return cosines

    def _word_ids(self, term: str) -> list[int]:
        """The words that stand for the term. Raises UnanswerableError, with the reason, if none has a vector."""
        if self._averages_phrases:
            return vector_rows(term, self.corpus, self._vectors)
        return [vector_row(term, self.corpus, self._vectors, self._by_last_word)]

    def _words(self, word_ids: list[int]) -> str:
        return " ".join(self.corpus.words[word_ids])

    def _mean_direction(self, word_ids: list[int]) -> Floats:
        """The mean of the words' vectors, scaled to unit length."""
        total: Floats = self._vectors[word_ids].sum(axis=0)
        return total / np.linalg.norm(total)


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    """For the estimate that is shown before a build."""
    return {**vector_seconds(corpus, settings), "ClogP": 2}


METHOD = Method(
    name="clogp",
    title="ClogP",
    explanation="Words used like the term, with a bonus for frequent ones.",
    version=3,
    settings=Settings,
    fit=fit,
    scorer=CosineScorer,
    alpha=Alpha(sign=1, low=0, high=0.5, step=0.005, default=0.1),
    seconds=seconds,
    learns_from=("corpus", "pretrained model"),  # the latter only when a vector file replaces word2vec
)
