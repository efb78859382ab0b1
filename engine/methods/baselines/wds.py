"""WΔS: `cos(v, w) · (‖w‖₁ - ‖v‖₁)`, with word2vec's cosine and the norms of DIVE vectors."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import phrase_rule, takes_last_word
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
    phrase_terms: str = phrase_rule()


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    settings = fitting.settings
    vectors = ensure_vectors(fitting.store, corpus, settings, fitting.report)
    dive = ensure_dive(fitting.store, corpus, settings, fitting.report)

    in_both_models = words_with_vectors(corpus, load_vectors(vectors)[: dive.facts["words"]])
    word_ids = in_both_models[: settings.candidates]
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[word_ids]).columns())
    return Fitted(models={"vectors": vectors, "dive": dive}, learnt_from=vector_sources(settings), facts={})


class WDSScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._norms = load_norms(loading.model("dive"))
        self._vectors = load_vectors(loading.model("vectors"))[: len(self._norms)]
        self._candidate_ids = np.array([self.corpus.ids[word] for word in loading.candidates.candidate])
        self._candidate_vectors = self._vectors[self._candidate_ids]
        self._candidate_norms = self._norms[self._candidate_ids]

    def score(self, term: str) -> Scores:
        word_id = self._word_id(term)
        raw = self._measure(word_id, self._candidate_vectors, self._candidate_norms)
        return Scores(raw, scored_as=self.corpus.words[word_id])

    def score_pair(self, term: str, candidate: str) -> float:
        term_id = self._word_id(term)
        candidate_id = self._word_id(candidate)
        (score,) = self._measure(term_id, self._vectors[[candidate_id]], self._norms[[candidate_id]])
        return float(score)

    def reverse(self, row: int) -> Floats:
        # Swapping term and candidate changes only the sign.
        return -self._measure(self._candidate_ids[row], self._candidate_vectors, self._candidate_norms)

    def _word_id(self, term: str) -> int:
        return vector_row(term, self.corpus, self._vectors, takes_last_word(self.loading.run))

    def _measure(self, term_id: int, vectors: Floats, norms: Floats) -> Floats:
        """The term's score for the candidates that have these vectors and DIVE norms."""
        cosines = vectors @ self._vectors[term_id]
        scores: Floats = cosines * (norms - self._norms[term_id])
        return scores


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    return {**vector_seconds(corpus, settings), **dive_seconds(corpus, settings), "WΔS": 2}


METHOD = Method(
    name="wds",
    title="WΔS",
    explanation="Words used like the term, weighted by how much broader their contexts are.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=WDSScorer,
    tier="baseline",
    learns_from=("corpus", "pretrained model"),
    seconds=seconds,
)
