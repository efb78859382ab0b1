"""ClogP: `cos(v, w) + α log P(w)` on word2vec vectors. Here α rewards frequent candidates."""

from dataclasses import dataclass

from kindof.engine.arrays import Floats
from kindof.engine.candidates import Candidates
from kindof.engine.methods.base import Alpha, Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.models.word_vectors import (
    VectorSettings,
    ensure_vectors,
    load_vectors,
    vector_row,
    vector_seconds,
    words_with_vectors,
)
from kindof.engine.settings import setting


@dataclass(frozen=True)
class Settings(VectorSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)


def fit(fitting: Fitting) -> Fitted:
    corpus = fitting.corpus
    vectors = ensure_vectors(fitting.store, corpus, fitting.settings, fitting.report)
    ids = words_with_vectors(corpus, load_vectors(vectors))[: fitting.settings.candidates]
    fitting.tables.append("candidates", Candidates.of(corpus, corpus.words[ids]).columns())
    return Fitted({"vectors": vectors}, ("corpus", "pretrained model") if fitting.settings.vectors else ("corpus",), {})


class Cosines(Scorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        self._vectors = load_vectors(loading.model("vectors"))
        self._candidates = self._vectors[[self.corpus.ids[word] for word in loading.candidates.candidate]]

    def score(self, term: str) -> Scores:
        word = vector_row(term, self.corpus, self._vectors)
        return Scores(self._candidates @ self._vectors[word], self.corpus.words[word])

    def reverse(self, row: int) -> Floats:
        cosines: Floats = self._candidates @ self._candidates[row]
        return cosines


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
