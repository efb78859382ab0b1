import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.measuring import ContextReader
from kindof.engine.models.language.networks import NETWORKS
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.models.language.windows import ResidentText, Windows

CPU = Hardware.choose("cpu", "fp32")


def trained(corpus, steps, keep_repeats=None, **changes):
    recipe = Recipe(words=80, dim=16, epochs=1, learning_rate=5e-3, batch=16, window=16, negatives=40, seed=0)
    trainer = Trainer(corpus.tokens, corpus.counts, replace(recipe, **changes), CPU)
    if keep_repeats is not None:
        trainer.keep_repeats = keep_repeats
    for _ in range(steps):
        trainer.step()
    return trainer


@pytest.mark.parametrize("network", NETWORKS)
def test_a_word_never_reaches_its_own_context_vector_but_reaches_its_neighbours(network):
    torch.manual_seed(0)
    model = NETWORKS[network](torch.zeros(50), 8)
    tokens = np.random.default_rng(0).integers(2, 49, 72)  # so many that the text runs into a second window
    tokens[-1] = 0
    for position in range(len(tokens) - 1):
        changed_tokens = tokens.copy()
        changed_tokens[position] = 49
        around = np.array([max(position - 1, 0), position, position + 1])
        left, middle, right = ContextReader(model, tokens, CPU).at(around)
        new_left, new_middle, new_right = ContextReader(model, changed_tokens, CPU).at(around)
        if position > 0:
            assert np.allclose(new_left, left) == (network == "lstm")  # which reads only rightwards
        assert np.array_equal(new_middle, middle)
        assert not np.allclose(new_right, right)


def test_step_annealing_halves_the_rate_after_each_fifth():
    recipe = Recipe(words=9, dim=2, epochs=20, learning_rate=8, batch=1, annealing="steps")
    assert [recipe.rate(epoch / 20) for epoch in (0, 3.9, 4.1, 9, 13, 19.9)] == [8, 8, 4, 2, 1, 0.5]


def test_windows_in_order_continue_from_batch_to_batch():
    text = ResidentText(np.arange(1000), 1000, CPU.device)
    windows = Windows(text, size=8, batch=3, in_order=True, seed=0, device=CPU.device)
    predicted = torch.cat([windows.at(step)[1:-1] for step in range(windows.steps_per_epoch)])
    assert (predicted.T.flatten().diff() == 1).all()
    assert windows.held_out()[1:-1].max() < predicted.min()


def test_a_carried_state_remembers_the_last_batch_but_not_the_word_that_is_next_predicted():
    def second_batch(changed_positions):
        torch.manual_seed(0)
        model = NETWORKS["cblstm"](torch.zeros(9), 4)
        model.carried_states = {}
        text = torch.randn(10, 1, 4)
        text[changed_positions] += 1
        model(text[:6], 0)
        return model(text[4:], 1)[0]  # the blank at position 5

    assert not torch.allclose(second_batch([2]), second_batch([]))
    assert torch.equal(second_batch([5]), second_batch([]))


@pytest.mark.parametrize(
    "changes", [{}, {"network": "lstm"}, {"network": "transformer"}, {"smoothing": 0.1}, {"carry_state": True}], ids=str
)
def test_training_lowers_the_held_out_loss(corpus, changes):
    before = trained(corpus, 0, **changes).held_out_loss()
    after = trained(corpus, 120, **changes).held_out_loss()
    assert after < before - 1


def test_the_fixed_shape_update_of_a_gpu_equals_the_update_of_a_cpu(corpus):
    as_on_cpu = trained(corpus, 5, keep_repeats=False).model.state_dict()
    as_on_gpu = trained(corpus, 5, keep_repeats=True).model.state_dict()
    torch.testing.assert_close(as_on_cpu, as_on_gpu, atol=1e-4, rtol=0)


def test_training_and_measuring_need_only_torch_and_numpy():
    modules = "kindof.engine.models.language.training, kindof.engine.models.language.measuring"
    script = f"import sys, torch, numpy; before = set(sys.modules); import {modules}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    packages = {name.partition(".")[0] for name in loaded}
    assert packages - sys.stdlib_module_names <= {"kindof", "torch", "numpy"}
