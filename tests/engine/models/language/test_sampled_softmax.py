import numpy as np
import pytest
import torch

from kindof.engine.models.language.sampled_softmax import NegativeSampler, sampled_loss, smoothing_loss


@pytest.mark.parametrize("size", [0, 6])
def test_the_sampled_loss_and_its_gradients_match_cross_entropy_over_the_sample_and_the_target(size):
    torch.manual_seed(0)
    z = torch.randn(30, 5, requires_grad=True)
    table = torch.randn(12, 5, requires_grad=True)
    biases = torch.randn(12, requires_grad=True)
    targets = torch.randint(12, (30,))
    sampler = NegativeSampler(torch.arange(12.0, 0, -1) ** 3, size)
    drawn = sampler.draw(0.4)

    true_logits = (z * table[targets]).sum(1) + biases[targets]
    fast = sampled_loss(z, true_logits, targets, drawn, table[drawn], biases[drawn] - sampler.log_chances[drawn])

    correction = torch.full((30, 12), -torch.inf)
    correction[:, drawn] = -sampler.log_chances[drawn]
    correction[torch.arange(30), targets] = 0
    literal = torch.nn.functional.cross_entropy(z @ table.T + biases + correction, targets)

    torch.testing.assert_close(fast, literal)
    inputs = [z, table, biases]
    torch.testing.assert_close(torch.autograd.grad(fast, inputs), torch.autograd.grad(literal, inputs))


def test_negatives_are_distinct_and_drawn_as_often_as_their_correction_assumes():
    sampler = NegativeSampler(1e6 / torch.arange(1.0, 201) ** 1.5, 20)
    draws = torch.stack([sampler.draw(offset) for offset in np.linspace(0.0005, 0.9995, 1000)])
    assert (draws.diff(dim=1) > 0).all()
    torch.testing.assert_close(draws.flatten().bincount() / 1000, sampler.log_chances.exp(), atol=2e-3, rtol=0)


def test_label_smoothing_puts_nine_tenths_on_the_right_word_and_a_tenth_on_the_others():
    torch.manual_seed(0)
    z = torch.randn(30, 5)
    table = torch.randn(12, 5)
    biases = torch.randn(12)
    targets = torch.randint(12, (30,))
    logits = z @ table.T + biases

    true_logits = logits[torch.arange(30), targets]
    plain = sampled_loss(z, true_logits, targets, torch.arange(12), table, biases)
    extra = smoothing_loss(z, true_logits, table, biases, torch.zeros(12), 12)

    smoothed_targets = torch.full((30, 12), 0.1 / 11).scatter_(1, targets[:, None], 0.9)
    literal = -(smoothed_targets * logits.log_softmax(1)).sum(1).mean()
    torch.testing.assert_close(plain + 0.1 * extra, literal)


def test_the_negatives_estimate_the_smoothing_term_though_frequent_words_are_drawn_more():
    ranks = torch.arange(1.0, 2001)
    sampler = NegativeSampler(1e6 / ranks, 200)
    biases = -ranks.log()
    # With all of these at zero, only the biases count.
    z = torch.zeros(1, 1)
    true_logits = torch.zeros(1)
    vectors = torch.zeros(200, 1)

    estimates = []
    for offset in np.linspace(0.01, 0.99, 50):
        drawn = sampler.draw(offset)
        estimates.append(smoothing_loss(z, true_logits, vectors, biases[drawn], sampler.log_chances[drawn], 2000))
    assert np.mean(estimates) == pytest.approx(-float(biases.mean()), abs=0.02)
