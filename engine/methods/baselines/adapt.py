"""ADAPT: the cosine of skip-gram vectors. It is ClogP's scorer on other vectors, with no bonus for frequency."""

from dataclasses import dataclass

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.methods.base import Method
from kindof.engine.methods.clogp import CosineScorer, CosineSettings, fit
from kindof.engine.models.vectors.word_vectors import SkipGramSettings, vector_seconds


@dataclass(frozen=True)
class Settings(CosineSettings, SkipGramSettings):
    pass


def seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    return {**vector_seconds(corpus, settings), "ADAPT": 2}


METHOD = Method(
    name="adapt",
    title="ADAPT",
    explanation="The term's nearest words by skip-gram vectors.",
    version=2,
    settings=Settings,
    fit=fit,
    scorer=CosineScorer,
    tier="baseline",
    learns_from=("corpus", "pretrained model"),
    seconds=seconds,
)
