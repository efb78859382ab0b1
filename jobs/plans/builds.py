"""Plans for what users ask of runs: build, evaluate, repair, or build again on samples."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any

from kindof.engine.methods import find_method
from kindof.engine.runs.filters import Filters
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, searches
from kindof.jobs.plans.plan import Job, Plan, is_done, plan_runs
from kindof.jobs.plans.specs import run_specs, specs_to_evaluate
from kindof.jobs.stage import Stage


def build(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> Plan:
    """Plan the methods' runs, and make them the current ones.

    `values` are settings, as "name" for every method that has it or "method.name" for one. "preset" stands for several,
    and a list of values for `searches.SEARCHED` asks for a search.
    """
    specs, evaluating_gold_id = run_specs(library, corpus_id, methods, gold_id, values)
    if gold_id:
        library.set_current_gold(corpus_id, gold_id)
    for spec in specs:
        library.make_current(spec.id)
    library.corpus(corpus_id)  # if it cannot be read, that is reported once, before anything is queued

    planned = plan_runs(library, specs, evaluating_gold_id)
    for method in dict.fromkeys(spec.maker for spec in specs):
        tried = [spec for spec in specs if spec.maker == method]
        if evaluating_gold_id and len(tried) > 1:
            planned.jobs.extend(_choose_best(library, tried, evaluating_gold_id))
    return planned


def evaluate(library: Library, runs: Sequence[Artifact], gold_id: str, filters: Filters | None = None) -> Plan:
    """Plan the runs' evaluation on a gold set. Where a run needs a twin, the plan has the twin's id."""
    evaluated: list[Spec] = []
    voters: list[Spec] = []
    for run in runs:
        library.offer_current_gold(run.spec.inputs["corpus"], gold_id)
        *needed, spec = specs_to_evaluate(library, run.spec, gold_id)
        evaluated.append(spec)
        voters += needed
    voters_plan = plan_runs(library, voters, gold_id)
    main_plan = plan_runs(library, evaluated, gold_id, filters, planned_elsewhere=voters)
    return Plan(main_plan.run_ids, voters_plan.jobs + main_plan.jobs)


def repair(library: Library, run: Artifact) -> Plan:
    """Plan an unusable run again, with its own settings."""
    return plan_runs(library, [run.spec], library.current_gold(run.spec.inputs["corpus"]))


def build_on_samples(library: Library, runs: Sequence[Artifact], fractions: Sequence[float], gold_id: str) -> list[Job]:
    """The runs again, with their own settings, on shares of the whole corpus."""
    jobs = []
    for fraction, run in product(sorted(fractions), runs):
        corpus = library.corpus(run.spec.inputs["corpus"])
        whole_id = corpus.artifact.spec.settings.get("sample_of", corpus.id)
        title = find_method(run.spec.maker).title
        arguments = {"spec": asdict(run.spec), "whole_id": whole_id, "fraction": fraction, "gold_id": gold_id}
        stage = Stage.calling(title, actions.make_run_on_sample, [whole_id, gold_id], **arguments)
        jobs.append(Job(f"{title} on {fraction:.0%} of {library.name_of('corpora', whole_id)}", [stage]))
    return jobs


def _choose_best(library: Library, tried: Sequence[Spec], gold_id: str) -> list[Job]:
    """The job that ends a search. If all its runs are done already, the choice is made at once and needs none."""
    run_ids = [spec.id for spec in tried]
    if all(is_done(library, spec, gold_id) for spec in tried):
        searches.choose(library, run_ids, gold_id)
        return []

    title = f"Choosing the best {find_method(tried[0].maker).title}"
    specs = [asdict(spec) for spec in tried]
    stage = Stage.calling(title, actions.choose_run, [*run_ids, gold_id], specs=specs, gold_id=gold_id)
    corpus_name = library.name_of("corpora", tried[0].inputs["corpus"])
    return [Job(f"{title} on {corpus_name}", [stage])]
