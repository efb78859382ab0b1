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

pytestmark = pytest.mark.cuda


def cpu():
    return Hardware.choose("cpu", "fp32")


def gpu():
    return Hardware.choose("cuda")


def new_trainer(corpus, network, hardware):
    recipe = Recipe(words=80, dim=16, epochs=1, learning_rate=5e-3, batch=16, window=16, negatives=40, network=network)
    return Trainer(corpus.tokens, corpus.counts, recipe, hardware)


@pytest.mark.parametrize("network", NETWORKS)
def test_training_reaches_the_same_held_out_loss_within_a_tenth(corpus, network):
    on_cpu = new_trainer(corpus, network, cpu())
    on_gpu = new_trainer(corpus, network, gpu())
    for _ in range(120):
        on_cpu.step()
        on_gpu.step()
    assert on_gpu.held_out_loss() == pytest.approx(on_cpu.held_out_loss(), abs=0.1)


@pytest.mark.parametrize("network", NETWORKS)
def test_replayed_steps_give_the_losses_of_plain_ones(corpus, network, caplog):
    def losses(replays):
        trainer = new_trainer(corpus, network, Hardware.choose("cuda", "fp32"))
        trainer.replays = replays
        return torch.stack([trainer.step() for _ in range(60)]).tolist()

    assert losses(replays=True) == pytest.approx(losses(replays=False), abs=0.02)
    assert "without a CUDA graph" not in caplog.text


@pytest.mark.parametrize("network", NETWORKS)
def test_a_step_does_not_wait_for_the_gpu(corpus, network):
    trainer = new_trainer(corpus, network, gpu())
    while trainer.steps_done <= 3 * trainer.total_steps // 4:  # until the graphs are recorded
        trainer.step()
    torch.cuda.set_sync_debug_mode("error")
    try:
        loss = trainer.step()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.is_cuda


@pytest.mark.parametrize("network", NETWORKS)
def test_mean_contexts_agree_within_two_hundredths(corpus, network):
    model = NETWORKS[network](torch.zeros(80), 16)
    spans = Spans.of(corpus, frequent_phrases(corpus, 10, 20))

    def mean_contexts(hardware):
        reader = ContextReader(model, corpus.tokens, hardware)
        return np.vstack(reader.means(100, spans, lambda *_: None))

    np.testing.assert_allclose(mean_contexts(cpu()), mean_contexts(gpu()), atol=0.02)


def test_sdsn_grades_agree_within_a_twentieth():
    network = SDSN(32).eval()
    vectors = np.random.default_rng(0).normal(size=(3000, 32)).astype(np.float32) / 32**0.5
    on_cpu = network.grade(vectors[0], vectors)
    on_gpu = network.cuda().grade(vectors[0], torch.tensor(vectors).cuda())
    np.testing.assert_allclose(on_gpu, on_cpu, atol=0.05)


def test_deleting_a_run_gives_back_its_memory_on_the_gpu(workspace, runs):
    before = torch.cuda.memory_allocated()
    workspace.query("cat", "farm", "sdsn")
    while_loaded = torch.cuda.memory_allocated()
    workspace.disk.delete(runs["sdsn"].id)
    assert before < while_loaded > torch.cuda.memory_allocated()
