"""What a system that learns from a pair set is. One of its trained networks, for one seed, is a grader."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.pair_sets import Pair, PairSet
from kindof.engine.methods.base import Described, Source
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact, Facts, Store


@dataclass(frozen=True)
class TrainingTask:
    """What all seeds of a variant have in common."""

    pair_set: PairSet
    corpus: Corpus | None
    settings: Any


class Learner(ABC):
    """Trains graders and scores with them. What it works out for one seed may serve the next."""

    def __init__(self, task: TrainingTask, models: dict[str, Artifact]) -> None:
        self.task, self.settings, self.models = task, task.settings, models

    @staticmethod
    @abstractmethod
    def gather(store: Store, task: TrainingTask, report: Report) -> dict[str, Artifact]:
        """The shared models that it needs, by role."""

    @abstractmethod
    def train(self, seed: int, folder: Path, report: Report) -> Facts:
        """Write a grader's weights to the folder."""

    @abstractmethod
    def grade(self, folder: Path, pairs: Sequence[Pair]) -> Floats:
        """From 0 to 10, by the grader in the folder; NaN for a pair that it cannot read."""


@dataclass(frozen=True)
class System(Described):
    learner: type[Learner]
    # Given the settings. A system is given a corpus only if "corpus" is among them.
    learns_from: Callable[[Any], list[Source]]
