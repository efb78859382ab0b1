import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from kindof.engine.errors import KindofError
from kindof.engine.models import hardware, language_model
from kindof.engine.models.cblstm import CBLSTM
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.lm_settings import LanguageModelSettings
from kindof.engine.models.lm_training import Recipe, Trainer
from kindof.engine.models.measuring import ContextReader
from kindof.engine.models.sampled_softmax import NegativeSampler, sampled_loss
from kindof.engine.progress import silent
from kindof.engine.store.artifacts import Store

CPU = Hardware.choose("cpu", "fp32")
SMALL = LanguageModelSettings(dim=16, epochs=1, negatives=40, device="cpu")


def trained(corpus, on, steps, keep_repeats=None):
    recipe = Recipe(words=80, dim=16, epochs=1, learning_rate=5e-3, batch=16, window=16, negatives=40, seed=0)
    trainer = Trainer(corpus.tokens, corpus.counts, recipe, on)
    trainer.keep_repeats = trainer.keep_repeats if keep_repeats is None else keep_repeats
    for _ in range(steps):
        trainer.step()
    return trainer


def test_a_word_never_reaches_its_own_context_vector_but_reaches_its_neighbours():
    torch.manual_seed(0)
    model, tokens = CBLSTM(torch.zeros(50), 8), np.random.default_rng(0).integers(2, 49, 140)
    tokens[-1] = 0
    everywhere = np.arange(len(tokens))
    before = ContextReader(model, tokens, CPU).at(everywhere)
    for position in range(len(tokens) - 1):
        changed = tokens.copy()
        changed[position] = 49
        after = ContextReader(model, changed, CPU).at(everywhere)
        assert np.array_equal(after[position], before[position])
        assert not np.allclose(after[position + 1], before[position + 1])
        assert position == 0 or not np.allclose(after[position - 1], before[position - 1])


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


def test_training_lowers_the_held_out_loss(corpus):
    assert trained(corpus, CPU, 120).held_out_loss() < trained(corpus, CPU, 0).held_out_loss() - 1


def test_the_fixed_shape_update_of_a_gpu_equals_the_update_of_a_cpu(corpus):
    first, second = (trained(corpus, CPU, 5, keep_repeats).model.state_dict() for keep_repeats in (False, True))
    torch.testing.assert_close(first, second, atol=1e-4, rtol=0)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
def test_cuda_reaches_the_held_out_loss_of_the_cpu(corpus):
    losses = [trained(corpus, on, 120).held_out_loss() for on in (CPU, Hardware.choose("cuda"))]
    assert losses[1] == pytest.approx(losses[0], abs=0.1)


def test_interrupted_training_resumes_and_ends_with_the_same_weights(corpus, tmp_path, monkeypatch):
    def interrupt(progress):
        if progress.done > progress.total / 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(language_model, "CHECKPOINT_SECONDS", 0)
    unbroken = language_model.ensure(Store(tmp_path / "a"), corpus, SMALL, silent)
    store = Store(tmp_path / "b")
    with pytest.raises(KeyboardInterrupt):
        language_model.ensure(store, corpus, SMALL, interrupt)
    assert store.all("models") == []
    resumed = language_model.ensure(store, corpus, SMALL, silent)
    assert resumed.facts["resumed_at_step"] > resumed.facts["steps"] / 2
    weights = (load_file(model.folder / "weights.safetensors") for model in (unbroken, resumed))
    torch.testing.assert_close(*weights, atol=0, rtol=0)


def test_a_processor_without_bf16_computes_in_fp32(monkeypatch):
    monkeypatch.setattr(hardware.torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    assert Hardware.choose("cpu").dtype == torch.float32
    with pytest.raises(KindofError, match="emulate"):
        Hardware.choose("cpu", "bf16")
