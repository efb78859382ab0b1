"""How a system that learns from a pair set describes itself.

A system is a way to learn, such as SDSN. A variant is a system with chosen settings on one pair set.
A grader is one trained network of a variant, from one seed.
"""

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
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.store.store import Store


@dataclass(frozen=True)
class TrainingTask:
    """What all seeds of a variant have in common."""

    pair_set: PairSet
    corpus: Corpus | None
    settings: Any


class Learner(ABC):
    """Trains a variant's graders and grades with them. What it works out for one seed may serve the next."""

    def __init__(self, task: TrainingTask, models: dict[str, Artifact]) -> None:
        self.task = task
        self.settings = task.settings
        self.models = models

    @staticmethod
    @abstractmethod
    def ensure_models(store: Store, task: TrainingTask, report: Report) -> dict[str, Artifact]:
        """The shared models that the task needs, by role. Those that are missing are built or fetched."""

    @abstractmethod
    def train(self, seed: int, folder: Path, report: Report) -> Facts:
        """Train a grader and write its weights to the folder. Returns facts for its record."""

    @abstractmethod
    def grade(self, folder: Path, pairs: Sequence[Pair]) -> Floats:
        """Grades from 0 to 10 by the grader in the folder; NaN for a pair that it cannot read."""


@dataclass(frozen=True)
class System(Described):
    learner: type[Learner]
    # What it learns from under the given settings. Its task has a corpus only if "corpus" is among these.
    learns_from: Callable[[Any], list[Source]]
