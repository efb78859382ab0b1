from collections import Counter

import numpy as np
import pytest
import torch
from torch.nn.functional import logsigmoid

from kindof.engine.errors import KindofError
from kindof.engine.models.counts.cooccurrences import count_bands, ensure_counts
from kindof.engine.models.vectors.dive import DiveSettings, ensure_dive
from kindof.engine.models.vectors.dive_objective import Objective
from kindof.engine.models.vectors.dive_training import Gradient, train
from kindof.engine.progress import silent
from kindof.engine.store.store import Store


@pytest.fixture(scope="module")
def counts(corpus, tmp_path_factory):
    return ensure_counts(Store(tmp_path_factory.mktemp("counts")), corpus, "window", silent)


def literal_pairs(counts, corpus, threshold):
    """The pairs that pass the PMI filter, and each word's count."""
    vocabulary = counts.facts["words"]
    unigrams = Counter(word for word in corpus.tokens.tolist() if corpus.is_word[word] and word < vocabulary)
    tokens = unigrams.total()
    kept = {}
    for first_word, band in count_bands(counts):
        for (row, context), count in band.todok().items():
            word = first_word + row
            if tokens * float(count) >= threshold * unigrams[word] * unigrams[context]:
                kept[word, context] = float(count)
    return kept, unigrams


def literal_objective(words, contexts, kept, unigrams, negatives):
    tokens = unigrams.total()
    unigram_shares = torch.tensor([unigrams[context] / tokens for context in range(len(contexts))])
    total = 0
    for (word, context), count in kept.items():
        shift = tokens / len(unigrams) / unigrams[word]
        positive = logsigmoid(words[word] @ contexts[context])
        expected_negative = unigram_shares @ logsigmoid(-contexts @ words[word])
        total += count * (positive + negatives * shift * expected_negative)
    return total


def test_the_pmi_filter_drops_the_pairs_that_chance_explains(counts, corpus):
    defaults = DiveSettings()
    objective = Objective.of(counts, corpus, defaults.dive_filter, defaults.dive_negatives)
    kept, _ = literal_pairs(counts, corpus, 30)
    assert 0 < len(kept) < counts.facts["pairs"]
    pairs = zip(objective.words, objective.contexts, strict=True)
    assert dict(zip(pairs, objective.counts, strict=True)) == kept
    with pytest.raises(KindofError, match="dive_filter"):
        Objective.of(counts, corpus, threshold=1e9, negatives=30)


def test_steps_average_to_the_gradient_of_the_objective_with_its_inclusion_shift(counts, corpus):
    objective = Objective.of(counts, corpus, threshold=10, negatives=3)
    gradient = Gradient(objective, 5000, torch.Generator().manual_seed(0))
    weights = torch.rand(2, gradient.height, 4, generator=torch.Generator().manual_seed(1))
    estimate = torch.empty_like(weights)
    average = torch.zeros_like(weights)
    for _ in range(200):
        gradient.write(weights[0], weights[1], estimate[0], estimate[1])
        average += estimate / 200

    kept, unigrams = literal_pairs(counts, corpus, 10)
    words, contexts = weights.requires_grad_()
    loss = -literal_objective(words, contexts, kept, unigrams, negatives=3)
    loss.backward()

    errors = (average - weights.grad).norm(dim=(1, 2))
    assert (errors < 0.03 * weights.grad.norm(dim=(1, 2))).all()


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=pytest.mark.cuda)])
def test_training_reaches_the_known_optimum_where_a_general_word_includes_its_kinds(device, tmp_path):
    # Word 0 occurs wherever the others do. The best v · c is max(0, log n / (weight · P(c))), and that has rank 2.
    kinds = np.array([[1, 1], [1, 0], [0.8, 0], [0.6, 0], [0, 1], [0, 0.8], [0, 0.6], [0, 0.5]])
    best = kinds @ np.array([[2, 1.5, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1.5, 2]])
    pair_counts = np.where(best > 0, 5 * np.exp(best), 1).astype(np.float32)
    rows, columns = pair_counts.nonzero()
    objective = Objective(rows, columns, pair_counts.ravel(), negative_weights=np.full(8, 40.0), unigrams=np.ones(8))
    options = {"dim": 4, "epochs": 5000, "steps": 400, "rate": 0.05, "device": device, "seed": 0}

    words, contexts = train(objective, tmp_path / "draft", silent, **options)
    assert min(words.min(), contexts.min()) == 0
    assert words @ contexts.T == pytest.approx(best, abs=0.1)
    assert words[0].sum() > words[1:].sum(axis=1).max()

    if device == "cpu":  # a GPU's sums do not repeat
        words_again, _ = train(objective, tmp_path / "draft", silent, **options)
        assert np.array_equal(words, words_again)


def test_an_objective_whose_optimum_is_all_zeros_is_refused(corpus, tmp_path):
    with pytest.raises(KindofError, match="dive_negatives"):
        ensure_dive(Store(tmp_path), corpus, DiveSettings(dive_negatives=10_000), silent)
