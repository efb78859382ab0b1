"""Progress bars, on standard error so that results can be piped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from kindof.app.wording import stage_line
from kindof.engine.progress import Report
from kindof.jobs.queue.status import JobStatus

if TYPE_CHECKING:
    import rich.progress


def _bars(shown: bool, *last: Any) -> "rich.progress.Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = [TextColumn("{task.description}", markup=False), BarColumn(24), TaskProgressColumn()]
    detail = TextColumn("{task.fields[detail]}", markup=False)
    console = Console(stderr=True, quiet=not shown)
    return Progress(*columns, detail, *last, console=console, refresh_per_second=4, redirect_stdout=False)


@contextmanager
def reporting(title: str, shown: bool) -> Iterator[Report]:
    """For work done in this process."""
    from rich.progress import TimeRemainingColumn

    with _bars(shown, TimeRemainingColumn()) as bars:
        task = bars.add_task(title, total=None, detail="")
        try:
            yield lambda now: bars.update(task, completed=now.done, total=now.total or None, detail=now.phase)
        finally:
            bars.remove_task(task)


@contextmanager
def watching(shown: bool) -> Iterator[Callable[[list[JobStatus]], None]]:
    """For background jobs. A log file gets a line for each quarter of a phase, in place of bars."""
    tasks: dict[str, Any] = {}
    logged: set[tuple[str, str, int]] = set()

    def show(jobs: list[JobStatus]) -> None:
        for job in jobs:
            stage = next((stage for stage in job.stages if stage.state != "done"), job.stages[-1])
            if job.id not in tasks:
                tasks[job.id] = bars.add_task(job.title, total=1, detail="")
            fraction = 1 if job.state == "done" else stage.fraction or 0
            bars.update(tasks[job.id], completed=fraction, detail=stage_line(stage))
            moment = (job.id, stage.phase, int(fraction * 4))
            if not bars.console.is_interactive and stage.state == "running" and moment not in logged:
                logged.add(moment)
                bars.console.print(f"{job.title}: {fraction:.0%} {stage_line(stage)}", markup=False, soft_wrap=True)

    with _bars(shown) as bars:
        yield show
