"""How many threads a stage takes."""

import threading

import pytest
import torch

from kindof.jobs.queue import cores
from kindof.jobs.queue.cores import ThreadFitter, Usage, fitting_threads


@pytest.mark.parametrize(
    ("own", "idle", "most", "threads"),
    [
        pytest.param(1, 0.9, 2, 2, id="a core has come free"),
        pytest.param(1.33, 0, 2, 1, id="two threads beside one busy process"),
        pytest.param(0.2, 0, 2, 1, id="a dozen busy processes"),
        pytest.param(1, 7, 1, 1, id="more cores than torch would take"),
        pytest.param(1, 0, 16, 4, id="the other lane has taken all the cores"),
    ],
)
def test_a_stage_takes_the_cores_that_it_used_and_the_idle_ones(own, idle, most, threads):
    before = Usage(clock=100, own=30, idle=50)
    after = Usage(clock=102, own=30 + 2 * own, idle=50 + 2 * idle)
    assert fitting_threads(before, after, most) == threads


def test_torch_gives_threads_up_and_takes_them_back_in_the_main_thread_unless_their_number_is_fixed(monkeypatch):
    usages = iter([Usage(-3, 0, 0), Usage(-2, 1, 0), Usage(-1, 2, 5)])
    monkeypatch.setattr(cores, "measure_usage", lambda: next(usages))
    threads = [3]
    monkeypatch.setattr(torch, "get_num_threads", lambda: threads[-1])
    monkeypatch.setattr(torch, "set_num_threads", threads.append)
    fitter = ThreadFitter()

    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    fitter.fit()
    monkeypatch.delenv("OMP_NUM_THREADS")

    other_thread = threading.Thread(target=fitter.fit)
    other_thread.start()
    other_thread.join()
    assert threads == [3]

    fitter.fit()
    fitter.fit()
    assert threads == [3, 1, 3]
