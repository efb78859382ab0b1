"""Plan the jobs that train systems on a pair set, and that score its pairs with built runs.

A queued job names `make_graders` or `score_run` and their parameters, so those names must not change.
"""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kindof.engine.evaluation.grading.scores import ensure_run_scores
from kindof.engine.methods import METHODS
from kindof.engine.methods.graders.base import System
from kindof.engine.models import devices
from kindof.engine.progress import Report
from kindof.engine.runs.run import run_title
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.graders import ensure_graders, grader_specs
from kindof.engine.workspace.grading import stored_run_scores
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.method_settings import pinned
from kindof.jobs.plans.plan import Job, Plan
from kindof.jobs.stage import Stage


def plan_training(
    library: Library,
    pair_set_id: str,
    system: System,
    name: str | None,
    corpus_id: str | None,
    values: Mapping[str, Any],
    seeds: int,
) -> tuple[str, Plan]:
    """Name a variant, and plan the seeds that it lacks. Returns its name and the plan."""
    settings = {key.replace("-", "_"): value for key, value in values.items()}
    device = devices.parse(settings.pop(devices.SETTING, None))
    specs = grader_specs(system, pair_set_id, corpus_id, pinned(library, system.settings, settings), seeds)
    name = name or _default_name(library, system, specs[0])
    library.name_variant(name, specs)

    grader_ids = [spec.id for spec in specs]
    if all(library.store.is_usable("graders", grader_id) for grader_id in grader_ids):
        return name, Plan(grader_ids, [])

    title = f"{name} on {library.name_of('pairs', pair_set_id)}"
    uses = [*grader_ids, *specs[0].inputs.values()]
    stage = Stage.calling(title, make_graders, uses, specs=[asdict(spec) for spec in specs])
    return name, Plan(grader_ids, [Job(title, [stage])]).on(device)


def plan_evaluation(library: Library, pair_set_id: str, runs: Iterable[Artifact]) -> Plan:
    """Plan a job for each run that has yet to score the pair set."""
    run_ids = []
    jobs = []
    for run in runs:
        run_ids.append(run.id)
        if METHODS[run.spec.maker].is_imported:
            continue  # its lists answer only its own gold set's terms
        if stored_run_scores(library, run.id, pair_set_id):
            continue
        title = f"{run_title(run)} on {library.name_of('pairs', pair_set_id)}"
        stage = Stage.calling(title, score_run, [run.id, pair_set_id], run_id=run.id, pairs_id=pair_set_id)
        jobs.append(Job(title, [stage]))
    return Plan(run_ids, jobs)


def make_graders(workspace: Path, report: Report, specs: list[dict[str, Any]]) -> None:
    ensure_graders(Library(workspace), [Spec(**spec) for spec in specs], report)


def score_run(workspace: Path, report: Report, run_id: str, pairs_id: str) -> None:
    library = Library(workspace)
    ensure_run_scores(library.store, library.run(run_id), library.pair_set(pairs_id), report)


def _default_name(library: Library, system: System, first_seed: Spec) -> str:
    """The name that these settings have already, else the system's own, numbered if that is taken."""
    variants = library.variant_ids(first_seed.inputs["pairs"])
    for name, grader_ids in variants.items():
        if first_seed.id in grader_ids:
            return name

    name = system.name
    number = 1
    while name in variants:
        number += 1
        name = f"{system.name} {number}"
    return name
