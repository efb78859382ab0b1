"""Plans for what users ask of runs: build, evaluate, repair, or build again on samples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any

from kindof.engine.datasets.gold import ScorerName
from kindof.engine.errors import KindofError
from kindof.engine.methods import find_method
from kindof.engine.models import devices
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import voter_ids
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace import versions
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, method_settings, previews, searches, sending
from kindof.jobs.plans.fallbacks import Forecast, lack_of
from kindof.jobs.plans.plan import Job, Plan, is_done, job_title, lane_of, making, plan_runs
from kindof.jobs.plans.specs import asked_methods, run_specs, specs_on_corpus, specs_to_evaluate, specs_to_tune
from kindof.jobs.stage import Stage


def build(
    library: Library,
    corpus_id: str,
    methods: Sequence[str],
    gold_id: str | None,
    values: Mapping[str, Any],
    offline: bool = False,
    with_preview: bool = False,
) -> Plan:
    """Plan the methods' runs, and make them the current ones.

    `values` are settings, as "name" for every method that has it or "method.name" for one. "preset" stands for several,
    and a list of values for `searches.SEARCHED` asks for a search. With `offline`, nothing is downloaded.
    `with_preview` is for a build that someone watches on a page: see `previews`.
    """
    device = devices.parse(values.get(devices.SETTING))
    specs, evaluating_gold_id = run_specs(library, corpus_id, methods, gold_id, values)
    if offline:
        _refuse_to_send(library, [spec for spec in specs if not is_done(library, spec, evaluating_gold_id)])
    _tell_chosen_methods(library, specs, values)
    named = {method.name for method in asked_methods(library, corpus_id, methods, gold_id, values)}
    mere_voters = find_mere_voters(specs, named)
    note_mere_voters(library, corpus_id, specs, mere_voters)

    runs_by_method = Counter(spec.maker for spec in specs)
    if gold_id:
        library.set_current_gold(corpus_id, gold_id)
    for spec in specs:
        if runs_by_method[spec.maker] == 1:
            library.make_current(spec.id)
        else:  # a search makes its winner current, and no other even if it is cancelled
            library.keep_from_becoming_current(spec.id)
    library.corpus(corpus_id)  # if it cannot be read, that is reported once, before anything is queued

    wanted = [spec for spec in specs if spec.maker not in mere_voters]
    forecast = Forecast(library, specs, offline, wanted)
    gold_by_run = {spec.id: evaluating_gold_id for spec in wanted}
    planned = _plan_nearest(library, forecast, gold_by_run, with_preview)
    for method, run_count in runs_by_method.items():
        if evaluating_gold_id and run_count > 1:
            tried = [spec for spec in specs if spec.maker == method]
            planned.jobs.extend(_choose_best(library, forecast, tried, evaluating_gold_id))
    if gold_id:
        planned.jobs.extend(plan_runs(library, specs_to_tune(library, corpus_id, specs), gold_id).jobs)
    return planned.on(device)


def rebuild(library: Library, corpus_id: str, offline: bool = False, with_preview: bool = False) -> Plan:
    """Plan the current runs of a corpus's earlier versions on this one, with their settings, gold set and saved α."""
    library.corpus(corpus_id)  # if it cannot be read, that is reported once, before anything is queued
    gold_id = library.current_gold(corpus_id)
    specs: dict[str, Spec] = {}
    current_ids = []
    named = set()
    evaluated_ids = set()
    for run in versions.runs_to_rebuild(library, corpus_id):
        *voters, spec = specs_on_corpus(library, run, corpus_id)
        specs.update({needed.id: needed for needed in (*voters, spec)})
        current_ids.append(spec.id)
        if spec.maker not in library.mere_voters(run.spec.inputs["corpus"]):
            named.add(spec.maker)
        library.carry_alpha(run.id, spec.id)
        # As in a build, α is tuned. Otherwise a run that may have seen the test terms is not evaluated.
        if gold_id and (find_method(spec.maker).alpha or specs_to_evaluate(library, run.spec, gold_id) == [run.spec]):
            evaluated_ids.add(spec.id)

    planned = list(specs.values())
    mere_voters = find_mere_voters(planned, named)
    note_mere_voters(library, corpus_id, planned, mere_voters)
    current_methods = {specs[run_id].maker for run_id in current_ids} | set(library.current_runs(corpus_id))
    for spec in planned:
        if spec.id in current_ids or (spec.maker in mere_voters and spec.maker not in current_methods):
            library.make_current(spec.id)
        else:
            library.keep_from_becoming_current(spec.id)

    with_jobs = [spec.id for spec in planned if spec.maker not in mere_voters]
    gold_by_run = {run_id: gold_id if run_id in evaluated_ids else None for run_id in with_jobs}
    forecast = Forecast(library, planned, offline, [specs[run_id] for run_id in with_jobs])
    jobs = _plan_nearest(library, forecast, gold_by_run, with_preview).jobs
    expected = [forecast.expected(specs[run_id]) for run_id in current_ids if run_id in with_jobs]
    return Plan([spec.id for spec in expected], jobs, expected, forecast.downloads)


def made_runs(library: Library, plan: Plan) -> list[Artifact]:
    """The runs of a build whose jobs are done. Where a job had to fall back, that is the run that it made instead."""
    runs = {}
    for spec in plan.specs:
        if library.store.is_usable("runs", spec.id):
            run = library.store.get("runs", spec.id)
        else:
            run = library.current_runs(spec.inputs["corpus"], spec.inputs.get("gold"))[spec.maker]
        runs[run.id] = run
    return list(runs.values())


def find_mere_voters(specs: Sequence[Spec], named: set[str]) -> set[str]:
    """The methods that were not named, and that nothing planned depends on. They get no job of their own.

    They are made in the process of the run that they vote in, which imports torch once for them all.
    """
    optional: set[str] = set()
    required = set(named)
    for spec in specs:
        (optional if find_method(spec.maker).can_lack_voters else required).update(voter_ids(spec))
    return optional - required


def evaluate(
    library: Library,
    runs: Sequence[Artifact],
    gold_id: str,
    filters: Filters | None = None,
    scorer: ScorerName | None = None,
) -> Plan:
    """Plan the runs' evaluation on a gold set. Where a run needs a twin, the plan has the twin's id.

    Neither the gold set nor a twin becomes current.
    """
    evaluated: list[Spec] = []
    voters: list[Spec] = []
    lacks = {}
    for run in runs:
        *needed, spec = specs_to_evaluate(library, run.spec, gold_id)
        lacks[spec.id] = lack_of(run)
        evaluated.append(spec)
        voters += needed
    for spec in (*voters, *evaluated):
        library.keep_from_becoming_current(spec.id)
    mere_voters = find_mere_voters([*voters, *evaluated], named=set())
    voters_plan = plan_runs(library, [voter for voter in voters if voter.maker not in mere_voters], gold_id)
    main_plan = plan_runs(library, evaluated, gold_id, filters, planned_elsewhere=voters, scorer=scorer, lacks=lacks)
    return Plan(main_plan.run_ids, voters_plan.jobs + main_plan.jobs)


def repair(library: Library, run: Artifact) -> Plan:
    """Plan an unusable run again, with its own settings."""
    gold_id = library.current_gold(run.spec.inputs["corpus"])
    return plan_runs(library, [run.spec], gold_id, lacks={run.id: lack_of(run)})


def build_on_samples(
    library: Library,
    runs: Sequence[Artifact],
    fractions: Sequence[float],
    gold_id: str,
    scorer: ScorerName | None = None,
) -> list[Job]:
    """The runs again, with their own settings, on shares of the whole corpus."""
    jobs = []
    for fraction, run in product(sorted(fractions), runs):
        corpus = library.corpus(run.spec.inputs["corpus"])
        whole_id = corpus.artifact.spec.settings.get("sample_of", corpus.id)
        title = find_method(run.spec.maker).title
        arguments = {"spec": asdict(run.spec), "whole_id": whole_id, "fraction": fraction, "gold_id": gold_id}
        stage = Stage.calling(title, actions.make_run_on_sample, [whole_id, gold_id], **arguments, scorer=scorer)
        jobs.append(Job(f"{title} on {fraction:.0%} of {library.name_of('corpora', whole_id)}", [stage]))
    return jobs


def _refuse_to_send(library: Library, specs: Sequence[Spec]) -> None:
    notices = sending.of_runs(library, specs)
    if notices:
        raise KindofError(
            f"An offline build sends nothing, but this one would. {notices[0]} Leave out one or the other."
        )


def _tell_chosen_methods(library: Library, specs: Sequence[Spec], values: Mapping[str, Any]) -> None:
    """Only settings given in this build count as the user's choice. A stored run may be someone else's."""
    given = method_settings.deal_out(values, [find_method(spec.maker) for spec in specs])
    for spec in specs:
        method = find_method(spec.maker)
        if method.when_chosen and given[method.name]:
            method.when_chosen(library.store.root, method.settings(**spec.settings))


def note_mere_voters(library: Library, corpus_id: str, specs: Sequence[Spec], mere_voters: set[str]) -> None:
    """A method that an earlier build named stays among those that are shown."""
    new = mere_voters - set(library.current_runs(corpus_id))
    shown = {spec.maker for spec in specs} - mere_voters
    library.set_mere_voters(corpus_id, (library.mere_voters(corpus_id) | new) - shown)


def _plan_nearest(
    library: Library, forecast: Forecast, gold_by_run: Mapping[str, str | None], with_preview: bool
) -> Plan:
    """A job for each of these runs, with the gold set that evaluates it, unless the nearest that can be made is done.

    A job gets the run as it was asked for, since only then does it turn out what can be downloaded.
    """
    jobs = []
    if with_preview:
        for run_id in gold_by_run:
            jobs += previews.plan(library, forecast.planned[run_id], forecast.planned)

    for planned_id, nearest in forecast.by_planned_id.items():
        if nearest.id != planned_id:
            library.put_in_place_of(nearest.id, planned_id)

    expected = []
    for run_id, gold_id in gold_by_run.items():
        spec = forecast.planned[run_id]
        nearest = forecast.expected(spec)
        expected.append(nearest)
        if not is_done(library, nearest, gold_id):
            also_uses = [nearest.id, *nearest.inputs.values()]
            stage = making(spec, gold_id, forecast.planned, also_uses, fall_back=True, offline=forecast.offline)
            jobs.append(Job(job_title(library, spec), [stage], lane_of(library, spec)))
    return Plan([spec.id for spec in expected], jobs, expected, forecast.downloads)


def _choose_best(library: Library, forecast: Forecast, tried: Sequence[Spec], gold_id: str) -> list[Job]:
    """The job that ends a search. If all its runs are done already, the choice is made at once and needs none."""
    expected = [forecast.expected(spec) for spec in tried]
    run_ids = [spec.id for spec in expected]
    if all(is_done(library, spec, gold_id) for spec in expected):
        searches.choose(library, run_ids, gold_id)
        return []

    title = f"Choosing the best {find_method(tried[0].maker).title}"
    arguments = {"specs": [asdict(spec) for spec in tried], "gold_id": gold_id, "offline": forecast.offline}
    stage = Stage.calling(title, actions.choose_run, [*run_ids, gold_id], **arguments)
    corpus_name = library.name_of("corpora", tried[0].inputs["corpus"])
    return [Job(f"{title} on {corpus_name}", [stage])]
