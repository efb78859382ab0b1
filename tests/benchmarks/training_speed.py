"""Training and measuring at 300 dimensions, each beside the plain recipe, on a GPU if there is one.

Usage: python tests/benchmarks/training_speed.py
It needs only torch, numpy and `pip install --no-deps -e .`. The text is random, with word frequencies by Zipf's law.
"""

import time
from types import SimpleNamespace

import numpy as np
import torch
from torch import nn

from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.measuring import ContextReader
from kindof.engine.models.language.networks import CBLSTM
from kindof.engine.models.language.training import Recipe, Trainer

DIM, WINDOW, CANDIDATES = 300, 32, 20_000
SECONDS = 6
NO_PHRASES = SimpleNamespace(phrases=[], starts=np.zeros(0, int), which=np.zeros(0, int))


def text(words, size=2_000_000):
    shares = 1 / np.arange(3, words + 3)
    return np.random.default_rng(0).choice(words, size, p=shares / shares.sum()).astype(np.int32)


def a_second(step):
    for _ in range(2):
        float(step())
    started, steps = time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS:
        result, steps = step(), steps + 1
    float(result)  # waits for a GPU
    return steps / (time.perf_counter() - started)


class Plain(nn.Module):
    """The cBLSTM as one would first write it: full softmax, fp32, dense Adam."""

    def __init__(self, tokens, words, batch, device):
        super().__init__()
        self.embedding, self.output = nn.Embedding(words, DIM), nn.Linear(DIM, words)
        self.embedding.weight = self.output.weight
        self.rightward, self.leftward = nn.LSTM(DIM, DIM), nn.LSTM(DIM, DIM)
        self.optimizer = torch.optim.Adam(self.to(device).parameters())
        self.tokens, self.batch = torch.from_numpy(tokens).long().to(device), batch

    def read(self):
        starts = torch.randint(len(self.tokens) - WINDOW - 2, (self.batch,), device=self.tokens.device)
        ids = self.tokens[starts + torch.arange(WINDOW + 2, device=starts.device)[:, None]]
        embedded = self.embedding(ids)
        z = self.rightward(embedded[:-2])[0] + self.leftward(embedded[2:].flip(0))[0].flip(0)
        return z.flatten(0, 1), ids[1:-1].flatten()

    def step(self):
        z, targets = self.read()
        loss = nn.functional.cross_entropy(self.output(z), targets)
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        return loss.detach()

    @torch.no_grad()
    def accumulate(self, matrix):
        """Section 3.6 of the paper."""
        z, targets = self.read()
        logits = self.output(z)
        return matrix.index_add_(0, targets, logits[:, :CANDIDATES] - logits.gather(1, targets[:, None]))[0, 0]


def ceiling(hardware, recipe):
    """Tokens a second if nothing but the matrix products took time, at the hardware's best rate."""
    size = 8192 if hardware.on_gpu else 2048
    square = torch.randn(size, size, dtype=hardware.dtype, device=hardware.device)
    flops = 2 * size**3 * a_second(lambda: (square @ square)[0, 0])
    return flops / (6 * (2 * 8 * DIM**2 + recipe.negatives * DIM)), flops


def training(precisions, batch):
    best, size = precisions[0], batch * WINDOW
    for words in (24_000, 80_000):
        tokens, recipe = text(words), Recipe(words, DIM, 1e4, 5e-3, batch, WINDOW)
        plain = size * a_second(Plain(tokens, words, batch, best.device).step)
        print(f"training, {words:,} words, {size:,} tokens a step: plain recipe {plain:,.0f} tokens/s", flush=True)
        for hardware in precisions:
            speed = size * a_second(Trainer(tokens, np.bincount(tokens, minlength=words), recipe, hardware).step)
            print(f"  kindof, {hardware.precision}: {speed:,.0f} tokens/s, {speed / plain:.1f}x", flush=True)
    limit, flops = ceiling(best, recipe)
    print(f"ceiling in {best.precision}: {limit:,.0f} tokens/s, at {flops / 1e9:,.0f} GFLOP/s")


def measuring(precisions, batch, words=24_000):
    device = precisions[0].device
    tokens, matrix = (
        text(words, 20_000_000 if precisions[0].on_gpu else 500_000),
        torch.zeros(words, CANDIDATES, device=device),
    )
    plain = Plain(tokens, words, batch, device)
    dense = batch * WINDOW * a_second(lambda: plain.accumulate(matrix))
    print(f"measuring, {words:,} words: dense {dense:,.0f} tokens/s in {matrix.nbytes / 1e6:,.0f} MB", flush=True)
    for hardware in precisions:
        reader, started = ContextReader(CBLSTM(torch.zeros(words), DIM), tokens, hardware), time.perf_counter()
        contexts, _ = reader.means(words, NO_PHRASES, lambda done, total: None)
        speed = len(tokens) / (time.perf_counter() - started)
        space = contexts.nbytes + reader.embeddings[:CANDIDATES].nbytes + 4 * (words + CANDIDATES)
        print(
            f"  kindof, {hardware.precision}: {speed:,.0f} tokens/s, {speed / dense:.1f}x, "
            f"in 1/{matrix.nbytes / space:.0f} of the space"
        )


def main():
    precisions = list(dict.fromkeys([Hardware.choose(), Hardware.choose(precision="fp32")]))
    on_gpu = precisions[0].on_gpu
    print(
        torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} threads", f"torch {torch.__version__}"
    )
    training(precisions, 512 if on_gpu else 128)
    measuring(precisions, 512 if on_gpu else 128)


if __name__ == "__main__":
    main()
