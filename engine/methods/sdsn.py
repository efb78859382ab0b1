"""SDSN as a ranker: a network on frozen word vectors, trained on WordNet's pairs and a gold set's validation pairs.

A gold set's terms are withheld from the WordNet pairs. Each validation term is answered by a network that was
fine-tuned without it.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Fitted, Fitting, Loading, Method, Scorer, Scores
from kindof.engine.models.word_vectors import VectorSettings, load_vectors, vector_row, vector_seconds
from kindof.engine.settings import setting
from kindof.engine.store import tables


@dataclass(frozen=True)
class Settings(VectorSettings):
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    validation_pairs: bool = setting(True, "learn from the gold set's validation pairs too")
    folds: int = setting(5, "folds of the validation split", low=2)
    steps: int | None = setting(None, "training steps on WordNet's pairs", kind=int, low=1)
    tuning_steps: int = setting(700, "further steps with the validation pairs", low=1)
    sdsn_rate: float = setting(5e-3, "peak learning rate", low=1e-6)
    mapping_dim: int = setting(300, "size of the mapped vectors", low=1)
    hidden_dim: int = setting(100, "size of the hidden layer", low=1)
    dropout: float = setting(0.4, "share of input features dropped")


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.methods.sdsn_fitting import fit_ranker

    return fit_ranker(fitting)


class Grader(Scorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.models.sdsn import load_networks

        super().__init__(loading)
        folder = loading.run.folder
        self._vectors = load_vectors(loading.model("vectors"))
        self._candidates, self._sole_fold = tables.read(folder, "SELECT vector, sole_fold FROM candidates").values()
        self._fold_of = dict(zip(*tables.read(folder, "SELECT term, fold FROM folds").values(), strict=True))
        self._networks = load_networks(folder)

    def score(self, term: str) -> Scores:
        word = vector_row(term, self.corpus, self._vectors)
        fold = self._fold_of.get(self.corpus.lemma(term), 0)
        grades = self._networks[fold].grade(self._vectors[word], self._candidates)
        if fold:
            grades[self._sole_fold == fold] = np.nan  # only held-out labels made these candidates
        return Scores(grades, self.corpus.words[word], held_out=fold > 0)

    def score_pair(self, term: str, candidate: str) -> float:
        words = [vector_row(text, self.corpus, self._vectors) for text in (term, candidate)]
        network = self._networks[self._fold_of.get(self.corpus.lemma(term), 0)]
        return float(network.grade(self._vectors[words[0]], self._vectors[words[1:]])[0])

    def reverse(self, row: int) -> Floats:
        return self._networks[0].grade(self._candidates, self._candidates[row])


METHOD = Method(
    name="sdsn",
    title="SDSN",
    explanation="A network's 0 to 10 grade of “is a kind of”, learnt from known pairs.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=Grader,
    seconds=lambda corpus, settings: vector_seconds(corpus, settings) | {"SDSN": 50},
    learns_from=("corpus", "pretrained model", "lexicon", "labels"),
    scale=(0, 10),
    reads_gold=True,
    without_labels={"validation_pairs": False},
)
