"""A grader: one system trained on a pair set with one seed. How one is identified, made and asked."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

import numpy as np

from kindof.engine import settings
from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.grading.scores import write_scores
from kindof.engine.methods.graders import encoder as encoder_pairs
from kindof.engine.methods.graders import sdsn as sdsn_pairs
from kindof.engine.methods.graders.base import Learner, System, TrainingTask
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec
from kindof.engine.workspace.library import Library

SYSTEMS: dict[str, System] = {system.name: system for system in (sdsn_pairs.SYSTEM, encoder_pairs.SYSTEM)}
_SEED = "training_seed"  # "seed" is word2vec's, whose vectors all graders of a variant share


def find_system(name: str) -> System:
    if name.lower() not in SYSTEMS:
        raise KindofError(f"There is no system called {name!r}. Choose from: {', '.join(SYSTEMS)}.")
    return SYSTEMS[name.lower()]


def grader_specs(
    system: System, pairs_id: str, corpus_id: str | None, values: Mapping[str, Any], seeds: int
) -> list[Spec]:
    known = settings.names(system.settings)
    if unknown := [name for name in values if name not in known]:
        raise KindofError(f"{system.title} has no setting {unknown[0]!r}. `kindof pairs systems` lists them.")
    if seeds < 1:
        raise KindofError(f"Training needs at least one seed, not {seeds}.")
    chosen: Any = settings.parse(system.settings, values)
    inputs = {"pairs": pairs_id} | ({"vectors": values["vectors"]} if values.get("vectors") else {})
    if "corpus" in system.learns_from(chosen):
        if not corpus_id:
            raise KindofError(f"With these settings {system.title} reads a corpus. Choose one (--corpus).")
        inputs["corpus"] = corpus_id
    return [Spec("graders", system.name, system.version, inputs, asdict(chosen) | {_SEED: n}) for n in range(seeds)]


def chosen_settings(spec: Spec) -> Any:
    return find_system(spec.maker).settings(**{name: v for name, v in spec.settings.items() if name != _SEED})


def variant_key(spec: Spec) -> str:
    """The same for all seeds of a variant."""
    return replace(spec, settings=spec.settings | {_SEED: 0}).id


def ensure_graders(library: Library, specs: Sequence[Spec], report: Report) -> None:
    """The seeds of one variant. Each is published as it ends, so an interruption loses at most one."""
    system, task = find_system(specs[0].maker), _task(library, specs[0])

    @cache
    def learner() -> Learner:
        return system.learner(task, system.learner.gather(library.store, task, report))

    def make(seed: int, draft: Draft) -> Facts:
        def tell(progress: Progress) -> None:
            report(replace(progress, phase=f"Seed {seed + 1} of {len(specs)}: {progress.phase}"))

        facts = learner().train(seed, draft.folder, tell)
        tell(Progress("Scoring the validation and test pairs"))
        write_scores(draft.folder, task.pair_set, learner().grade(draft.folder, task.pair_set.judged_pairs))
        return facts | {"models": {role: model.id for role, model in learner().models.items()}}

    for spec in specs:
        library.store.ensure(spec, partial(make, spec.settings[_SEED]))


def grade(library: Library, graders: Sequence[Artifact], pairs: Sequence[Pair]) -> Floats:
    """(graders, pairs), for the seeds of one variant."""
    spec = graders[0].spec
    models = {role: library.store.get("models", found) for role, found in graders[0].facts["models"].items()}
    learner = find_system(spec.maker).learner(_task(library, spec), models)
    return np.stack([learner.grade(grader.folder, pairs) for grader in graders])


def _task(library: Library, spec: Spec) -> TrainingTask:
    corpus = library.corpus(spec.inputs["corpus"]) if "corpus" in spec.inputs else None
    return TrainingTask(library.pair_set(spec.inputs["pairs"]), corpus, chosen_settings(spec))
