"""The job that has a slow run answer a long list of terms."""

from collections.abc import Sequence
from pathlib import Path

from kindof.engine.progress import Report
from kindof.engine.runs import preparing
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.plan import Job
from kindof.jobs.stage import Stage


def answer(run: Run, terms: Sequence[str], filters: Filters) -> Job:
    """The job finds out itself which terms are missing, so asking again joins it."""
    distinct = list(dict.fromkeys(terms))
    title = f"{run.title} for {len(distinct):,} terms"
    arguments = {"run_id": run.id, "terms": distinct, "merge_inflections": filters.merge_inflections}
    return Job(title, [Stage.calling(title, store_answers, [run.id, *run.artifact.uses], **arguments)])


def store_answers(workspace: Path, report: Report, run_id: str, terms: list[str], merge_inflections: bool) -> None:
    """Of the filters, only `merge_inflections` changes what is scored."""
    run = Library(workspace).run(run_id)
    preparing.store_answers(run, terms, Filters(merge_inflections=merge_inflections), report)
