"""The pair encoder as a system: a pretrained encoder, fine-tuned on each pair read as one short text.

The network and its training are in `models/pretrained/pair_encoder.py`, imported on first use because it loads torch.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import Pair, training_pairs
from kindof.engine.errors import KindofError
from kindof.engine.methods.graders.base import Learner, System, TrainingTask
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import ENTAILMENT_MODEL, PINNED
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import setting
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.store.store import Store

if TYPE_CHECKING:
    from kindof.engine.models.pretrained.pair_encoder import PairEncoder


@dataclass(frozen=True)
class Settings:
    model: str = setting(ENTAILMENT_MODEL, "an encoder's name on the Hugging Face hub, or its folder", model=True)
    template: str = setting("{term} is a type of {candidate}", "the text that a pair is read as")
    layers: int = setting(8, "how many of the top layers are trained", low=1)
    rate: float = setting(6e-5, "peak learning rate", low=1e-9)
    batch: int = setting(32, "pairs in a step", low=1)
    epochs: int = setting(3, "passes over the train split", low=1)

    def __post_init__(self) -> None:
        has_both = "{term}" in self.template and "{candidate}" in self.template
        rest = self.template.replace("{term}", "", 1).replace("{candidate}", "", 1)
        if not has_both or "{" in rest or "}" in rest:
            raise KindofError("The setting template needs {term} and {candidate}, once each, and no other braces.")


class EncoderLearner(Learner):
    @staticmethod
    def ensure_models(store: Store, task: TrainingTask, report: Report) -> dict[str, Artifact]:
        return {"encoder": model_copies.ensure(store, task.settings.model, report)}

    def train(self, seed: int, folder: Path, report: Report) -> Facts:
        def on_step(step: int, steps: int, loss: float) -> None:
            report(Progress("Fine-tuning the encoder", step, steps, loss))

        pairs, gold = training_pairs(self.task.pair_set)
        encoder = self._untuned_encoder()
        encoder.fit(pairs, gold, self.settings, seed, Checkpoint.beside(folder), on_step)
        encoder.save(folder)
        return {"training_pairs": len(pairs)}

    def grade(self, folder: Path, pairs: Sequence[Pair]) -> Floats:
        encoder = self._untuned_encoder()
        encoder.load(folder)
        return encoder.grade(pairs)

    def _untuned_encoder(self) -> "PairEncoder":
        from kindof.engine.models.pretrained.pair_encoder import PairEncoder

        return PairEncoder(self.models["encoder"], self.settings.template, self.settings.layers)


SYSTEM = System(
    name="encoder",
    title="Pair encoder",
    explanation=(
        "A pretrained encoder, fine-tuned on the pair as one short text. "
        f"The default downloads {PINNED[ENTAILMENT_MODEL].megabytes} MB."
    ),
    version=1,
    settings=Settings,
    learner=EncoderLearner,
    learns_from=lambda settings: ["pretrained model", "labels"],
)
