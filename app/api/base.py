"""What all of `Workspace`'s calls share: the library, the queue, and waiting for jobs."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import platformdirs

from kindof.app.api import terminal
from kindof.engine.errors import KindofError
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import builds
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.queue.status import JobStatus

File = str | os.PathLike[str]
Names = str | Sequence[str]


class WorkspaceBase:
    def __init__(self, path: File | None = None, *, progress: bool = True) -> None:
        default = os.environ.get("KINDOF_WORKSPACE") or platformdirs.user_data_path("kindof") / "workspace"
        self.library = Library(Path(path or default))
        self.path = self.library.store.root
        self.queue = JobQueue(self.path)
        self._progress = progress

    def start(self, jobs: Iterable[builds.Job]) -> list[str]:
        """Queue jobs without waiting for them. They run while the dashboard or a worker does.

        Args:
            jobs: The jobs of a plan.

        Returns:
            Each job's id. A job that is already waiting or running keeps its id and is not queued again.
        """
        return [self.queue.submit(job.title, job.stages) for job in jobs]

    def jobs(self) -> list[JobStatus]:
        """List the background jobs.

        Returns:
            The latest 50, newest first, each with its state and the progress of its stages.
        """
        return self.queue.jobs()

    def carry_out(self, plan: builds.Plan) -> list[str]:
        """Run the plan's jobs and wait for them."""
        if plan.jobs:
            with self.queue.worker(), terminal.watching(self._progress) as show:
                ended = self.queue.wait(self.start(plan.jobs), show)
            if problems := [f"{job.title}: {job.error or job.state}" for job in ended if job.state != "done"]:
                raise KindofError("\n".join(problems))
        return plan.run_ids


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
