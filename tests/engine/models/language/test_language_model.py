import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from kindof.engine.errors import KindofError
from kindof.engine.models import hardware
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.measuring import ContextReader
from kindof.engine.models.language.networks import NETWORKS
from kindof.engine.models.language.sampled_softmax import NegativeSampler, sampled_loss, smoothing_loss
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.models.language.windows import ResidentText, Windows

CPU = Hardware.choose("cpu", "fp32")


def trained(corpus, on, steps, keep_repeats=None, **changes):
    recipe = Recipe(words=80, dim=16, epochs=1, learning_rate=5e-3, batch=16, window=16, negatives=40, seed=0)
    trainer = Trainer(corpus.tokens, corpus.counts, replace(recipe, **changes), on)
    trainer.keep_repeats = trainer.keep_repeats if keep_repeats is None else keep_repeats
    for _ in range(steps):
        trainer.step()
    return trainer


@pytest.mark.parametrize("network", NETWORKS)
def test_a_word_never_reaches_its_own_context_vector_but_reaches_its_neighbours(network):
    torch.manual_seed(0)
    model, tokens = NETWORKS[network](torch.zeros(50), 8), np.random.default_rng(0).integers(2, 49, 72)
    tokens[-1] = 0  # the text runs into a second window
    for position in range(len(tokens) - 1):
        changed, around = tokens.copy(), np.array([max(position - 1, 0), position, position + 1])
        changed[position] = 49
        before, after = (ContextReader(model, text, CPU).at(around) for text in (tokens, changed))
        assert position == 0 or np.allclose(after[0], before[0]) == (network == "lstm")
        assert np.array_equal(after[1], before[1])
        assert not np.allclose(after[2], before[2])


@pytest.mark.parametrize("size", [0, 6])
def test_the_sampled_loss_and_its_gradients_match_cross_entropy_over_the_sample_and_the_target(size):
    torch.manual_seed(0)
    z, table, biases = (torch.randn(*shape, requires_grad=True) for shape in ((30, 5), (12, 5), (12,)))
    targets, sampler = torch.randint(12, (30,)), NegativeSampler(torch.arange(12.0, 0, -1) ** 3, size)
    drawn = sampler.draw(0.4)
    true_logits = (z * table[targets]).sum(1) + biases[targets]
    fast = sampled_loss(z, true_logits, targets, drawn, table[drawn], biases[drawn] - sampler.log_chances[drawn])

    correction = torch.full((30, 12), -torch.inf)
    correction[:, drawn] = -sampler.log_chances[drawn]
    correction[torch.arange(30), targets] = 0
    literal = torch.nn.functional.cross_entropy(z @ table.T + biases + correction, targets)

    torch.testing.assert_close(fast, literal)
    torch.testing.assert_close(*(torch.autograd.grad(loss, [z, table, biases]) for loss in (fast, literal)))


def test_negatives_are_distinct_and_drawn_as_often_as_their_correction_assumes():
    sampler = NegativeSampler(1e6 / torch.arange(1.0, 201) ** 1.5, 20)
    draws = torch.stack([sampler.draw(offset) for offset in np.linspace(0.0005, 0.9995, 1000)])
    assert (draws.diff(dim=1) > 0).all()
    torch.testing.assert_close(draws.flatten().bincount() / 1000, sampler.log_chances.exp(), atol=2e-3, rtol=0)


def test_label_smoothing_puts_nine_tenths_on_the_right_word_and_a_tenth_on_the_others():
    torch.manual_seed(0)
    z, table, biases, targets = torch.randn(30, 5), torch.randn(12, 5), torch.randn(12), torch.randint(12, (30,))
    logits, wanted = z @ table.T + biases, torch.full((30, 12), 0.1 / 11).scatter_(1, targets[:, None], 0.9)
    true_logits = logits[torch.arange(30), targets]
    plain = sampled_loss(z, true_logits, targets, torch.arange(12), table, biases)
    extra = smoothing_loss(z, true_logits, table, biases, torch.zeros(12), 12)
    torch.testing.assert_close(plain + 0.1 * extra, -(wanted * logits.log_softmax(1)).sum(1).mean())


def test_the_negatives_estimate_the_smoothing_term_though_frequent_words_are_drawn_more():
    sampler, biases = NegativeSampler(1e6 / torch.arange(1.0, 2001), 200), -torch.arange(1.0, 2001).log()
    draws = [sampler.draw(offset) for offset in np.linspace(0.01, 0.99, 50)]
    z, zero = torch.zeros(1, 1), torch.zeros(1)
    found = [smoothing_loss(z, zero, torch.zeros(200, 1), biases[d], sampler.log_chances[d], 2000) for d in draws]
    assert np.mean(found) == pytest.approx(-float(biases.mean()), abs=0.02)


def test_step_annealing_halves_the_rate_after_each_fifth():
    recipe = Recipe(words=9, dim=2, epochs=20, learning_rate=8, batch=1, annealing="steps")
    assert [recipe.rate(epoch / 20) for epoch in (0, 3.9, 4.1, 9, 13, 19.9)] == [8, 8, 4, 2, 1, 0.5]


def test_windows_in_order_continue_from_batch_to_batch():
    windows = Windows(ResidentText(np.arange(1000), 1000, CPU.device), 8, 3, True, 0, CPU.device)
    predicted = torch.cat([windows.at(step)[1:-1] for step in range(windows.steps_per_epoch)])
    assert (predicted.T.flatten().diff() == 1).all()
    assert windows.held_out()[1:-1].max() < predicted.min()


def test_a_carried_state_remembers_the_last_batch_but_not_the_word_that_is_next_predicted():
    def second_batch(changed_place):
        torch.manual_seed(0)
        model, text = NETWORKS["cblstm"](torch.zeros(9), 4), torch.randn(10, 1, 4)
        model.carried = {}
        text[changed_place] += 1
        model(text[:6], 0)
        return model(text[4:], 1)[0]  # the blank at place 5

    assert not torch.allclose(second_batch(2), second_batch([]))
    assert torch.equal(second_batch(5), second_batch([]))


@pytest.mark.parametrize(
    "changes", [{}, {"network": "lstm"}, {"network": "transformer"}, {"smoothing": 0.1}, {"carry_state": True}], ids=str
)
def test_training_lowers_the_held_out_loss(corpus, changes):
    before, after = (trained(corpus, CPU, steps, **changes).held_out_loss() for steps in (0, 120))
    assert after < before - 1


def test_the_fixed_shape_update_of_a_gpu_equals_the_update_of_a_cpu(corpus):
    first, second = (trained(corpus, CPU, 5, keep_repeats).model.state_dict() for keep_repeats in (False, True))
    torch.testing.assert_close(first, second, atol=1e-4, rtol=0)


def test_a_processor_without_bf16_computes_in_fp32(monkeypatch):
    monkeypatch.setattr(hardware.torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert Hardware.choose("cpu").dtype == torch.float32
    with pytest.raises(KindofError, match="emulate"):
        Hardware.choose("cpu", "bf16")


def test_training_and_measuring_need_only_torch_and_numpy():
    modules = "kindof.engine.models.language.training, kindof.engine.models.language.measuring"
    script = f"import sys, torch, numpy; before = set(sys.modules); import {modules}; print(*set(sys.modules) - before)"
    loaded = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert {name.partition(".")[0] for name in loaded} - sys.stdlib_module_names <= {"kindof", "torch", "numpy"}
