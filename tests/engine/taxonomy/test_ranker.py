import numpy as np
import torch

from kindof.engine.taxonomy import ranker


def test_newtons_method_reaches_the_optimum_that_autograd_confirms():
    random = np.random.default_rng(0)
    features = random.normal(size=(30, 8, 4)).astype(np.float32)  # (terms, options, features)
    start = random.normal(size=4)
    best_options = (features @ [2, -1, 0, 1]).argmax(axis=1)
    right = np.eye(8, dtype=bool)[best_options]
    right[:5] |= random.random((5, 8)) < 0.5  # as after a rejection

    examples = ranker.Examples(features, right, offsets=np.zeros((30, 8)))
    fitted = ranker.fit(examples, start, stiffness=3, steps=25)

    weights = torch.tensor(fitted, requires_grad=True)
    chances = (torch.tensor(features).double() @ weights).softmax(dim=1)
    log_chance_of_right = (chances * torch.tensor(right)).sum(dim=1).log().sum()
    penalty = 1.5 * ((weights - torch.tensor(start)) ** 2).sum()
    (gradient,) = torch.autograd.grad(penalty - log_chance_of_right, weights)
    assert gradient.abs().max() < 1e-3
    assert np.abs(fitted - start).max() > 0.5
