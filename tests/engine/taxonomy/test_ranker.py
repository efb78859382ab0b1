import numpy as np
import torch

from kindof.engine.taxonomy import ranker


def test_newtons_method_reaches_the_optimum_that_autograd_confirms():
    random = np.random.default_rng(0)
    features, start = random.normal(size=(30, 8, 4)).astype(np.float32), random.normal(size=4)
    right = np.eye(8, dtype=bool)[(features @ [2, -1, 0, 1]).argmax(1)]
    right[:5] |= random.random((5, 8)) < 0.5  # as after a rejection
    weights = torch.tensor(
        ranker.fit(ranker.Examples(features, right, np.zeros((30, 8))), start, 3, steps=25), requires_grad=True
    )

    chances = (torch.tensor(features).double() @ weights).softmax(1)
    loss = -(chances * torch.tensor(right)).sum(1).log().sum() + 1.5 * ((weights - torch.tensor(start)) ** 2).sum()
    assert torch.autograd.grad(loss, weights)[0].abs().max() < 1e-3
    assert np.abs(weights.detach().numpy() - start).max() > 0.5
