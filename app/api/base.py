"""What all of `Workspace`'s calls share: the folder, the names in it, and starting or waiting for jobs."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from kindof.app.api import terminal
from kindof.engine.errors import KindofError
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import MAX_NAME_LENGTH, Named
from kindof.jobs.plans.plan import Job, Plan
from kindof.jobs.queue.job_queue import JobQueue
from kindof.jobs.queue.status import JobStatus

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.api.data.disk import Disk

__all__ = ["MAX_NAME_LENGTH", "File", "Named", "Names", "WorkspaceBase", "as_list"]

File = str | os.PathLike[str]
Names = str | Sequence[str]


class WorkspaceBase:
    def __init__(self, path: File | None = None, *, progress: bool = True) -> None:
        """Open a workspace. Its folder is created on the first write.

        Args:
            path: The folder. By default KINDOF_WORKSPACE, or else one in the user's data folder.
            progress: Whether long calls draw progress bars on standard error.
        """
        self.library = Library(Path(path or _default_folder()))
        self.path = self.library.store.root
        self.queue = JobQueue(self.path)
        self._progress = progress

    @cached_property
    def disk(self) -> "Disk":
        """What takes up the disk, and deleting it."""
        from kindof.app.api.data.disk import Disk

        return Disk(self.library, self.queue)

    def names(self, kind: Named) -> dict[str, str]:
        """List what has been imported.

        Args:
            kind: "corpora", "golds", "pairs", "lists" or "vectors".

        Returns:
            The id that each name stands for, oldest first.
        """
        return self.library.names(kind)

    def id_of(self, kind: Named, name: str) -> str:
        """Look a name up.

        Args:
            kind: As for `names`.
            name: The name under which it was imported.

        Returns:
            Its id.

        Raises:
            KindofError: If there is no such name. The message lists the names that exist.
        """
        return self.library.resolve(kind, name)

    def jobs(self) -> list[JobStatus]:
        """List the background jobs.

        Returns:
            The latest 50, newest first, each with its state and the progress of its stages.
        """
        return self.queue.jobs()

    def start(self, jobs: Iterable[Job]) -> list[str]:
        """Queue jobs without waiting for them. They run while the dashboard or a worker does.

        Args:
            jobs: The jobs of a plan.

        Returns:
            Each job's id. A job that is already waiting or running keeps its id and is not queued again.
        """
        return [self.queue.submit(job.title, job.stages, job.lane) for job in jobs]

    def carry_out(self, plan: Plan) -> list[str]:
        """Run a plan's jobs and wait for them.

        Args:
            plan: The jobs, and the runs that they make.

        Returns:
            The ids of the plan's runs.

        Raises:
            KindofError: If any job failed or was cancelled, with a line for each.
        """
        if not plan.jobs:
            return plan.run_ids

        with self.queue.worker(), terminal.watching(self._progress) as show:
            job_ids = self.start(plan.jobs)
            ended = self.queue.wait(job_ids, show)

        problems = [f"{job.title}: {job.error or job.state}" for job in ended if job.state != "done"]
        if problems:
            raise KindofError("\n".join(problems))
        return plan.run_ids


def as_list(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _default_folder() -> File:
    return os.environ.get("KINDOF_WORKSPACE") or platformdirs.user_data_path("kindof") / "workspace"
