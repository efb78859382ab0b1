"""Progress bars, on standard error so that results can be piped. rich is imported only when a bar is needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from kindof.app.wording import stage_line
from kindof.engine.progress import Progress, Report
from kindof.jobs.queue.status import JobStatus, StageStatus

if TYPE_CHECKING:
    import rich.progress

_BAR_WIDTH = 24  # characters
_LOG_LINES_A_PHASE = 4


@contextmanager
def reporting(title: str, shown: bool) -> Iterator[Report]:
    """A bar for work done in this process. Yields the function that the work reports its progress to."""
    from rich.progress import TimeRemainingColumn

    with _bars(shown, TimeRemainingColumn()) as bars:
        task = bars.add_task(title, total=None, detail="")

        def report(progress: Progress) -> None:
            bars.update(task, completed=progress.done, total=progress.total or None, detail=progress.phase)

        try:
            yield report
        finally:
            bars.remove_task(task)


@contextmanager
def watching(shown: bool) -> Iterator[Callable[[list[JobStatus]], None]]:
    """A bar for each background job. Yields the function to call with the jobs' latest statuses."""
    with _bars(shown) as bars:
        yield _JobBars(bars).update


class _JobBars:
    def __init__(self, bars: "rich.progress.Progress") -> None:
        self._bars = bars
        self._task_by_job: dict[str, rich.progress.TaskID] = {}
        self._logged: set[tuple[str, str, int]] = set()  # job id, phase and quarter

    def update(self, jobs: list[JobStatus]) -> None:
        for job in jobs:
            if job.id not in self._task_by_job:
                self._task_by_job[job.id] = self._bars.add_task(job.title, total=1, detail="")

            stage = _current_stage(job)
            fraction = 1 if job.state == "done" else stage.fraction or 0
            self._bars.update(self._task_by_job[job.id], completed=fraction, detail=stage_line(stage))
            if stage.state == "running" and not self._bars.console.is_interactive:
                self._log(job, stage, fraction)

    def _log(self, job: JobStatus, stage: StageStatus, fraction: float) -> None:
        """A log file cannot show a moving bar, so it gets a line for each quarter of a phase."""
        moment = (job.id, stage.phase, int(fraction * _LOG_LINES_A_PHASE))
        if moment not in self._logged:
            self._logged.add(moment)
            self._bars.console.print(f"{job.title}: {fraction:.0%} {stage_line(stage)}", markup=False, soft_wrap=True)


def _current_stage(job: JobStatus) -> StageStatus:
    """The first stage that is not done, or else the last."""
    for stage in job.stages:
        if stage.state != "done":
            return stage
    return job.stages[-1]


def _bars(shown: bool, *extra_columns: "rich.progress.ProgressColumn") -> "rich.progress.Progress":
    import rich.progress
    from rich.console import Console

    return rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(_BAR_WIDTH),
        rich.progress.TaskProgressColumn(),
        rich.progress.TextColumn("{task.fields[detail]}", markup=False),
        *extra_columns,
        console=Console(stderr=True, quiet=not shown),
        refresh_per_second=4,
        redirect_stdout=False,
    )
