"""Plans for what users ask of runs: build, evaluate, repair, or build again on samples."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any

from kindof.engine.datasets.gold import ScorerName
from kindof.engine.methods import find_method
from kindof.engine.runs.filters import Filters
from kindof.engine.store.artifacts import Artifact, Spec
from kindof.engine.workspace import versions
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import actions, searches
from kindof.jobs.plans.plan import Job, Plan, is_done, plan_runs
from kindof.jobs.plans.specs import run_specs, specs_on_corpus, specs_to_evaluate, specs_to_tune
from kindof.jobs.stage import Stage


def build(
    library: Library, corpus_id: str, methods: Sequence[str], gold_id: str | None, values: Mapping[str, Any]
) -> Plan:
    """Plan the methods' runs, and make them the current ones.

    `values` are settings, as "name" for every method that has it or "method.name" for one. "preset" stands for several,
    and a list of values for `searches.SEARCHED` asks for a search.
    """
    specs, evaluating_gold_id = run_specs(library, corpus_id, methods, gold_id, values)
    runs_by_method = Counter(spec.maker for spec in specs)
    if gold_id:
        library.set_current_gold(corpus_id, gold_id)
    for spec in specs:
        if runs_by_method[spec.maker] == 1:
            library.make_current(spec.id)
        else:  # a search makes its winner current, and no other even if it is cancelled
            library.keep_from_becoming_current(spec.id)
    library.corpus(corpus_id)  # if it cannot be read, that is reported once, before anything is queued

    planned = plan_runs(library, specs, evaluating_gold_id)
    for method, run_count in runs_by_method.items():
        if evaluating_gold_id and run_count > 1:
            tried = [spec for spec in specs if spec.maker == method]
            planned.jobs.extend(_choose_best(library, tried, evaluating_gold_id))
    if gold_id:
        planned.jobs.extend(plan_runs(library, specs_to_tune(library, corpus_id, specs), gold_id).jobs)
    return planned


def rebuild(library: Library, corpus_id: str) -> Plan:
    """Plan the current runs of a corpus's earlier versions on this one, with their settings, gold set and saved α."""
    library.corpus(corpus_id)  # if it cannot be read, that is reported once, before anything is queued
    gold_id = library.current_gold(corpus_id)
    specs: dict[str, Spec] = {}
    current_ids = []
    evaluated_ids = set()
    for run in versions.runs_to_rebuild(library, corpus_id):
        *voters, spec = specs_on_corpus(library, run.spec, corpus_id)
        specs.update({needed.id: needed for needed in (*voters, spec)})
        current_ids.append(spec.id)
        library.carry_alpha(run.id, spec.id)
        # As in a build, α is tuned. Otherwise a run that may have seen the test terms is not evaluated.
        if gold_id and (find_method(spec.maker).alpha or specs_to_evaluate(library, run.spec, gold_id) == [run.spec]):
            evaluated_ids.add(spec.id)

    jobs = []
    planned = list(specs.values())
    for spec in planned:
        if spec.id in current_ids:
            library.make_current(spec.id)
        else:
            library.keep_from_becoming_current(spec.id)
        evaluating_gold_id = gold_id if spec.id in evaluated_ids else None
        jobs += plan_runs(library, [spec], evaluating_gold_id, planned_elsewhere=planned).jobs
    return Plan(current_ids, jobs)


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
    for run in runs:
        *needed, spec = specs_to_evaluate(library, run.spec, gold_id)
        evaluated.append(spec)
        voters += needed
    for spec in (*voters, *evaluated):
        library.keep_from_becoming_current(spec.id)
    voters_plan = plan_runs(library, voters, gold_id)
    main_plan = plan_runs(library, evaluated, gold_id, filters, planned_elsewhere=voters, scorer=scorer)
    return Plan(main_plan.run_ids, voters_plan.jobs + main_plan.jobs)


def repair(library: Library, run: Artifact) -> Plan:
    """Plan an unusable run again, with its own settings."""
    return plan_runs(library, [run.spec], library.current_gold(run.spec.inputs["corpus"]))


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
