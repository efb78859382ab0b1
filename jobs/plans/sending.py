"""What runs will send out of kindof, which users are told before any job starts."""

from collections.abc import Iterable, Sequence

from kindof.engine.methods import find_method
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Spec, read_record
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.plan import Job


def of_runs(library: Library, specs: Iterable[Spec]) -> list[str]:
    """A notice for each of these runs, and of their stored voters to any depth, that sends anything."""
    notices = []
    for spec in specs:
        method = find_method(spec.maker)
        if method.sends:
            notices.append(method.sends(method.settings(**spec.settings)))
        notices += of_runs(library, _stored(library, voter_ids(spec).values()))
    return [notice for notice in dict.fromkeys(notices) if notice]


def of_jobs(library: Library, jobs: Sequence[Job]) -> list[str]:
    """The same for the runs that these jobs make or ask."""
    specs = []
    for job in jobs:
        for stage in job.stages:
            specs += _stored(library, stage.uses)
            if "first" in stage.arguments:  # it makes a run
                specs += [Spec(**spec) for spec in (*stage.arguments["first"], stage.arguments["spec"])]
    return of_runs(library, specs)


def _stored(library: Library, artifact_ids: Iterable[str]) -> list[Spec]:
    records = [read_record(library.store.root, "runs", artifact_id) for artifact_id in artifact_ids]
    return [record.spec for record in records if record]
