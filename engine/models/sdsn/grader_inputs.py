"""What an SDSN grader reads: a pair set's pairs, and WordNet's (+AS), as vectors and sparse features (+SDF)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.lexicon_grades import allowed_beside, ensure_lexicon, load_lexicon
from kindof.engine.datasets.pair_sets import Pair, PairSet, texts_of, training_pairs
from kindof.engine.errors import KindofError
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.sdsn.features import SparseFeatures, ensure_spaces
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.sdsn.settings import GraderSettings
from kindof.engine.models.sdsn.vectors import mean_vectors
from kindof.engine.models.vectors.encoder_vectors import EncoderVectors, ensure_encoder_vectors
from kindof.engine.models.vectors.word_vectors import ensure_vectors, load_vectors
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store


@dataclass(frozen=True)
class Examples:
    """Pairs in the form that the network takes."""

    vectors: Floats  # (texts, dim); zeros for a text that has no vector
    rows: Ints  # (pairs, 2): of the term and the candidate in `vectors`
    features: Floats | None  # (pairs, FEATURES)

    @property
    def usable(self) -> Bools:
        """For each pair, whether both sides have a vector."""
        has_vector = np.asarray(self.vectors.any(axis=1))
        return np.asarray(has_vector[self.rows].all(axis=1))

    def grades(self, network: SDSN) -> Floats:
        """Each pair's grade, or NaN if it is not usable."""
        terms = self.vectors[self.rows[:, 0]]
        candidates = self.vectors[self.rows[:, 1]]
        grades = network.grade(terms, candidates, self.features)
        return np.where(self.usable, grades, np.nan)


def ensure_grader_models(
    store: Store, pair_set: PairSet, corpus: Corpus | None, settings: GraderSettings, report: Report
) -> dict[str, Artifact]:
    """The shared models that the settings call for, by role."""
    models = {}
    lexicon_pairs: list[Pair] = []
    if settings.lexicon:
        models["lexicon"] = ensure_lexicon(store, settings.lexicon_words, report)

    if settings.vector_encoder:
        models["encoder"] = model_copies.ensure(store, settings.vector_encoder, report)
        if settings.lexicon:
            lexicon_pairs, _ = load_lexicon(models["lexicon"])
        training_texts = texts_of([*pair_set.splits["train"].pairs, *lexicon_pairs])
        # The texts that it is judged on get vectors too, but have no say in the principal components.
        judged_texts = sorted(set(texts_of(pair_set.judged_pairs)) - set(training_texts))
        models["vectors"] = ensure_encoder_vectors(
            store, models["encoder"], training_texts, settings.encoder_layer, settings.encoder_dim, report, judged_texts
        )
    elif corpus:
        models["vectors"] = ensure_vectors(store, corpus, settings, report)

    if corpus and settings.sparse_features:
        models |= ensure_spaces(store, corpus, report)
    return models


class GraderInputs:
    """Turns pairs into examples. Each set of examples is made on first use, and then serves every seed."""

    def __init__(
        self, pair_set: PairSet, corpus: Corpus | None, settings: GraderSettings, models: Mapping[str, Artifact]
    ) -> None:
        self._pair_set = pair_set
        self._corpus = corpus
        self._settings = settings
        self._models = models

    @cached_property
    def training(self) -> tuple[Examples, Floats]:
        """The pair set's training pairs, and their gold grades."""
        pairs, gold = training_pairs(self._pair_set)
        return self._examples_to_learn(pairs, "training pair"), gold

    @cached_property
    def lexicon(self) -> tuple[Examples, Floats]:
        """WordNet's pairs that give nothing of the pair set away, and their gold grades."""
        is_allowed = allowed_beside(self._pair_set, self._settings.withhold_words)
        pairs, gold = load_lexicon(self._models["lexicon"], is_allowed)
        return self._examples_to_learn(pairs, "WordNet pair"), gold

    @cached_property
    def validation(self) -> Examples:
        return self.examples(self._pair_set.splits["validation"].pairs)

    def examples(self, pairs: Sequence[Pair]) -> Examples:
        texts = texts_of(pairs)
        row_of = {text: row for row, text in enumerate(texts)}
        rows = np.array([(row_of[term], row_of[candidate]) for term, candidate in pairs])

        features = None
        if self._features:
            sparse_rows = self._features.rows(texts)[rows]
            features = self._features.of_pairs(sparse_rows[:, 0], sparse_rows[:, 1])
        return Examples(self._embed(texts), rows, features)

    def _examples_to_learn(self, pairs: Sequence[Pair], noun: str) -> Examples:
        """Raises KindofError unless one of them is usable. `noun` is what the message calls a pair."""
        if pairs:
            examples = self.examples(pairs)
            if examples.usable.any():
                return examples
        raise KindofError(f"No {noun} has vectors for both its words. Choose another corpus, or set vector_encoder.")

    @cached_property
    def _embed(self) -> Callable[[Sequence[str]], Floats]:
        if "encoder" in self._models:
            return EncoderVectors(self._models["vectors"], self._models["encoder"])
        assert self._corpus
        return partial(mean_vectors, corpus=self._corpus, vectors=load_vectors(self._models["vectors"]))

    @cached_property
    def _features(self) -> SparseFeatures | None:
        if self._corpus and self._settings.sparse_features:
            return SparseFeatures(self._corpus, self._models, self._settings.sparse_contexts)
        return None
