"""Turns a stage's stream of progress reports into its status: fraction, time remaining and loss curve."""

import math

from kindof.engine.progress import Progress
from kindof.jobs.queue.status import LossPoint, StageStatus

MAX_LOSS_POINTS = 200
_HELD_OUT_BONUS = 4 / MAX_LOSS_POINTS  # held-out losses are few, so they are the last points to be dropped


class Tracker:
    def __init__(self, earlier: StageStatus) -> None:
        """After a crash, `earlier` holds the curve so far, which the stage continues from its checkpoint."""
        self.status = StageStatus(earlier.title, "running", losses=earlier.losses)
        self._last_report = Progress("")
        self._origin: tuple[float, float] | None = None  # the (time, done) that the rate is measured from
        self._curve_phase: str | None = None  # the phase that the loss curve belongs to

    def update(self, progress: Progress, now: float) -> None:
        fraction = _fraction(progress)
        self.status = StageStatus(
            title=self.status.title,
            state="running",
            phase=progress.phase,
            fraction=fraction,
            seconds_left=self._seconds_left(progress, now),
            losses=self._losses(progress, fraction or 0.0),
        )
        self._last_report = progress

    def _seconds_left(self, progress: Progress, now: float) -> float | None:
        if progress.phase != self._last_report.phase or progress.done < self._last_report.done:
            self._origin = None
        # The clock starts at the first report above zero: the step to it may be set-up, or a jump to a checkpoint.
        if self._origin is None and progress.done > 0:
            self._origin = (now, progress.done)
        if self._origin is None or progress.total <= 0:
            return None

        origin_time, origin_done = self._origin
        if progress.done == origin_done:
            return None
        remaining = max(progress.total - progress.done, 0)
        return remaining * (now - origin_time) / (progress.done - origin_done)

    def _losses(self, progress: Progress, fraction: float) -> list[LossPoint]:
        new_point = LossPoint(fraction, _finite(progress.training_loss), _finite(progress.held_out_loss))
        if new_point.training_loss is None and new_point.held_out_loss is None:
            return self.status.losses

        continues_curve = self._curve_phase in (None, progress.phase)
        self._curve_phase = progress.phase
        earlier = self.status.losses if continues_curve else []

        # Points beyond the new one belong to work that was lost in a crash.
        points = [point for point in earlier if point.fraction <= fraction]
        points.append(new_point)
        if len(points) > MAX_LOSS_POINTS:
            inner_places = range(1, len(points) - 1)
            del points[min(inner_places, key=lambda place: _cost_of_dropping(points, place))]
        return points


def _fraction(progress: Progress) -> float | None:
    if progress.total > 0:
        return min(max(progress.done / progress.total, 0.0), 1.0)
    return None


def _cost_of_dropping(points: list[LossPoint], place: int) -> float:
    gap = points[place + 1].fraction - points[place - 1].fraction
    return gap if points[place].held_out_loss is None else gap + _HELD_OUT_BONUS


def _finite(loss: float | None) -> float | None:
    return loss if loss is not None and math.isfinite(loss) else None
