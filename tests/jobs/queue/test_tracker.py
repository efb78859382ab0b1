"""Time remaining and loss curves, on a made-up clock."""

from itertools import pairwise

import pytest

from kindof.engine.progress import Progress
from kindof.jobs.queue.status import LossPoint, StageStatus
from kindof.jobs.queue.tracker import MAX_LOSS_POINTS, Tracker


def follow(reports, losses=()):
    tracker = Tracker(StageStatus("Train", losses=list(losses)))
    for now, progress in reports:
        tracker.update(progress, now)
    return tracker.status


def test_time_remaining_ignores_the_jump_to_a_checkpoint():
    status = follow((now, Progress("Training", done, 100)) for now, done in [(0, 0), (1, 60), (21, 70)])
    assert status.fraction == 0.7
    assert status.seconds_left == pytest.approx(60)


def test_each_phase_has_its_own_rate():
    reading = [(0, Progress("Reading", 1, 10)), (1, Progress("Reading", 2, 10)), (2, Progress("Training", 3, 10))]
    assert follow(reading).seconds_left is None
    assert follow([*reading, (7, Progress("Training", 4, 10))]).seconds_left == pytest.approx(30)


def test_a_phase_of_unknown_length_has_no_fraction():
    status = follow([(0, Progress("Reading", 5)), (1, Progress("Reading", 9))])
    assert (status.fraction, status.seconds_left) == (None, None)


def test_a_long_curve_is_thinned_evenly_and_keeps_its_held_out_losses():
    steps = [Progress("Training", step, 2000, 1.0, 2.0 if step % 250 == 0 else None) for step in range(1, 2001)]
    losses = follow(enumerate([*steps, Progress("Saving")])).losses
    assert len(losses) == MAX_LOSS_POINTS
    assert sum(point.held_out_loss is not None for point in losses) == 8
    assert max(after.fraction - before.fraction for before, after in pairwise(losses)) < 0.02


def test_a_recovered_curve_drops_the_points_after_its_checkpoint():
    earlier = [LossPoint(0.1, 5.0, None), LossPoint(0.3, 4.0, None)]
    assert follow([(0, Progress("Training", 2, 10, 4.5))], earlier).losses == [earlier[0], LossPoint(0.2, 4.5, None)]
