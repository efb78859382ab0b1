"""SDSN as published: trained on a pair set, with sparse features (+SDF) and a lexicon's pairs (+AS) if asked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.lexicon_grades import allowed_beside, ensure_lexicon, load_lexicon
from kindof.engine.datasets.pair_sets import SCALE, Pair, texts_of, training_pairs
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Source
from kindof.engine.methods.graders.base import Learner, System, TrainingTask
from kindof.engine.methods.graders.metrics import best_threshold, figures
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.sdsn.settings import NetworkSettings
from kindof.engine.models.sdsn.vectors import mean_vectors
from kindof.engine.models.vectors.encoder_vectors import EncoderVectors, ensure_encoder_vectors
from kindof.engine.models.vectors.word_vectors import ensure_vectors, load_vectors
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import setting
from kindof.engine.store.artifacts import Artifact, Facts, Store

if TYPE_CHECKING:
    from kindof.engine.models.sdsn.features import SparseFeatures
    from kindof.engine.models.sdsn.grader_training import Examples


@dataclass(frozen=True)
class Settings(NetworkSettings):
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


class SDSNLearner(Learner):
    @staticmethod
    def gather(store: Store, task: TrainingTask, report: Report) -> dict[str, Artifact]:
        from kindof.engine.models.sdsn.features import ensure_spaces

        settings, corpus, pair_set = task.settings, task.corpus, task.pair_set
        models = {"lexicon": ensure_lexicon(store, settings.lexicon_words, report)} if settings.lexicon else {}
        if settings.vector_encoder:
            encoder = models["encoder"] = model_copies.ensure(store, settings.vector_encoder, report)
            lexicon = load_lexicon(models["lexicon"])[0] if settings.lexicon else []
            texts = texts_of([*pair_set.splits["train"].pairs, *lexicon])
            judged = sorted(set(texts_of(pair_set.judged_pairs)) - set(texts))
            shape = settings.encoder_layer, settings.encoder_dim
            models["vectors"] = ensure_encoder_vectors(store, encoder, texts, *shape, report, judged)
        elif corpus:
            models["vectors"] = ensure_vectors(store, corpus, settings, report)
        return models | (ensure_spaces(store, corpus, report) if corpus and settings.sparse_features else {})

    def train(self, seed: int, folder: Path, report: Report) -> Facts:
        import torch

        from kindof.engine.models.sdsn import grader_training
        from kindof.engine.models.sdsn.network import SDSN, save_networks

        settings, validation = self.settings, self.task.pair_set.splits["validation"]
        examples, gold = self._training
        features = 0 if examples.features is None else examples.features.shape[1]
        torch.manual_seed(seed)
        sizes = examples.vectors.shape[1], settings.mapping_dim, settings.hidden_dim
        network = SDSN(*sizes, settings.dropout, settings.gating, features)
        if features:
            network.standardise(torch.tensor(examples.features))

        def on_lexicon_epoch(epoch: int, loss: float) -> None:
            report(Progress("Learning WordNet's pairs", epoch, settings.lexicon_epochs, loss))

        def judge(epoch: int, loss: float) -> float:
            report(Progress("Training SDSN", epoch, training_loss=loss))
            found = figures(self._validation.grades(network), validation.gold, validation.graded, SCALE / 2)
            return found["spearman" if validation.graded else "AP" if settings.calibrate else "F1"]

        if settings.lexicon:
            grader_training.pretrain(network, *self._lexicon, settings.lexicon_epochs, on_lexicon_epoch)
        epochs = grader_training.train(network, examples, gold, settings, judge)
        if settings.calibrate and not validation.graded:
            network.centre_on(best_threshold(self._validation.grades(network), validation.gold > 0))
        save_networks([network], folder)
        lexicon_pairs = int(self._lexicon[0].usable.sum()) if settings.lexicon else 0
        return {"epochs": epochs, "training_pairs": int(examples.usable.sum()), "lexicon_pairs": lexicon_pairs}

    def grade(self, folder: Path, pairs: Sequence[Pair]) -> Floats:
        from kindof.engine.models.sdsn.network import load_networks

        return self._examples(pairs).grades(load_networks(folder)[0])

    @cached_property
    def _training(self) -> tuple["Examples", Floats]:
        return self._taught(*training_pairs(self.task.pair_set), "training pair")

    @cached_property
    def _lexicon(self) -> tuple["Examples", Floats]:
        allowed = allowed_beside(self.task.pair_set, self.settings.withhold_words)
        return self._taught(*load_lexicon(self.models["lexicon"], allowed), "WordNet pair")

    @cached_property
    def _validation(self) -> "Examples":
        return self._examples(self.task.pair_set.splits["validation"].pairs)

    def _taught(self, pairs: list[Pair], gold: Floats, noun: str) -> tuple["Examples", Floats]:
        if pairs and (examples := self._examples(pairs)).usable.any():
            return examples, gold
        raise KindofError(f"No {noun} has vectors for both its words. Choose another corpus, or set vector_encoder.")

    def _examples(self, pairs: Sequence[Pair]) -> "Examples":
        from kindof.engine.models.sdsn.grader_training import Examples

        texts = texts_of(pairs)
        row_of = {text: row for row, text in enumerate(texts)}
        rows = np.array([(row_of[term], row_of[candidate]) for term, candidate in pairs])
        features = self._features.of_pairs(*self._features.rows(texts)[rows].T) if self._features else None
        return Examples(self._embed(texts), rows, features)

    @cached_property
    def _embed(self) -> Callable[[Sequence[str]], Floats]:
        if "encoder" in self.models:
            return EncoderVectors(self.models["vectors"], self.models["encoder"])
        corpus, vectors = self.task.corpus, load_vectors(self.models["vectors"])
        assert corpus
        return lambda texts: mean_vectors(texts, corpus, vectors)

    @cached_property
    def _features(self) -> "SparseFeatures | None":
        from kindof.engine.models.sdsn.features import SparseFeatures

        corpus = self.task.corpus if self.settings.sparse_features else None
        return SparseFeatures(corpus, self.models, self.settings.sparse_contexts) if corpus else None


def _sources(settings: Settings) -> list[Source]:
    used: dict[Source, bool] = {
        "corpus": settings.sparse_features or not settings.vector_encoder,
        "pretrained model": bool(settings.vectors or settings.vector_encoder),
        "lexicon": settings.lexicon,
        "labels": True,
    }
    return [source for source in used if used[source]]


SYSTEM = System(
    name="sdsn",
    title="SDSN",
    explanation="A small network on frozen vectors of the two words.",
    version=1,
    settings=Settings,
    learner=SDSNLearner,
    learns_from=_sources,
)
