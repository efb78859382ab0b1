"""Train a language model with all the processes that torchrun starts.

The first process leads: it finds out which models are missing, announces each to the others, and stores the result.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import distributed

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language import language_model
from kindof.engine.models.language.settings import LanguageModelSettings
from kindof.engine.models.language.text import ModelText
from kindof.engine.models.language.training import Recipe, Trainer
from kindof.engine.progress import Report
from kindof.engine.store.store import Store

Wanted = list[tuple[str, LanguageModelSettings]]  # each network's name, with its settings


@dataclass(frozen=True)
class _Announcement:
    """What the other processes need to join in the training of one model."""

    recipe: Recipe
    checkpoint: str  # relative to the store, which another machine may mount elsewhere
    settings: LanguageModelSettings


def train_together(store: Store, corpus: Corpus, wanted: Wanted, report: Report) -> None:
    """Train the models that the store lacks. Every process must call this."""
    on_gpu = all(Hardware.choose(settings.device).on_gpu for _, settings in wanted)
    with _process_group(on_gpu):
        if distributed.get_rank() == 0:
            _lead(store, corpus, wanted, report)
        else:
            _follow(store, corpus)


def _lead(store: Store, corpus: Corpus, wanted: Wanted, report: Report) -> None:
    def announce(recipe: Recipe, checkpoint: Path, settings: LanguageModelSettings) -> None:
        _send(_Announcement(recipe, str(checkpoint.relative_to(store.root)), settings))

    for network, settings in wanted:
        language_model.ensure(store, corpus, network, settings, report, announce)
    _send(None)


def _follow(store: Store, corpus: Corpus) -> None:
    while announcement := _receive():
        _join_training(store, corpus, announcement)


def _join_training(store: Store, corpus: Corpus, announcement: _Announcement) -> None:
    settings = announcement.settings
    text = ModelText.of(corpus, settings.keep_case)
    hardware = Hardware.choose(settings.device, settings.precision)
    trainer = Trainer(text.tokens, text.counts, announcement.recipe, hardware)
    trainer.restore(Checkpoint(store.root / announcement.checkpoint).load())
    while trainer.steps_done < trainer.total_steps:
        trainer.step()


def _send(announcement: _Announcement | None) -> None:
    """None says that no model is left to train."""
    distributed.broadcast_object_list([announcement])


def _receive() -> _Announcement | None:
    received: list[_Announcement | None] = [None]
    distributed.broadcast_object_list(received)
    return received[0]


@contextmanager
def _process_group(on_gpu: bool) -> Iterator[None]:
    if on_gpu:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if on_gpu else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()
