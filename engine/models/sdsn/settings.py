"""SDSN's settings: for the network and its inputs, and for training it as a ranker or as a grader."""

from dataclasses import dataclass

from kindof.engine.errors import KindofError
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.models.vectors.word_vectors import VectorSettings
from kindof.engine.settings import setting

NO_FOLD = 0  # a ranker numbers the folds of the validation split from 1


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

    @property
    def has_pretrained_vectors(self) -> bool:
        return bool(self.vectors or self.vector_encoder)


@dataclass(frozen=True)
class RankerSettings(NetworkSettings):
    vector_encoder: str = setting(SENTENCE_ENCODER, "the encoder of the vectors; empty for word2vec", model=True)
    encoder_dim: int = setting(200, "principal components kept of the encoder's vectors", low=1)
    candidates: int = setting(20_000, "how many of the most frequent words are candidates", low=1)
    phrase_candidates: int = setting(3000, "with an encoder: how many of the most frequent phrases are, too")
    lexicon_nouns: int = setting(15_000, "with an encoder: how many of WordNet's nouns it learns from", low=1)
    validation_pairs: bool = setting(True, "learn from the gold set's validation pairs too")
    shortlist: int = setting(1000, "how many candidates are graded for each term; 0 for all")
    folds: int = setting(3, "folds of the validation split", low=2)
    steps: int | None = setting(None, "training steps on WordNet's pairs", kind=int, low=1)
    tuning_steps: int = setting(300, "further steps with all the validation pairs", low=1)
    sdsn_rate: float = setting(4e-3, "peak learning rate on WordNet's pairs", low=1e-6)
    dropout: float = setting(0.25, "share of input features dropped")

    def __post_init__(self) -> None:
        if self.vectors and self.vector_encoder == SENTENCE_ENCODER:
            object.__setattr__(self, "vector_encoder", "")  # a vector file takes the place of the default
        super().__post_init__()


@dataclass(frozen=True)
class GraderSettings(NetworkSettings):
    lexicon: bool = setting(False, "+AS: first learn from WordNet's pairs, without the pair set's own")
    withhold_words: bool = setting(False, "+AS: also leave out every pair with a validation or test word")
    lexicon_words: int = setting(15_000, "+AS: among how many of WordNet's commonest words", low=10)
    lexicon_epochs: int = setting(3, "+AS: passes over WordNet's pairs", low=1)
    calibrate: bool = setting(False, "yes/no pairs: move the validation split's best threshold to grade 5")
    dropout: float = setting(0.5, "share of input features dropped")
    rate: float = setting(1.0, "AdaDelta's learning rate", low=1e-6)
    batch: int = setting(32, "pairs in a step", low=1)
    epochs: int = setting(300, "most passes over the train split", low=1)
    patience: int = setting(7, "passes without a better validation figure before it stops", low=1)
