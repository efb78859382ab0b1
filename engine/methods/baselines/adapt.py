"""ADAPT: the cosine of skip-gram vectors. It is ClogP's ranker on other vectors, with no bonus for frequency."""

from dataclasses import dataclass

from kindof.engine.methods.base import Method
from kindof.engine.methods.clogp import Cosines, CosineSettings, fit
from kindof.engine.models.vectors.word_vectors import SkipGramSettings, vector_seconds


@dataclass(frozen=True)
class Settings(CosineSettings, SkipGramSettings):
    pass


METHOD = Method(
    name="adapt",
    title="ADAPT",
    explanation="The term's nearest words by skip-gram vectors.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Cosines,
    tier="baseline",
    learns_from=("corpus", "pretrained model"),
    seconds=lambda corpus, settings: vector_seconds(corpus, settings) | {"ADAPT": 2},
)
