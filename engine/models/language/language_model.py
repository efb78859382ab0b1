"""A trained language model as an artifact: choose its recipe, train it with checkpoints, store it and load it."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from kindof.engine.corpus.corpus import Corpus, vocabulary_size
from kindof.engine.errors import KindofError
from kindof.engine.models.checkpoints import Checkpoint, as_arrays
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.measuring import CasedText, ContextReader
from kindof.engine.models.language.networks import NETWORKS
from kindof.engine.models.language.settings import LanguageModelSettings, automatic_epochs
from kindof.engine.models.language.text import MARKER_COUNT, ModelText
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.disk import loading
from kindof.engine.store.store import Draft, Store

Announce = Callable[[Recipe, Path, LanguageModelSettings], None]  # the path is the checkpoint's

_WEIGHTS_FILE = "weights.safetensors"
# Only a model that keeps case has these two.
_CASED_TOKENS_FILE = "spelled.npy"
_WORD_IDS_FILE = "word_ids.npy"

_SMALL_CORPUS = 300_000  # tokens
_LARGE_CORPUS = 5_000_000
_MIN_WINDOWS = 4  # that a corpus must fill

_PHASE = "Training the language model"
_REPORTS = 100
_REPORTS_PER_HELD_OUT_LOSS = 20


def ensure(
    store: Store,
    corpus: Corpus,
    network: str,
    settings: LanguageModelSettings,
    report: Report,
    announce: Announce | None = None,
) -> Artifact:
    """The stored model, which is trained if it is missing.

    `announce` is called just before training starts, so that other processes can join in.
    """

    def make(draft: Draft) -> Facts:
        text = ModelText.of(corpus, settings.keep_case)
        hardware = Hardware.choose(settings.device, settings.precision)
        recipe = choose_recipe(settings, network, text, hardware)
        if recipe.window * _MIN_WINDOWS > corpus.size:
            raise KindofError(f"A window of {recipe.window} tokens is too long for this corpus. Lower window.")

        # The recipe is the checkpoint's key, because a job may resume on other hardware, which chooses another recipe.
        checkpoint = Checkpoint.beside(draft.folder, asdict(recipe))
        if announce:
            announce(recipe, checkpoint.path, settings)
        trainer = Trainer(text.tokens, text.counts, recipe, hardware)
        training_facts = _train(trainer, checkpoint, report)

        save_file(trainer.model.state_dict(), draft.folder / _WEIGHTS_FILE)
        if settings.keep_case:
            np.save(draft.folder / _CASED_TOKENS_FILE, text.tokens)
            np.save(draft.folder / _WORD_IDS_FILE, text.word_ids)
        return {
            "recipe": asdict(recipe),
            "device": hardware.device.type,
            "precision": hardware.precision,
            **training_facts,
        }

    spec = Spec("models", network, 1, {"corpus": corpus.id}, narrowed(settings, LanguageModelSettings))
    return store.ensure(spec, make)


def context_reader(trained: Artifact, corpus: Corpus) -> ContextReader:
    """Load a stored model. One that was trained on a CPU, or in fp32, is also run that way."""
    folder = trained.folder
    cased = None
    with loading(folder):
        weights = load_file(folder / _WEIGHTS_FILE)
        dim = weights["embeddings"].shape[1]
        model = NETWORKS[trained.spec.maker](weights["biases"], dim)
        model.load_state_dict(weights)
        if trained.spec.settings["keep_case"]:
            cased = CasedText(
                tokens=np.load(folder / _CASED_TOKENS_FILE, mmap_mode="c"),
                word_ids=np.load(folder / _WORD_IDS_FILE),
            )

    device = "cpu" if trained.facts["device"] == "cpu" else "auto"
    precision = "fp32" if trained.facts["precision"] == "fp32" else "auto"
    return ContextReader(model, corpus.tokens, Hardware.choose(device, precision), cased)


def choose_recipe(settings: LanguageModelSettings, network: str, text: ModelText, hardware: Hardware) -> Recipe:
    """Fill in the settings that were left automatic, from the corpus's size and the hardware."""
    size = int(text.counts[MARKER_COUNT:].sum())

    dim = 128
    epochs = automatic_epochs(size, network)
    batch = _automatic_batch(size)
    # A GPU affords a larger model and more passes, which pay only on a large corpus.
    if hardware.on_gpu and size > _LARGE_CORPUS:
        dim = 300
        epochs *= 2
        batch = 512

    learning_rate = 8e-3 if size < _LARGE_CORPUS else 5e-3
    if network == "transformer":
        learning_rate /= 2

    return Recipe(
        words=vocabulary_size(text.counts, settings.min_count, settings.vocabulary),
        dim=settings.dim or dim,
        epochs=settings.epochs or epochs,
        learning_rate=settings.learning_rate or learning_rate,
        batch=settings.batch or batch,
        window=settings.window,
        negatives=settings.negatives,
        seed=settings.seed,
        network=network,
        smoothing=settings.smoothing,
        annealing=settings.annealing,
        carry_state=settings.carry_state,
    )


def _automatic_batch(size: int) -> int:
    if size > _LARGE_CORPUS:
        return 128
    if size > _SMALL_CORPUS:
        return 64
    return 16


def _train(trainer: Trainer, checkpoint: Checkpoint, report: Report) -> Facts:
    """Train from the checkpoint to the end. A GPU is waited for only once for each report."""
    trainer.restore(checkpoint.load())
    first_step = trainer.steps_done
    total = trainer.total_steps
    steps_a_report = math.ceil(total / _REPORTS)
    steps_a_held_out_loss = steps_a_report * _REPORTS_PER_HELD_OUT_LOSS

    started = time.monotonic()
    report(Progress(_PHASE, first_step, total))
    while trainer.steps_done < total:
        steps = min(steps_a_report, total - trainer.steps_done)
        losses = [trainer.step() for _ in range(steps)]
        training_loss = float(torch.stack(losses).mean())
        if not math.isfinite(training_loss):
            raise KindofError("Training diverged. Lower learning_rate.")
        if checkpoint.due:
            checkpoint.save(as_arrays(trainer.state()))

        held_out_due = trainer.steps_done % steps_a_held_out_loss == 0 and trainer.steps_done < total
        held_out_loss = trainer.held_out_loss() if held_out_due else None
        report(Progress(_PHASE, trainer.steps_done, total, training_loss, held_out_loss))
    seconds = time.monotonic() - started

    final_loss = trainer.held_out_loss()
    report(Progress(_PHASE, total, total, held_out_loss=final_loss))
    return {
        "held_out_loss": final_loss,
        "seconds": seconds,
        "resumed_at_step": first_step,
        "steps": total,
        "processes": trainer.processes,
    }
