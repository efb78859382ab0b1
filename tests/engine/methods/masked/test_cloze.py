"""Cloze's batches. Its formula is tested with the methods that build on it."""

import numpy as np
import pytest

from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.masked import prompting
from kindof.engine.models.pretrained.transformer import Transformer


@pytest.fixture
def prompts_per_call(monkeypatch):
    """Lists how many prompts each call of the model got. No modifiers are asked for, so a term has four."""
    counts = []
    fill = Transformer.fill

    def counting_fill(model, texts):
        counts.append(len(texts))
        return fill(model, texts)

    monkeypatch.setattr(Transformer, "fill", counting_fill)
    monkeypatch.setattr(prompting, "_HEADS_WITH_MODIFIERS", 0)
    return counts


def test_only_new_terms_reach_the_model_sixteen_at_a_time(all_runs, prompts_per_call):
    new_terms = [f"zebra {number}" for number in range(20)] + ["old wild zebra"]
    terms = ["dog", *new_terms, "cat", new_terms[0]]  # "dog" and "cat" are in the gold set
    answers = all_runs["cloze"].scorer.score_terms(terms)
    assert [answer.scored_as for answer in answers] == terms
    assert prompts_per_call == [4, 16 * 4, 4 * 4]  # the longer term needs more padding, so it goes alone


def test_a_term_scores_in_a_batch_as_it_does_alone(all_runs):
    scorer = all_runs["cloze"].scorer
    long_phrase, number, word = scorer.score_terms(["small old zebra", "42", "barn"])
    assert isinstance(number, UnanswerableError)
    for in_batch in (long_phrase, word):
        (alone,) = scorer.score_terms([in_batch.scored_as])
        np.testing.assert_allclose(in_batch.raw, alone.raw, atol=0.1)  # the model may run in bf16
