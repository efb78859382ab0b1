"""A plan: the jobs that are still to do before some runs exist and are evaluated."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from kindof.engine.datasets.gold import ScorerName
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.methods import find_method
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Facts, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions
from kindof.jobs.queue.status import JobStatus
from kindof.jobs.stage import LANGUAGE_LANE, MAIN_LANE, Lane, Stage

# What two stages need at their peaks: their libraries and pretrained models, and their arrays as long as the text
_BYTES_FOR_TWO_STAGES = 5e9
_BYTES_A_TOKEN_FOR_TWO_STAGES = 40


@dataclass(frozen=True)
class Job:
    title: str
    stages: list[Stage]
    lane: Lane = MAIN_LANE


@dataclass(frozen=True)
class Plan:
    run_ids: list[str]  # of the runs that exist once the jobs are done
    jobs: list[Job]  # one a run, so that one method's failure stops no other
    specs: list[Spec] = field(default_factory=list)  # of those runs, if their jobs may fall back on others
    downloads: list[str] = field(default_factory=list)  # the pretrained models that its jobs will fetch

    def on(self, device: str) -> "Plan":
        """The same plan, with every stage computing on that device."""
        jobs = [replace(job, stages=[replace(stage, device=device) for stage in job.stages]) for job in self.jobs]
        return replace(self, jobs=jobs)


def plan_runs(
    library: Library,
    specs: Sequence[Spec],
    gold_id: str | None,
    filters: Filters | None = None,
    planned_elsewhere: Sequence[Spec] = (),
    scorer: ScorerName | None = None,
    lacks: Mapping[str, Facts] = {},
) -> Plan:
    """Make these runs and evaluate them on the gold set, also under `filters` and `scorer` if those are not its own.

    `planned_elsewhere` are voters that other jobs are to make. `lacks` has, by id, what a run is known to lack.
    """
    planned = {spec.id: spec for spec in (*planned_elsewhere, *specs)}
    changed_filters = _changed_filters(library, gold_id, filters)
    is_other_scorer = bool(gold_id and scorer and scorer != library.gold(gold_id).scorer)
    needs_second_evaluation = is_other_scorer or bool(changed_filters)
    jobs = []
    for spec in specs:
        title = find_method(spec.maker).title
        stages = []
        if not is_done(library, spec, gold_id):
            stages.append(making(spec, gold_id, planned, lack=lacks.get(spec.id)))
        if (
            gold_id
            and needs_second_evaluation
            and (stages or not library.is_evaluated(spec.id, gold_id, filters, scorer))
        ):
            arguments = {"run_id": spec.id, "gold_id": gold_id, "filters": changed_filters, "scorer": scorer}
            stages.append(Stage.calling(title, actions.evaluate_run, _uses(spec, gold_id), **arguments))
        if stages:
            jobs.append(Job(job_title(library, spec), stages))
    return Plan([spec.id for spec in specs], jobs)


def making(
    spec: Spec, gold_id: str | None, planned: dict[str, Spec], also_uses: Iterable[str] = (), **options: Any
) -> Stage:
    """The stage that makes a run, after those of its voters that are `planned`. `options` go to `make_run`."""
    title = find_method(spec.maker).title
    uses = _uses(spec, gold_id).union(also_uses)
    voters = [asdict(voter) for voter in _planned_voters(spec, planned).values()]
    return Stage.calling(title, actions.make_run, uses, spec=asdict(spec), gold_id=gold_id, first=voters, **options)


def job_title(library: Library, spec: Spec) -> str:
    return f"{find_method(spec.maker).title} on {library.name_of('corpora', spec.inputs['corpus'])}"


def lane_of(library: Library, spec: Spec) -> Lane:
    """A language model trains beside the other methods, if this machine has the memory for both."""
    import psutil  # which a query does not need

    tokens = library.corpus(spec.inputs["corpus"]).size
    fits = psutil.virtual_memory().total > _BYTES_FOR_TWO_STAGES + _BYTES_A_TOKEN_FOR_TWO_STAGES * tokens
    return LANGUAGE_LANE if find_method(spec.maker).network and fits else MAIN_LANE


def is_done(library: Library, spec: Spec, gold_id: str | None) -> bool:
    """Whether the run is built, and evaluated on the gold set if there is one."""
    if not library.store.is_usable("runs", spec.id):
        return False
    return not gold_id or library.is_evaluated(spec.id, gold_id)


def in_use(library: Library, jobs: Sequence[JobStatus]) -> dict[str, set[str]]:
    """The ids that active jobs use, by the job's title. A job that makes its own data can only give their names."""
    named = [*library.names("corpora").items(), *library.names("golds").items()]
    busy: dict[str, set[str]] = {}
    for job in jobs:
        if job.active:
            used_ids = busy.setdefault(job.title, set())
            used_ids.update(job.uses)
            used_ids.update(artifact_id for name, artifact_id in named if name in job.uses)
    return busy


def _uses(spec: Spec, gold_id: str | None) -> set[str]:
    return {spec.id, *spec.inputs.values(), *([gold_id] if gold_id else [])}


def _planned_voters(spec: Spec, planned: dict[str, Spec]) -> dict[str, Spec]:
    """Those of the planned runs that vote in this one, to any depth, by id. Each comes after its own voters."""
    voters: dict[str, Spec] = {}
    for voter_id in voter_ids(spec).values():
        if voter_id in planned:
            voters.update(_planned_voters(planned[voter_id], planned))
            voters[voter_id] = planned[voter_id]
    return voters


def _changed_filters(library: Library, gold_id: str | None, filters: Filters | None) -> dict[str, object]:
    """Only these are passed to a stage, since the gold set's own filters may hold a long list of candidates."""
    if not (gold_id and filters):
        return {}
    usual = gold_filters(library.gold(gold_id))
    if filters.allowed is not None and set(filters.allowed) != set(usual.allowed or ()):
        raise KindofError("An evaluation allows the gold set's own candidates, or any. Add a gold set with this list.")
    if filters.allowed is not None:
        filters = replace(filters, allowed=usual.allowed)  # how it is matched is the scorer's affair
    return {name: value for name, value in vars(filters).items() if value != getattr(usual, name)}
