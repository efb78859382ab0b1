"""The job behind judging: it makes the terms' pools, then the gold set and its evaluations."""

from pathlib import Path

from kindof.engine.progress import Report
from kindof.engine.workspace import judged_gold
from kindof.engine.workspace.judgements import Judgements
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.plan import Job, in_use
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.stage import Stage


def title(judgements: Judgements) -> str:
    return f"Judging on {judgements.library.name_of('corpora', judgements.corpus_id)}"


def is_behind(judgements: Judgements) -> bool:
    ticks = judgements.ticks()
    return bool(judgements.unpooled(ticks, judgements.run_ids())) or judged_gold.is_behind(judgements, ticks)


def catch_up(judgements: Judgements) -> Job:
    """The job finds out itself what is missing."""
    corpus_id = judgements.corpus_id
    revision = len(judgements.library.catalog.journal(judgements.journal))
    uses = [corpus_id, *judgements.run_ids()]
    return Job(title(judgements), [Stage.calling("Judging", work, uses, corpus_id=corpus_id, revision=revision)])


def work(workspace: Path, report: Report, corpus_id: str, revision: int) -> None:
    """`revision` only keeps the request from joining a running job, which may have read the ticks already."""
    library = Library(workspace)
    judgements = Judgements(library, corpus_id)
    with library.store.unfinished.lock(judgements.journal):  # or two workers would undo each other's work
        judgements.make_pools(report)
        try:
            judged_gold.update(judgements, report)
        finally:
            judged_gold.clear_superseded(judgements, in_use(library, JobQueue(workspace).jobs()))
