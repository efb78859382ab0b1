"""How a stage shares the processor: torch gets as many threads as there are cores that nothing else is using.

Its threads meet after every operation. If one of them has no core, all the others wait for it, so a thread too many
costs far more than one too few. The other lane's stage, the dashboard and other programs all count alike.
"""

import os
import sys
import threading
import time
from typing import NamedTuple

import psutil

# For a stage's process, unless the user has set them
ENVIRONMENT = {
    "GOMP_SPINCOUNT": "30000",  # torch's idle threads sleep ten times sooner than by default
    "OPENBLAS_NUM_THREADS": "1",  # numpy's threads spin long after each product, and cannot be fitted
}
_MEASURING_SECONDS = 0.5
_LEAST_SHARE = 0.25  # of the threads; otherwise a stage that has taken all the cores would never give any up


class Usage(NamedTuple):
    """Running totals, in seconds."""

    clock: float
    own: float  # this process's processor time
    idle: float  # of the cores that this process may use


class ThreadFitter:
    def __init__(self) -> None:
        self._usage = measure_usage()
        self._most: int | None = None  # torch's own choice

    def fit(self) -> None:
        """Call it often. It acts only in the main thread, since OpenMP keeps the number for each calling thread."""
        if "OMP_NUM_THREADS" in os.environ:  # training repeats exactly only on a fixed number of threads
            return
        if threading.current_thread() is not threading.main_thread():
            return
        if time.monotonic() - self._usage.clock < _MEASURING_SECONDS:
            return
        before = self._usage
        self._usage = measure_usage()
        if "torch" not in sys.modules:
            return

        import torch

        self._most = self._most or torch.get_num_threads()
        threads = fitting_threads(before, self._usage, self._most)
        if threads != torch.get_num_threads():
            torch.set_num_threads(threads)


def rest_idle_threads() -> None:
    """For the dashboard, before it loads torch. Spinning after each short query would take the browser's core.

    Stages inherit this, but their GOMP_SPINCOUNT goes first. Only Linux's torch heeds that variable.
    """
    if sys.platform == "linux":
        os.environ.setdefault("OMP_WAIT_POLICY", "passive")


def fitting_threads(before: Usage, after: Usage, most: int) -> int:
    """The cores that this process used between two measurements, and those that nothing did."""
    seconds_to_be_had = (after.own - before.own) + (after.idle - before.idle)
    cores = round(seconds_to_be_had / (after.clock - before.clock))
    least = max(1, int(most * _LEAST_SHARE))
    return min(max(cores, least), most)


def measure_usage() -> Usage:
    cores = psutil.cpu_times(percpu=True)
    if sys.platform == "linux":
        allowed = os.sched_getaffinity(0)
        # A container may list only its own cores, under other numbers.
        cores = [times for number, times in enumerate(cores) if number in allowed] or cores
    return Usage(time.monotonic(), time.process_time(), sum(times.idle for times in cores))
