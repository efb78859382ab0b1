"""CUDA against the processor. The tolerances allow for bf16, and for sums taken in another order."""

import numpy as np
import pytest
import torch

from kindof.engine.corpus.noun_phrases import Spans, frequent_phrases
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.measuring import ContextReader
from kindof.engine.models.language.networks import NETWORKS
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.models.sdsn.network import SDSN
from kindof.jobs.queue.failures import GPU_OUT_OF_MEMORY, explain_error

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")


def cpu_and_gpu():
    return Hardware.choose("cpu", "fp32"), Hardware.choose("cuda")


def trainer(corpus, network, on):
    return Trainer(corpus.tokens, corpus.counts, Recipe(80, 16, 1, 5e-3, 16, 16, 40, network=network), on)


@needs_gpu
@pytest.mark.parametrize("network", NETWORKS)
def test_training_reaches_the_same_held_out_loss_within_a_tenth(corpus, network):
    trainers = [trainer(corpus, network, on) for on in cpu_and_gpu()]
    for one in trainers * 120:
        one.step()
    assert trainers[1].held_out_loss() == pytest.approx(trainers[0].held_out_loss(), abs=0.1)


@needs_gpu
@pytest.mark.parametrize("network", NETWORKS)
def test_a_step_does_not_wait_for_the_gpu(corpus, network):
    one = trainer(corpus, network, Hardware.choose("cuda"))
    one.step()  # the first of an epoch uploads its order
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = one.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.is_cuda


@needs_gpu
@pytest.mark.parametrize("network", NETWORKS)
def test_mean_contexts_agree_within_two_hundredths(corpus, network):
    model, spans = NETWORKS[network](torch.zeros(80), 16), Spans.of(corpus, frequent_phrases(corpus, 10, 20))
    means = [ContextReader(model, corpus.tokens, on).means(100, spans, lambda *_: None) for on in cpu_and_gpu()]
    np.testing.assert_allclose(*map(np.vstack, means), atol=0.02)


@needs_gpu
def test_sdsn_grades_agree_within_a_twentieth():
    network, vectors = SDSN(32).eval(), np.random.default_rng(0).normal(size=(3000, 32)).astype(np.float32) / 32**0.5
    on_cpu = network.grade(vectors[0], vectors)
    np.testing.assert_allclose(network.cuda().grade(vectors[0], torch.tensor(vectors).cuda()), on_cpu, atol=0.05)


def test_a_full_gpu_is_named_with_what_to_do(tmp_path):
    error = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 GiB")
    assert explain_error(error, tmp_path) == GPU_OUT_OF_MEMORY
