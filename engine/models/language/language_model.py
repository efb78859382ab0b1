"""A trained language model as an artifact: its automatic settings, checkpoints and losses."""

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
from kindof.engine.models.language.measuring import ContextReader
from kindof.engine.models.language.networks import NETWORKS
from kindof.engine.models.language.settings import LanguageModelSettings, automatic_epochs
from kindof.engine.models.language.text import ModelText
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.models.stored_weights import reading
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

Lead = Callable[[Recipe, Path, LanguageModelSettings], None]
_WEIGHTS = "weights.safetensors"
_SPELLED, _WORD_IDS = "spelled.npy", "word_ids.npy"
_AS_SET = ("window", "negatives", "seed", "smoothing", "annealing", "carry_state")
_PHASE = "Training the language model"
_REPORTS = 100
_REPORTS_PER_HELD_OUT_LOSS = 20


def choose_recipe(settings: LanguageModelSettings, network: str, text: ModelText, hardware: Hardware) -> Recipe:
    """A GPU affords a larger model and more passes, which pay only on a large corpus."""
    size = int(text.counts[2:].sum())
    millions, masked = size / 1e6, network == "transformer"
    large = hardware.on_gpu and millions > 5
    return Recipe(
        words=vocabulary_size(text.counts, settings.min_count, settings.vocabulary),
        dim=settings.dim or (300 if large else 128),
        epochs=settings.epochs or automatic_epochs(size, network) * (2 if large else 1),
        learning_rate=settings.learning_rate or (8e-3 if millions < 5 else 5e-3) / (2 if masked else 1),
        batch=settings.batch or (512 if large else 128 if millions > 5 else 64 if millions > 0.3 else 16),
        network=network,
        **{name: getattr(settings, name) for name in _AS_SET},
    )


def ensure(
    store: Store,
    corpus: Corpus,
    network: str,
    settings: LanguageModelSettings,
    report: Report,
    lead: Lead | None = None,
) -> Artifact:
    """`lead` is told of the training before it starts, so that other processes can join in."""

    def make(draft: Draft) -> Facts:
        text = ModelText.of(corpus, settings.keep_case)
        hardware = Hardware.choose(settings.device, settings.precision)
        recipe = choose_recipe(settings, network, text, hardware)
        if recipe.window * 4 > corpus.size:
            raise KindofError(f"A window of {recipe.window} tokens is too long for this corpus. Lower window.")
        # The name holds the recipe, because a job may resume on other hardware, which chooses another.
        checkpoint = Checkpoint.beside(draft.folder, asdict(recipe))
        if lead:
            lead(recipe, checkpoint.path, settings)
        trainer = Trainer(text.tokens, text.counts, recipe, hardware)
        outcome = _train(trainer, checkpoint, report)
        save_file(trainer.model.state_dict(), draft.folder / _WEIGHTS)
        if settings.keep_case:
            np.save(draft.folder / _SPELLED, text.tokens)
            np.save(draft.folder / _WORD_IDS, text.word_ids)
        return {"recipe": asdict(recipe), "device": hardware.device.type, "precision": hardware.precision} | outcome

    spec = Spec("models", network, 1, {"corpus": corpus.id}, narrowed(settings, LanguageModelSettings))
    return store.ensure(spec, make)


def context_reader(trained: Artifact, corpus: Corpus) -> ContextReader:
    folder, spelled = trained.folder, None
    with reading(folder):
        weights = load_file(folder / _WEIGHTS)
        model = NETWORKS[trained.spec.maker](weights["biases"], weights["embeddings"].shape[1])
        model.load_state_dict(weights)
        if trained.spec.settings["keep_case"]:
            spelled = np.load(folder / _SPELLED, mmap_mode="c"), np.load(folder / _WORD_IDS)
    device = "cpu" if trained.facts["device"] == "cpu" else "auto"
    hardware = Hardware.choose(device, "fp32" if trained.facts["precision"] == "fp32" else "auto")
    return ContextReader(model, corpus.tokens, hardware, spelled)


def _train(trainer: Trainer, checkpoint: Checkpoint, report: Report) -> Facts:
    trainer.restore(checkpoint.load())
    first_step, total = trainer.steps_done, trainer.total_steps
    stride = math.ceil(total / _REPORTS)
    started = time.monotonic()
    report(Progress(_PHASE, first_step, total))
    while trainer.steps_done < total:
        loss = float(torch.stack([trainer.step() for _ in range(min(stride, total - trainer.steps_done))]).mean())
        if not math.isfinite(loss):
            raise KindofError("Training diverged. Lower learning_rate.")
        due = trainer.steps_done % (stride * _REPORTS_PER_HELD_OUT_LOSS) == 0 and trainer.steps_done < total
        if checkpoint.due:
            checkpoint.save(as_arrays(trainer.state()))
        report(Progress(_PHASE, trainer.steps_done, total, loss, trainer.held_out_loss() if due else None))
    seconds, held_out_loss = time.monotonic() - started, trainer.held_out_loss()
    report(Progress(_PHASE, total, total, held_out_loss=held_out_loss))
    return {
        "held_out_loss": held_out_loss,
        "seconds": seconds,
        "resumed_at_step": first_step,
        "steps": total,
        "processes": trainer.processes,
    }
