"""SDSN as a ranker: a network on frozen word vectors, trained on WordNet's pairs and a gold set's validation pairs.

A gold set's terms are withheld from the WordNet pairs. Each validation term is answered by a network that was
fine-tuned without it.
"""

import math
from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.models.counts.ppmi import space_seconds
from kindof.engine.models.sdsn.settings import NetworkSettings
from kindof.engine.models.vectors.word_vectors import load_vectors, vector_row, vector_seconds
from kindof.engine.settings import setting
from kindof.engine.store import tables


@dataclass(frozen=True)
class Settings(NetworkSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    validation_pairs: bool = setting(True, "learn from the gold set's validation pairs too")
    folds: int = setting(5, "folds of the validation split", low=2)
    steps: int | None = setting(None, "training steps on WordNet's pairs", kind=int, low=1)
    tuning_steps: int = setting(700, "further steps with the validation pairs", low=1)
    sdsn_rate: float = setting(5e-3, "peak learning rate", low=1e-6)
    dropout: float = setting(0.4, "share of input features dropped")


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.methods.sdsn_fitting import fit_ranker

    return fit_ranker(fitting)


class Ranker(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.models.sdsn.network import load_networks

        super().__init__(loading)
        folder = loading.run.folder
        self._vectors = load_vectors(loading.model("vectors"))
        candidates, self._sole_fold = tables.read(folder, "SELECT vector, sole_fold FROM candidates").values()
        self._fold_of = dict(zip(*tables.read(folder, "SELECT term, fold FROM folds").values(), strict=True))
        self._networks = load_networks(folder)
        self._candidates = self._networks[0].resident(candidates)
        self._features = None
        if (settings := Settings(**loading.run.spec.settings)).sparse_features:
            from kindof.engine.models.sdsn.features import SPACES, SparseFeatures

            spaces = {role: loading.model(role) for role in SPACES}
            self._features = SparseFeatures(self.corpus, spaces, settings.sparse_contexts)
            self._feature_rows = self._features.rows(loading.candidates.candidate.tolist())

    def score(self, term: str) -> Scores:
        word = vector_row(term, self.corpus, self._vectors)
        fold = self._fold_of.get(self.corpus.lemma(term), 0)
        features = self._features.of_term(self._row(word), self._feature_rows) if self._features else None
        grades = self._networks[fold].grade(self._vectors[word], self._candidates, features)
        if fold:
            grades[self._sole_fold == fold] = np.nan  # only held-out labels made these candidates
        return Scores(grades, self.corpus.words[word], held_out=fold > 0)

    def score_pair(self, term: str, candidate: str) -> float:
        word, row = vector_row(term, self.corpus, self._vectors), self.loading.candidates.rows.get(candidate)
        vector = (
            self._vectors[vector_row(candidate, self.corpus, self._vectors)] if row is None else self._candidates[row]
        )
        fold, features = self._fold_of.get(self.corpus.lemma(term), 0), None
        if fold and row is not None and self._sole_fold[row] == fold:
            return math.nan
        if self._features:
            features = self._features.of_pairs(np.array([self._row(word)]), self._features.rows([candidate]))
        return float(self._networks[fold].grade(self._vectors[word], vector[None], features)[0])

    def reverse(self, row: int) -> Floats:
        features = self._features.of_candidate(self._feature_rows, self._feature_rows[row]) if self._features else None
        return self._networks[0].grade(self._candidates, self._candidates[row], features)

    def _row(self, word: int) -> int:
        assert self._features
        return int(self._features.rows([self.corpus.words[word]])[0])


def _seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    words = corpus.vocabulary_size(settings.vector_min_count, len(corpus.words))
    pieces = {"encoding words": 10 + words / 800} if settings.vector_encoder else vector_seconds(corpus, settings)
    if settings.sparse_features:
        pieces |= space_seconds(corpus, "window") | space_seconds(corpus, "offset") | {"SDSN's sparse features": 200}
    return pieces | {"SDSN": 50}


METHOD = Method(
    name="sdsn",
    title="SDSN",
    explanation="A network's 0 to 10 grade of “is a kind of”, learnt from known pairs.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=Ranker,
    seconds=_seconds,
    learns_from=("corpus", "pretrained model", "lexicon", "labels"),
    scale=(0, 10),
    reads_gold=True,
    without_labels={"validation_pairs": False},
)
