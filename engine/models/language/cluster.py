"""One language model trained by all the processes that torchrun starts. The first leads, and keeps the result."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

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
from kindof.engine.store.artifacts import Store

Wanted = list[tuple[str, LanguageModelSettings]]  # networks with their settings


def train_together(store: Store, corpus: Corpus, wanted: Wanted, report: Report) -> None:
    def lead(recipe: Recipe, checkpoint: Path, settings: LanguageModelSettings) -> None:
        _from_leader((asdict(recipe), str(checkpoint.relative_to(store.root)), settings))

    with _process_group(all(Hardware.choose(settings.device).on_gpu for _, settings in wanted)):
        if distributed.get_rank() == 0:
            for network, settings in wanted:
                language_model.ensure(store, corpus, network, settings, report, lead)
            _from_leader(None)
        else:
            while order := _from_leader(None):
                _follow(corpus, Recipe(**order[0]), store.root / order[1], order[2])


def _follow(corpus: Corpus, recipe: Recipe, checkpoint: Path, settings: LanguageModelSettings) -> None:
    text = ModelText.of(corpus, settings.keep_case)
    trainer = Trainer(text.tokens, text.counts, recipe, Hardware.choose(settings.device, settings.precision))
    trainer.restore(Checkpoint(checkpoint).load())
    while trainer.steps_done < trainer.total_steps:
        trainer.step()


def _from_leader(message: Any) -> Any:
    box = [message]
    distributed.broadcast_object_list(box)
    return box[0]


@contextmanager
def _process_group(on_gpu: bool) -> Iterator[None]:
    if on_gpu:
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if on_gpu else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()
