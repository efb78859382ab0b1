"""Jobs for a taxonomy: gathering proposals for its terms, and learning from its verdicts as a gold set."""

from pathlib import Path

from kindof.engine.methods import METHODS
from kindof.engine.progress import Report
from kindof.engine.runs.run import run_spec
from kindof.engine.workspace import verdict_gold
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans.plan import Job, Plan, in_use, plan_runs
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.stage import Stage


def look_up(taxonomy: Taxonomy) -> list[Job]:
    """The job that gathers proposals, if any term lacks them. It finds those terms itself, so asking again joins it."""
    inputs, missing_terms = taxonomy.wanted()
    if not missing_terms:
        return []
    title = f"Proposals for {taxonomy.name}"
    uses = {taxonomy.list_id, *inputs.values()}
    stage = Stage.calling(title, gather, uses, list_id=taxonomy.list_id, corpus_id=taxonomy.corpus_id)
    return [Job(title, [stage])]


def gather(workspace: Path, report: Report, list_id: str, corpus_id: str | None) -> None:
    Taxonomy(Library(workspace), list_id, corpus_id).gather(report)


def learn(taxonomy: Taxonomy) -> Plan:
    """Make the verdicts the corpus's gold set, tune α on it, and train Learned if all its voters are built.

    It takes those voters as they are, so that nothing else is trained again.
    """
    library = taxonomy.library
    corpus = taxonomy.needed_corpus()
    corpus_id = corpus.id
    gold = verdict_gold.save(library, taxonomy.decisions(), corpus)
    current = library.current_runs(corpus_id)
    library.set_current_gold(corpus_id, gold.id)

    specs = [run.spec for run in current.values() if METHODS[run.spec.maker].alpha]
    for method in METHODS.values():
        if method.needs_gold and method.needs and current.keys() >= set(method.needs):
            values = current[method.name].spec.settings if method.name in current else {}
            voters = {name: current[name].id for name in method.needs}
            spec = run_spec(method, corpus_id, gold.id, values, voters)
            library.make_current(spec.id)
            specs.append(spec)
    plan = plan_runs(library, specs, gold.id)

    title = "Clearing away earlier verdicts' runs"
    clearing = Stage.calling(title, clear_superseded, [], list_id=taxonomy.list_id, made=plan.run_ids)
    return Plan(plan.run_ids, [*plan.jobs, Job(title, [clearing])])


def clear_superseded(workspace: Path, report: Report, list_id: str, made: list[str]) -> None:
    library = Library(workspace)
    if all(library.store.is_usable("runs", run_id) for run_id in made):  # else the earlier runs are still the best
        busy = in_use(library, JobQueue(workspace).jobs())
        verdict_gold.clear_superseded(library, list_id, busy)
