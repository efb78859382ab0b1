"""Jobs for a taxonomy: asking the runs about its terms, and learning from its verdicts as a gold set."""

import time
from pathlib import Path

from kindof.engine.methods import METHODS
from kindof.engine.progress import Report
from kindof.engine.runs.run import run_spec
from kindof.engine.taxonomy import signals
from kindof.engine.workspace import verdict_gold
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans import builds
from kindof.jobs.plans.builds import Job, Plan
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.stage import Stage


def look_up(taxonomy: Taxonomy) -> list[Job]:
    """The job finds the missing terms itself, so that asking again joins it."""
    inputs, missing = taxonomy.wanted()
    title = f"Proposals for {taxonomy.library.name_of('lists', taxonomy.list_id)}"
    ids = {"list_id": taxonomy.list_id, "corpus_id": taxonomy.corpus_id}
    return [Job(title, [Stage.calling(title, gather, [taxonomy.list_id, *inputs.values()], **ids)])] if missing else []


def gather(workspace: Path, report: Report, list_id: str, corpus_id: str) -> None:
    taxonomy = Taxonomy(Library(workspace), list_id, corpus_id)
    while (wanted := taxonomy.wanted())[1]:  # verdicts may add terms meanwhile
        signals.gather(taxonomy.library, *wanted, report)


def learn(taxonomy: Taxonomy) -> Plan:
    """Make the verdicts the corpus's gold set, tune α on it, and train Learned if all that it needs is built.

    It builds on those runs as they are, so that nothing else is trained again.
    """
    library, corpus_id = taxonomy.library, taxonomy.corpus_id
    gold, current = (
        verdict_gold.save(library, taxonomy.list_id, library.corpus(corpus_id)),
        library.current_runs(corpus_id),
    )
    library.catalog.put("current_golds", corpus_id, gold.id)
    specs = [run.spec for run in current.values() if METHODS[run.spec.maker].alpha]
    for method in (
        one for one in METHODS.values() if one.needs_gold and one.needs and current.keys() >= set(one.needs)
    ):
        values = current[method.name].spec.settings if method.name in current else {}
        specs.append(run_spec(method, corpus_id, gold.id, values, {name: current[name].id for name in method.needs}))
        library.catalog.put("asked", specs[-1].id, time.time())
    planned, title = builds.plan(library, specs, gold.id, None), "Clearing away earlier verdicts' runs"
    arguments = {"list_id": taxonomy.list_id, "made": planned.run_ids}
    return Plan(planned.run_ids, [*planned.jobs, Job(title, [Stage.calling(title, clear_superseded, [], **arguments)])])


def clear_superseded(workspace: Path, report: Report, list_id: str, made: list[str]) -> None:
    library = Library(workspace)
    busy = set().union(*builds.in_use(library, JobQueue(workspace).jobs()).values())
    if all(library.store.find("runs", run_id) for run_id in made):  # else the earlier runs are still the best
        verdict_gold.clear_superseded(library, list_id, busy)
