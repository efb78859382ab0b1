"""The settings that SDSN has both as a ranker and on a pair set."""

from dataclasses import dataclass

from kindof.engine.errors import KindofError
from kindof.engine.models.vectors.word_vectors import VectorSettings
from kindof.engine.settings import setting


@dataclass(frozen=True)
class NetworkSettings(VectorSettings):
    vector_encoder: str = setting("", "a pretrained encoder whose vectors replace word2vec's", model=True)
    encoder_layer: str = setting("output", "its output states or its input embeddings", choices=("output", "input"))
    encoder_dim: int = setting(150, "principal components kept of the encoder's vectors", low=1)
    gating: bool = setting(True, "each word gates the other's vector")
    sparse_features: bool = setting(False, "+SDF: features from two PPMI spaces of the corpus")
    sparse_contexts: int = setting(1000, "+SDF: how many of a word's strongest contexts count", low=1)
    mapping_dim: int = setting(300, "size of the mapped vectors", low=1)
    hidden_dim: int = setting(100, "size of the hidden layer", low=1)

    def __post_init__(self) -> None:
        if self.vectors and self.vector_encoder:
            raise KindofError("SDSN takes its vectors from one source. Leave out either vectors or vector_encoder.")
