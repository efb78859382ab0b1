"""How graders are identified, trained and asked. A grader is one system, trained on a pair set with one seed.

The graders that differ only in their seed are a variant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache, partial
from typing import Any

import numpy as np

from kindof.engine import advice, settings
from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.grading.scores import write_scores
from kindof.engine.methods.graders import encoder, sdsn
from kindof.engine.methods.graders.base import Learner, System, TrainingTask
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft
from kindof.engine.workspace.library import Library

SYSTEMS: dict[str, System] = {system.name: system for system in (sdsn.SYSTEM, encoder.SYSTEM)}
_SEED = "training_seed"  # the setting "seed" is word2vec's, whose vectors all graders of a variant share


def find_system(name: str) -> System:
    if name.lower() not in SYSTEMS:
        raise KindofError(f"There is no system called {name!r}. Choose from: {', '.join(SYSTEMS)}.")
    return SYSTEMS[name.lower()]


def grader_specs(
    system: System, pair_set_id: str, corpus_id: str | None, values: Mapping[str, Any], seeds: int
) -> list[Spec]:
    """A spec for each seed of a variant. `values` are the settings that the user gave."""
    known_names = settings.names(system.settings)
    for name in values:
        if name not in known_names:
            raise KindofError(f"{system.title} has no setting {name!r}. {advice.SYSTEM_SETTINGS()}")
    if seeds < 1:
        raise KindofError(f"Training needs at least one seed, not {seeds}.")
    chosen: Any = settings.parse(system.settings, values)

    inputs = {"pairs": pair_set_id}
    if values.get("vectors"):
        inputs["vectors"] = values["vectors"]
    if "corpus" in system.learns_from(chosen):
        if not corpus_id:
            raise KindofError(f"With these settings {system.title} reads a corpus. {advice.CHOOSE_CORPUS()}")
        inputs["corpus"] = corpus_id

    unseeded = Spec("graders", system.name, system.version, inputs, asdict(chosen))
    return [_with_seed(unseeded, seed) for seed in range(seeds)]


def chosen_settings(spec: Spec) -> Any:
    """A grader's settings, as its system's dataclass."""
    values = {name: value for name, value in spec.settings.items() if name != _SEED}
    return find_system(spec.maker).settings(**values)


def variant_key(spec: Spec) -> str:
    """A key that all seeds of a variant share: the id of its first seed."""
    return _with_seed(spec, 0).id


def ensure_graders(library: Library, specs: Sequence[Spec], report: Report) -> None:
    """Train the seeds of one variant. Each is published as it ends, so an interruption loses at most one."""
    system = find_system(specs[0].maker)
    task = _training_task(library, specs[0])

    @cache  # the seeds share one learner, and none is made if all are finished
    def shared_learner() -> Learner:
        models = system.learner.ensure_models(library.store, task, report)
        return system.learner(task, models)

    def make(seed: int, draft: Draft) -> Facts:
        def report_seed(progress: Progress) -> None:
            report(replace(progress, phase=f"Seed {seed + 1} of {len(specs)}: {progress.phase}"))

        return _train_and_score(shared_learner(), seed, draft, report_seed)

    for spec in specs:
        library.store.ensure(spec, partial(make, spec.settings[_SEED]))


def grade(library: Library, graders: Sequence[Artifact], pairs: Sequence[Pair]) -> Floats:
    """The grades that the seeds of one variant give: (graders, pairs)."""
    first = graders[0]
    models = {role: library.store.get("models", model_id) for role, model_id in first.facts["models"].items()}
    learner = find_system(first.spec.maker).learner(_training_task(library, first.spec), models)
    return np.stack([learner.grade(grader.folder, pairs) for grader in graders])


def _train_and_score(learner: Learner, seed: int, draft: Draft, report: Report) -> Facts:
    """A grader is stored with its scores for the pair set, so that showing results loads no network."""
    facts = learner.train(seed, draft.folder, report)

    report(Progress("Scoring the validation and test pairs"))
    pair_set = learner.task.pair_set
    write_scores(draft.folder, pair_set, learner.grade(draft.folder, pair_set.judged_pairs))

    model_ids = {role: model.id for role, model in learner.models.items()}
    return {**facts, "models": model_ids}


def _with_seed(spec: Spec, seed: int) -> Spec:
    return replace(spec, settings={**spec.settings, _SEED: seed})


def _training_task(library: Library, spec: Spec) -> TrainingTask:
    corpus = library.corpus(spec.inputs["corpus"]) if "corpus" in spec.inputs else None
    pair_set = library.pair_set(spec.inputs["pairs"])
    return TrainingTask(pair_set, corpus, chosen_settings(spec))
