"""SDSN as published: trained on a pair set, with sparse features (+SDF) and WordNet's pairs (+AS) if asked.

The network and its training are in `models/sdsn`, which is imported on first use because it loads torch.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import MIDDLE_GRADE, Pair
from kindof.engine.methods.base import Source
from kindof.engine.methods.graders.base import Learner, System, TrainingTask
from kindof.engine.methods.graders.metrics import best_threshold, figures
from kindof.engine.models.sdsn.settings import GraderSettings
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.store.store import Store

if TYPE_CHECKING:
    from kindof.engine.models.sdsn.grader_inputs import GraderInputs


class SDSNLearner(Learner):
    @staticmethod
    def ensure_models(store: Store, task: TrainingTask, report: Report) -> dict[str, Artifact]:
        from kindof.engine.models.sdsn.grader_inputs import ensure_grader_models

        return ensure_grader_models(store, task.pair_set, task.corpus, task.settings, report)

    def train(self, seed: int, folder: Path, report: Report) -> Facts:
        from kindof.engine.models.sdsn.grader_training import train_grader
        from kindof.engine.models.sdsn.network import save_networks

        network, facts = train_grader(self._inputs, self.settings, seed, self._rate_validation, report)
        validation = self.task.pair_set.splits["validation"]
        if self.settings.calibrate and not validation.graded:
            grades = self._inputs.validation.grades(network)
            network.centre_on(best_threshold(grades, validation.truth))
        save_networks([network], folder)
        return facts

    def grade(self, folder: Path, pairs: Sequence[Pair]) -> Floats:
        from kindof.engine.models.sdsn.network import load_networks

        network = load_networks(folder)[0]
        return self._inputs.examples(pairs).grades(network)

    @cached_property
    def _inputs(self) -> "GraderInputs":
        from kindof.engine.models.sdsn.grader_inputs import GraderInputs

        return GraderInputs(self.task.pair_set, self.task.corpus, self.settings, self.models)

    def _rate_validation(self, grades: Floats) -> float:
        """The figure by which the best epoch is chosen."""
        validation = self.task.pair_set.splits["validation"]
        by_metric = figures(grades, validation.gold, validation.graded, MIDDLE_GRADE)
        if validation.graded:
            return by_metric["spearman"]
        if self.settings.calibrate:
            return by_metric["AP"]  # the threshold is set afterwards, so only the order of the pairs counts
        return by_metric["F1"]


def _learns_from(settings: GraderSettings) -> list[Source]:
    sources: list[Source] = []
    if settings.sparse_features or not settings.vector_encoder:
        sources.append("corpus")
    if settings.has_pretrained_vectors:
        sources.append("pretrained model")
    if settings.lexicon:
        sources.append("lexicon")
    sources.append("labels")
    return sources


SYSTEM = System(
    name="sdsn",
    title="SDSN",
    explanation="A small network on frozen vectors of the two words.",
    version=2,
    settings=GraderSettings,
    learner=SDSNLearner,
    learns_from=_learns_from,
)
