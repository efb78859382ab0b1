"""Tokens a second of kindof's training beside the plain recipe, both at 300 dimensions, in one run.

Usage: python tests/benchmarks/training_speed.py TEXT
"""

import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import torch
from torch import nn

from kindof.app.api import Workspace
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language_model import choose_recipe
from kindof.engine.models.lm_settings import LanguageModelSettings
from kindof.engine.models.lm_training import Trainer, limit_vocabulary

DIM = 300
SECONDS = 8


def plain_step(tokens, recipe, device):
    """The cBLSTM as one would first write it: full softmax, fp32, dense Adam."""
    embedding, output = nn.Embedding(recipe.words, DIM), nn.Linear(DIM, recipe.words)
    embedding.weight = output.weight
    rightward, leftward = nn.LSTM(DIM, DIM), nn.LSTM(DIM, DIM)
    optimizer = torch.optim.Adam(nn.ModuleList([embedding, output, rightward, leftward]).to(device).parameters())
    random = np.random.default_rng(0)

    def step():
        places = (
            random.integers(len(tokens) - recipe.window - 2, size=recipe.batch) + np.arange(recipe.window + 2)[:, None]
        )
        ids = torch.from_numpy(limit_vocabulary(tokens[places], recipe.words)).to(device)
        embedded = embedding(ids)
        z = rightward(embedded[:-2])[0] + leftward(embedded[2:].flip(0))[0].flip(0)
        loss = nn.functional.cross_entropy(output(z).flatten(0, 1), ids[1:-1].flatten())
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return loss.detach()

    return step


def steps_a_second(step):
    for _ in range(3):
        float(step())
    started, steps = time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS:
        loss, steps = step(), steps + 1
    float(loss)  # waits for a GPU
    return steps / (time.perf_counter() - started)


def main(text):
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder, progress=False)
        workspace.add_corpus("text", text)
        corpus = workspace.library.corpus(workspace.library.resolve("corpora", "text"))
        best = Hardware.choose()
        recipe = replace(choose_recipe(LanguageModelSettings(), corpus, best), dim=DIM, epochs=1000)
        size = recipe.batch * recipe.window
        plain = size * steps_a_second(plain_step(corpus.tokens, recipe, best.device))
        print(
            f"{best.device.type}, {recipe.words:,} words, {size:,} tokens a step\nplain recipe: {plain:,.0f} tokens/s"
        )
        for hardware in dict.fromkeys([best, Hardware.choose(precision="fp32")]):
            speed = size * steps_a_second(Trainer(corpus.tokens, corpus.counts, recipe, hardware).step)
            print(f"kindof, {hardware.precision}: {speed:,.0f} tokens/s, {speed / plain:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
