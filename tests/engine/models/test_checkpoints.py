"""Each long training is interrupted through its report, and then asked for again."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from kindof.engine.datasets.gold import import_gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.methods import find_method
from kindof.engine.methods.graders import encoder
from kindof.engine.models import checkpoints
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.language import language_model
from kindof.engine.models.language.settings import LanguageModelSettings
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.vectors import encoder_vectors
from kindof.engine.models.vectors.dive import DiveSettings, ensure_dive
from kindof.engine.models.vectors.word_vectors import SkipGramSettings, VectorSettings, ensure_vectors, load_vectors
from kindof.engine.runs.run import ensure_run, run_spec
from kindof.engine.store.artifacts import Spec
from kindof.engine.store.store import Store

VECTORS = VectorSettings(vector_dim=16, vector_epochs=10, vector_sample=0, vector_negatives=5)


@pytest.fixture(autouse=True)
def save_at_every_chance(monkeypatch):
    monkeypatch.setattr(checkpoints, "SECONDS", 0)


def interrupt(train, store, phase):
    def report(progress):
        if progress.phase == phase and progress.done > 0.7 * progress.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(store, report)


def finish(train, store, phase):
    """The result of training to the end, and the share of the work that was done when it began."""
    reports = []
    outcome = train(store, reports.append)
    first = next(progress for progress in reports if progress.phase == phase)
    return outcome, first.done / first.total


def unbroken_and_resumed(train, tmp_path, phase):
    """The results of training in one go, and of training that is interrupted once."""
    unbroken, _ = finish(train, Store(tmp_path / "unbroken"), phase)
    interrupt(train, Store(tmp_path / "resumed"), phase)
    resumed, skipped = finish(train, Store(tmp_path / "resumed"), phase)
    assert skipped > 0.7
    assert not list(tmp_path.glob("*/unfinished/*/*"))
    return unbroken, resumed


def assert_same_weights(first, second, name="weights.safetensors"):
    torch.testing.assert_close(load_file(first.folder / name), load_file(second.folder / name), atol=0, rtol=0)


def test_the_language_model_resumes_and_ends_with_the_same_weights(corpus, tmp_path):
    def train(store, report):
        settings = LanguageModelSettings(dim=16, epochs=0.3, negatives=40, device="cpu")
        return language_model.ensure(store, corpus, "cblstm", settings, report)

    assert_same_weights(*unbroken_and_resumed(train, tmp_path, "Training the language model"))


def test_cbow_resumes_and_ends_with_the_same_vectors(corpus, tmp_path):
    def train(store, report):
        return load_vectors(ensure_vectors(store, corpus, replace(VECTORS, vector_epochs=2), report))

    np.testing.assert_allclose(*unbroken_and_resumed(train, tmp_path, "Training word vectors"), atol=1e-4)


def test_skip_gram_resumes_and_ends_with_nearly_the_same_cosines(corpus, tmp_path):
    def train(store, report):
        settings = SkipGramSettings(vector_dim=16, vector_epochs=10, vector_sample=0)
        return load_vectors(ensure_vectors(store, corpus, settings, report))

    unbroken, resumed = unbroken_and_resumed(train, tmp_path, "Training word vectors")
    words = [corpus.ids[word] for word in ("dog", "cat", "axe", "rake", "plum", "pear", "bus", "van")]
    cosines = (unbroken[words] * resumed[words]).sum(axis=1)
    assert cosines.min() > 0.99


def test_dive_resumes_and_ends_with_the_same_vectors(corpus, tmp_path):
    def train(store, report):
        settings = DiveSettings(dive_dim=8, dive_steps=10, dive_negatives=1, device="cpu")
        return load_vectors(ensure_dive(store, corpus, settings, report))

    np.testing.assert_array_equal(*unbroken_and_resumed(train, tmp_path, "Training DIVE"))


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU's dropout does not repeat")
def test_sdsn_keeps_its_finished_folds_and_ends_with_the_same_weights(corpus, tmp_path):
    splits = {
        "validation": [
            Entry("cat", "concept", ("animal",)),
            Entry("plum", "concept", ("fruit",)),
            Entry("van", "concept", ("vehicle",)),
        ],
        "test": [Entry("dog", "concept", ("animal",))],
    }

    def train(store, report):
        gold = import_gold(store, splits)
        values = {"vector_dim": 8, "vector_epochs": 1, "steps": 4, "tuning_steps": 4, "folds": 2, "mapping_dim": 8}
        values["vector_encoder"] = ""
        return ensure_run(store, run_spec(find_method("sdsn"), corpus.id, gold.id, values), corpus, report)

    assert_same_weights(*unbroken_and_resumed(train, tmp_path, "Training SDSN"), "networks.safetensors")


@pytest.mark.skipif(torch.cuda.is_available(), reason="a GPU's sums do not repeat")
def test_the_pair_encoder_resumes_and_ends_with_the_same_weights(tiny_model, tmp_path, monkeypatch):
    pairs = [("dog", "animal"), ("cat", "tool"), ("axe", "tool")]
    monkeypatch.setattr(encoder, "training_pairs", lambda _: (pairs, np.array([10.0, 0, 10])))

    def train(store, report):
        task = encoder.TrainingTask(None, None, encoder.Settings(layers=1, rate=0.01, batch=2, epochs=4))
        learner = encoder.EncoderLearner(task, {"encoder": model_copies.import_folder(store, tiny_model)})
        return store.ensure(Spec("graders", "encoder", 1), lambda draft: learner.train(0, draft.folder, report))

    assert_same_weights(*unbroken_and_resumed(train, tmp_path, "Fine-tuning the encoder"))


def test_encoding_words_resumes_and_ends_with_the_same_vectors(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder_vectors, "_BATCH", 2)

    def train(store, report):
        texts = ["dog", "cat", "red apple", "bus", "axe", "old horse", "van", "pear"]
        model = model_copies.import_folder(store, tiny_model)
        return load_vectors(encoder_vectors.ensure_encoder_vectors(store, model, texts, "output", 3, report))

    np.testing.assert_array_equal(*unbroken_and_resumed(train, tmp_path, "Encoding words"))


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-9], lambda data: data[:-200] + b"\xff" * 200],
    ids=["empty", "cut off", "overwritten"],
)
def test_training_starts_again_if_its_checkpoint_is_damaged(corpus, tmp_path, damage):
    def train(store, report):
        return ensure_vectors(store, corpus, replace(VECTORS, vector_epochs=4, vector_sample=1e-4), report)

    interrupt(train, Store(tmp_path), "Training word vectors")
    (path,) = tmp_path.rglob("*.safetensors")
    path.write_bytes(damage(path.read_bytes()))
    _, skipped = finish(train, Store(tmp_path), "Training word vectors")
    assert skipped == 0


def test_a_save_that_fails_leaves_the_one_before(tmp_path, monkeypatch):
    def fill_the_disk(arrays, path):
        path.write_bytes(b"half")
        raise OSError("No space left on device")

    checkpoint = Checkpoint(tmp_path / "state.safetensors")
    checkpoint.save({"done": np.array(1)})
    monkeypatch.setattr(checkpoints, "save_file", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        checkpoint.save({"done": np.array(2)})
    assert checkpoint.load() == {"done": 1}
