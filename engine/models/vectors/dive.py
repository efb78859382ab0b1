"""DIVE: non-negative skip-gram vectors in which a general word's coordinates tend to cover a specific word's.

This module has the settings and the artifact. `dive_objective` says what is maximised, and `dive_training` how.
"""

from dataclasses import dataclass

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.models.counts.cooccurrences import CountSettings, count_seconds, ensure_counts
from kindof.engine.models.devices import device_setting
from kindof.engine.models.vectors.dive_objective import Objective
from kindof.engine.progress import Report
from kindof.engine.settings import narrowed, seed_setting, setting
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

_STARTING_SECONDS = 3
# At 100 dimensions
_SECONDS_A_WORD_AND_STEP = 0.7e-6
_SECONDS_A_TOKEN_AND_EPOCH = 1.2e-7


@dataclass(frozen=True)
class DiveSettings(CountSettings):
    dive_dim: int = setting(100, "DIVE: dimensions", low=1)
    dive_epochs: int = setting(15, "DIVE: pairs drawn, as a multiple of the distinct pairs", low=1)
    dive_steps: int = setting(400, "DIVE: updates that those draws are shared between", low=1)
    dive_rate: float = setting(0.05, "DIVE: first learning rate", low=1e-6)
    dive_negatives: int = setting(30, "DIVE: negative samples", low=1)
    dive_filter: float = setting(30.0, "DIVE: a pair is kept if tokens · count(v, c) ≥ this · count(v) · count(c)")
    device: str = device_setting()
    seed: int = seed_setting()


def ensure_dive(store: Store, corpus: Corpus, settings: DiveSettings, report: Report) -> Artifact:
    """The stored vectors, which are trained if they are missing. The table `vectors` has a row for each word id."""
    counts = ensure_counts(store, corpus, "window", report, settings)

    def make(draft: Draft) -> Facts:
        from kindof.engine.models.vectors.dive_training import train  # it imports torch

        objective = Objective.of(counts, corpus, settings.dive_filter, settings.dive_negatives)
        vectors, _ = train(
            objective,
            draft.folder,
            report,
            dim=settings.dive_dim,
            epochs=settings.dive_epochs,
            steps=settings.dive_steps,
            rate=settings.dive_rate,
            device=settings.device,
            seed=settings.seed,
        )
        columns = {"word": corpus.words[: len(vectors)], "vector": vectors, "norm": vectors.sum(axis=1)}
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", columns)
        return {"words": len(vectors), "pairs": len(objective.counts)}

    inputs = {"corpus": corpus.id, "counts": counts.id}
    return store.ensure(Spec("models", "dive", 1, inputs, narrowed(settings, DiveSettings)), make)


def load_norms(model: Artifact) -> Floats:
    """The L1 norm of each word id's vector."""
    return tables.read(model.folder, "SELECT norm FROM vectors")["norm"]


def dive_seconds(corpus: Corpus, settings: DiveSettings) -> dict[str, float]:
    """The estimated times of counting and training, by the name of the work."""
    words = min(len(corpus.words) / 2, settings.context_vocabulary)  # about half are too rare to be counted
    updating = _SECONDS_A_WORD_AND_STEP * words * settings.dive_steps
    drawing = _SECONDS_A_TOKEN_AND_EPOCH * corpus.size * settings.dive_epochs
    training = _STARTING_SECONDS + (updating + drawing) * settings.dive_dim / 100
    return {**count_seconds(corpus, "window"), "DIVE": training}
