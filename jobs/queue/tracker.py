"""Turns a stage's stream of progress reports into its status: fraction, time remaining and loss curve."""

import math

from kindof.engine.progress import Progress
from kindof.jobs.queue.status import LossPoint, StageStatus

MAX_LOSS_POINTS = 200


class Tracker:
    def __init__(self, earlier: StageStatus) -> None:
        """After a crash, `earlier` holds the curve so far, which the stage continues from its checkpoint."""
        self.status = StageStatus(earlier.title, "running", losses=earlier.losses)
        self._last = Progress("")
        self._origin: tuple[float, float] | None = None  # (time, done) that the rate is measured from
        self._curve_phase: str | None = None

    def update(self, progress: Progress, now: float) -> None:
        fraction = min(max(progress.done / progress.total, 0.0), 1.0) if progress.total > 0 else None
        seconds_left, losses = self._seconds_left(progress, now), self._losses(progress, fraction or 0.0)
        self.status = StageStatus(self.status.title, "running", progress.phase, fraction, seconds_left, losses)
        self._last = progress

    def _seconds_left(self, progress: Progress, now: float) -> float | None:
        if progress.phase != self._last.phase or progress.done < self._last.done:
            self._origin = None
        # The clock starts at the first report above zero: the step to it may be set-up, or a jump to a checkpoint.
        if self._origin is None and progress.done > 0:
            self._origin = (now, progress.done)
        if self._origin is None or progress.total <= 0:
            return None
        since, done_before = self._origin
        if progress.done == done_before:
            return None
        return max(progress.total - progress.done, 0) * (now - since) / (progress.done - done_before)

    def _losses(self, progress: Progress, fraction: float) -> list[LossPoint]:
        point = LossPoint(fraction, _finite(progress.training_loss), _finite(progress.held_out_loss))
        if point.training_loss is None and point.held_out_loss is None:
            return self.status.losses
        earlier = self.status.losses if self._curve_phase in (None, progress.phase) else []
        self._curve_phase = progress.phase
        # Points beyond this one belong to work that was lost in a crash.
        points = [*(p for p in earlier if p.fraction <= fraction), point]
        if len(points) > MAX_LOSS_POINTS:
            del points[min(range(1, len(points) - 1), key=lambda i: _worth(*points[i - 1 : i + 2]))]
        return points


def _worth(before: LossPoint, point: LossPoint, after: LossPoint) -> float:
    """The gap that dropping a point would leave. Held-out losses are few, so they go last."""
    return after.fraction - before.fraction + (0.0 if point.held_out_loss is None else 4 / MAX_LOSS_POINTS)


def _finite(loss: float | None) -> float | None:
    return loss if loss is not None and math.isfinite(loss) else None
