from collections import Counter

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from kindof.engine.errors import KindofError
from kindof.engine.models.counts.cooccurrences import count_bands, ensure_counts
from kindof.engine.models.vectors.dive import DiveSettings, Objective
from kindof.engine.models.vectors.dive_training import Gradient, train
from kindof.engine.progress import silent
from kindof.engine.store.artifacts import Store


@pytest.fixture(scope="module")
def counts(corpus, tmp_path_factory):
    return ensure_counts(Store(tmp_path_factory.mktemp("counts")), corpus, "window", silent)


def literal_pairs(counts, corpus, threshold):
    """The pairs that pass the PMI filter, and each word's count."""
    seen = Counter(word for word in corpus.tokens.tolist() if corpus.is_word[word] and word < counts.facts["words"])
    pairs = {(low + v, c): float(n) for low, band in count_bands(counts) for (v, c), n in band.todok().items()}
    return {(v, c): n for (v, c), n in pairs.items() if not seen.total() * n < threshold * seen[v] * seen[c]}, seen


def test_the_pmi_filter_drops_the_pairs_that_chance_explains(counts, corpus):
    objective = Objective.of(counts, corpus, DiveSettings())
    kept, _ = literal_pairs(counts, corpus, 30)
    assert 0 < len(kept) < counts.facts["pairs"]
    assert dict(zip(zip(objective.words, objective.contexts, strict=True), objective.counts, strict=True)) == kept
    with pytest.raises(KindofError, match="dive_filter"):
        Objective.of(counts, corpus, DiveSettings(dive_filter=1e9))


def test_steps_average_to_the_gradient_of_the_objective_with_its_inclusion_shift(counts, corpus):
    objective = Objective.of(counts, corpus, DiveSettings(dive_filter=10, dive_negatives=3))
    gradient = Gradient(objective, 5000, torch.Generator().manual_seed(0))
    both = torch.rand(2, gradient.height, 4, generator=torch.Generator().manual_seed(1))
    found, step = torch.zeros_like(both), torch.empty_like(both)
    for _ in range(200):
        gradient.write(*both, *step)
        found += step / 200

    kept, seen = literal_pairs(counts, corpus, 10)
    words, contexts = both.requires_grad_()
    unigram = torch.tensor([seen[c] / seen.total() for c in range(gradient.height)])
    total = 0
    for (v, c), n in kept.items():
        shift = seen.total() / len(seen) / seen[v]
        total += n * (logsigmoid(words[v] @ contexts[c]) + 3 * shift * unigram @ logsigmoid(-contexts @ words[v]))
    (-total).backward()
    assert ((found - both.grad).norm(dim=(1, 2)) < 0.03 * both.grad.norm(dim=(1, 2))).all()


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_training_reaches_the_known_optimum_where_a_general_word_includes_its_kinds(device, tmp_path):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")
    # Word 0 occurs wherever the others do. The best v · c is max(0, log n / (weight · P(c))), and that has rank 2.
    kinds = np.array([[1, 1], [1, 0], [0.8, 0], [0.6, 0], [0, 1], [0, 0.8], [0, 0.6], [0, 0.5]])
    best = kinds @ np.array([[2, 1.5, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1.5, 2]])
    seen = np.where(best > 0, 5 * np.exp(best), 1).astype(np.float32)
    objective = Objective(*seen.nonzero(), seen.ravel(), np.full(8, 40.0), np.ones(8))
    settings = DiveSettings(dive_dim=4, dive_epochs=5000, device=device)
    words, contexts = train(objective, settings, tmp_path / "draft", silent)
    assert min(words.min(), contexts.min()) == 0
    assert words @ contexts.T == pytest.approx(best, abs=0.1)
    assert words[0].sum() > words[1:].sum(axis=1).max()
    assert device == "cuda" or np.array_equal(words, train(objective, settings, tmp_path / "draft", silent)[0])


def test_an_objective_whose_optimum_is_all_zeros_is_refused(counts, corpus, tmp_path):
    settings = DiveSettings(dive_negatives=10_000)
    with pytest.raises(KindofError, match="dive_negatives"):
        train(Objective.of(counts, corpus, settings), settings, tmp_path / "draft", silent)
