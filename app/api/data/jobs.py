"""`Workspace`'s calls that cancel, resume and work on queued jobs."""

import sys
from collections.abc import Callable, Sequence

from kindof.app.api.base import WorkspaceBase
from kindof.app.download_wording import download_list
from kindof.engine.errors import KindofError
from kindof.jobs.plans import sending
from kindof.jobs.plans.plan import Plan, in_use
from kindof.jobs.queue import uploads
from kindof.jobs.queue.status import JobStatus, LossPoint, StageStatus

__all__ = ["JobControl", "JobStatus", "LossPoint", "StageStatus"]


class JobControl(WorkspaceBase):
    def carry_out(self, plan: Plan) -> list[str]:
        """Say on standard error what a plan's jobs will download or send, then run them and wait for them.

        Args:
            plan: The jobs, and the runs that they make.

        Returns:
            The ids of the plan's runs.
        """
        if plan.downloads and self._progress:
            print(download_list(plan.downloads), file=sys.stderr)
        for notice in sending.of_jobs(self.library, plan.jobs):
            print(notice, file=sys.stderr)
        return super().carry_out(plan)

    def cancel_job(self, job_id: str) -> None:
        """Stop a job that is waiting or running. A job that has ended is left as it is.

        Args:
            job_id: An id from `jobs` or `start`.
        """
        self.queue.cancel(job_id)

    def resume_job(self, job_id: str) -> str:
        """Queue a job again, if it `can_resume`. It keeps its finished work and continues from its last checkpoint.

        Args:
            job_id: An id from `jobs` or `start`.

        Returns:
            The id of the new job, which takes the old one's place.
        """
        return self.queue.resume(job_id)

    def dismiss_job(self, job_id: str) -> None:
        """Take a job that has ended off the list, and delete the uploads that were kept for it.

        Args:
            job_id: An id from `jobs` or `start`. A job that is waiting or running is left as it is.
        """
        used = {name for job in self.jobs() if job.id == job_id for name in job.uses}
        self.queue.dismiss(job_id)
        for folder in uploads.folders(self.queue):
            if folder.name in used:
                uploads.delete(self.queue, folder)

    def ids_in_use(self, jobs: Sequence[JobStatus]) -> set[str]:
        """Find what jobs are reading or making.

        Args:
            jobs: The result of `jobs`. Only those that are waiting or running count.

        Returns:
            The ids of the corpora, gold sets, runs and uploads that they use.
        """
        ids_by_job = in_use(self.library, jobs)
        return set().union(*ids_by_job.values())

    def run_dedicated_worker(self, on_start: Callable[[str], None], on_trouble: Callable[[str], None]) -> None:
        """Run queued jobs until interrupted. With KINDOF_QUEUE set, workers on several machines share them.

        Args:
            on_start: Called once, with the kind of queue: "shared" or "local".
            on_trouble: Called with the reason when the worker cannot start. It keeps trying.
        """
        if not self.path.is_dir():
            raise KindofError(f"There is no workspace at {self.path}. Every machine must have it at the same path.")
        on_start("shared" if self.queue.state.shared_url else "local")
        self.queue.serve(on_trouble)
