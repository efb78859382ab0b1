"""Jobs that train systems on a pair set, and that score its pairs with built runs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kindof.engine.evaluation.grading.scores import ensure_run_scores, run_scores_spec
from kindof.engine.methods import METHODS
from kindof.engine.methods.graders.base import System
from kindof.engine.progress import Report
from kindof.engine.runs.run import run_title
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.graders import ensure_graders, grader_specs
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.builds import Job, Plan, pinned
from kindof.jobs.stage import Stage


def train(
    library: Library,
    pairs_id: str,
    system: System,
    name: str | None,
    corpus_id: str | None,
    values: Mapping[str, Any],
    seeds: int,
) -> tuple[str, Plan]:
    """The variant's name, and the plan for the seeds that it lacks."""
    own = {key.replace("-", "_"): value for key, value in values.items()}
    specs = grader_specs(system, pairs_id, corpus_id, pinned(library, system.settings, own), seeds)
    name = name or _free_name(library, system, specs[0])
    library.name_variant(name, specs)
    title, ids = f"{name} on {library.name_of('pairs', pairs_id)}", [spec.id for spec in specs]
    if all(library.store.sound("graders", one, thorough=True) for one in ids):
        return name, Plan(ids, [])
    stage = Stage.calling(title, make_graders, [*ids, *specs[0].inputs.values()], specs=list(map(asdict, specs)))
    return name, Plan(ids, [Job(title, [stage])])


def evaluate(library: Library, pairs_id: str, runs: Sequence[Artifact]) -> Plan:
    """An imported system's lists answer only its own gold set's terms, so it is passed over."""
    jobs = []
    for run in runs:
        done = library.store.find("evaluations", run_scores_spec(run.id, pairs_id).id)
        if not done and METHODS[run.spec.maker].tier != "imported":
            title = f"{run_title(run)} on {library.name_of('pairs', pairs_id)}"
            stage = Stage.calling(title, score_run, [run.id, pairs_id], run_id=run.id, pairs_id=pairs_id)
            jobs.append(Job(title, [stage]))
    return Plan([run.id for run in runs], jobs)


def make_graders(workspace: Path, report: Report, specs: list[dict[str, Any]]) -> None:
    ensure_graders(Library(workspace), [Spec(**spec) for spec in specs], report)


def score_run(workspace: Path, report: Report, run_id: str, pairs_id: str) -> None:
    library = Library(workspace)
    ensure_run_scores(library.store, library.run(run_id), library.pair_set(pairs_id), report)


def _free_name(library: Library, system: System, first: Spec) -> str:
    """The name that these settings have already, else the system's own, numbered if that is taken."""
    taken = library.variant_ids(first.inputs["pairs"])
    numbered = (system.name if n == 1 else f"{system.name} {n}" for n in range(1, len(taken) + 2))
    own = (name for name, ids in taken.items() if first.id in ids)
    return next(own, None) or next(name for name in numbered if name not in taken)
