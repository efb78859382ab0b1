import numpy as np
import pytest
import torch

from kindof.engine.models.vectors import cbow
from kindof.engine.models.vectors.word2vec import Word2VecSettings


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def test_a_step_sums_the_updates_that_word2vec_makes_for_each_word():
    window, negative_count, block, rate = 2, 3, 16, 0.1
    settings = Word2VecSettings(vector_dim=4, vector_window=window, vector_negatives=negative_count)
    model = cbow._Model(np.ones(9), np.ones(9), settings)
    random = np.random.default_rng(0)
    inputs, outputs = random.normal(scale=2, size=(2, 9, 4))
    model.tables["inputs"].copy_(torch.tensor(inputs))
    model.tables["outputs"].copy_(torch.tensor(outputs))
    blocks = random.integers(9, size=(2, block))
    negatives = random.integers(9, size=(block, negative_count))

    expected = {"inputs": inputs.copy(), "outputs": outputs.copy()}
    for words in blocks:
        for place, word in enumerate(words):
            chances = {place - 2: 0.5, place - 1: 1, place + 1: 1, place + 2: 0.5}  # the width is 1 or 2
            near = [(words[other], chance) for other, chance in chances.items() if 0 <= other < block]
            context = sum(chance * inputs[other] for other, chance in near) / sum(chance for _, chance in near)
            for target, label in [(word, 1), *((negative, 0) for negative in negatives[place])]:
                logit = context @ outputs[target]
                error = rate * (label - sigmoid(logit)) if abs(logit) < 6 else 0
                expected["outputs"][target] += error * context
                for other, chance in near:
                    expected["inputs"][other] += chance * error * outputs[target]

    device = model.tables["inputs"].device
    model._step(torch.tensor(blocks.T.ravel(), device=device), torch.tensor(negatives.ravel(), device=device), rate)
    for name, table in model.tables.items():
        np.testing.assert_allclose(table.cpu(), expected[name], atol=1e-4)


@pytest.mark.parametrize("threshold", [0.01, 100])
def test_frequent_words_are_thinned_by_word2vec_s_formula(threshold):
    chances = cbow._keep_chances(np.array([0, 8100, 1600, 299, 1]), threshold)
    assert chances == pytest.approx([0, 10 / 81, 5 / 16, 0.9128, 1], abs=1e-4)
