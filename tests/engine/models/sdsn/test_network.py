"""The network against the paper's equations. It scales its inputs by √dim, so the tests divide theirs by √4."""

import numpy as np
import pytest
import torch

from kindof.engine.models.sdsn.network import SDSN


def weight(network, name):
    return network.state_dict()[name].numpy()


def layer(network, name, x):
    return weight(network, f"{name}.weight") @ x + weight(network, f"{name}.bias")


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def test_the_grade_follows_the_published_equations():
    torch.manual_seed(0)
    network = SDSN(4, 6, 3).eval()
    x1, x2 = np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)

    g1 = sigmoid(layer(network, "term_gate", x1))
    g2 = sigmoid(layer(network, "candidate_gate", x2))
    m1 = np.tanh(layer(network, "term_mapping", x1 * g2))
    m2 = np.tanh(layer(network, "candidate_mapping", x2 * g1))
    h = np.tanh(layer(network, "hidden", m1 * m2))
    y = 10 * sigmoid(weight(network, "slope") * layer(network, "output", h))
    assert network.grade(x1 / 2, x2[None] / 2) == pytest.approx(y, abs=1e-5)


def test_without_gates_and_with_features_the_grade_follows_the_equations():
    torch.manual_seed(0)
    network = SDSN(4, 6, 3, gating=False, features=2).eval()
    network.standardise(torch.tensor([[0.0, 1], [4, 2]]))
    x1, x2 = np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)
    features = np.array([[3, 0]], np.float32)

    m1 = np.tanh(layer(network, "term_mapping", x1))
    m2 = np.tanh(layer(network, "candidate_mapping", x2))
    standardised = [(3 - 2) / 2, (0 - 1.5) / 0.5]
    h = np.tanh(layer(network, "hidden", m1 * m2) + weight(network, "sparse.weight") @ standardised)
    y = 10 * sigmoid(weight(network, "slope") * layer(network, "output", h))
    assert network.grade(x1 / 2, x2[None] / 2, features) == pytest.approx(y, abs=1e-5)


def test_centring_moves_the_chosen_grade_to_five_and_keeps_the_order():
    network = SDSN(4, 6, 3).eval()
    network.slope.data.fill_(3)
    terms, candidates = np.random.default_rng(0).normal(size=(2, 9, 4))
    before = network.grade(terms, candidates)

    network.centre_on(float(before.min()))

    after = network.grade(terms, candidates)
    assert after.min() == pytest.approx(5, abs=1e-4)
    assert after.argsort().tolist() == before.argsort().tolist()
