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

DIM = 300
WINDOW = 32
CANDIDATES = 20_000
SECONDS = 6  # of each timing
WARM_UP_STEPS = 5 if torch.cuda.is_available() else 2  # on a GPU, until a step has been recorded
NO_PHRASES = SimpleNamespace(phrases=[], starts=np.zeros(0, int), which=np.zeros(0, int))


def random_text(words, size=2_000_000):
    shares = 1 / np.arange(3, words + 3)
    return np.random.default_rng(0).choice(words, size, p=shares / shares.sum()).astype(np.int32)


def steps_a_second(step):
    """`step` returns a tensor of one number. Reading that waits for a GPU."""
    for _ in range(WARM_UP_STEPS):
        float(step())
    steps = 0
    started = time.perf_counter()
    while time.perf_counter() - started < SECONDS:
        result = step()
        steps += 1
    float(result)
    return steps / (time.perf_counter() - started)


class Plain(nn.Module):
    """The cBLSTM as one would first write it: full softmax, fp32, dense Adam."""

    def __init__(self, tokens, words, batch, device):
        super().__init__()
        self.embedding = nn.Embedding(words, DIM)
        self.output = nn.Linear(DIM, words)
        self.embedding.weight = self.output.weight
        self.rightward = nn.LSTM(DIM, DIM)
        self.leftward = nn.LSTM(DIM, DIM)
        self.to(device)
        self.optimizer = torch.optim.Adam(self.parameters())
        self.tokens = torch.from_numpy(tokens).long().to(device)
        self.batch = batch

    def read(self):
        """The context vectors and the words of a batch of random windows."""
        device = self.tokens.device
        starts = torch.randint(len(self.tokens) - WINDOW - 2, (self.batch,), device=device)
        ids = self.tokens[starts + torch.arange(WINDOW + 2, device=device)[:, None]]
        embedded = self.embedding(ids)
        before, _ = self.rightward(embedded[:-2])
        after, _ = self.leftward(embedded[2:].flip(0))
        z = before + after.flip(0)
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
        """Add a batch to the dense (words, candidates) matrix, as in section 3.6 of the paper."""
        z, targets = self.read()
        logits = self.output(z)
        true_logits = logits.gather(1, targets[:, None])
        matrix.index_add_(0, targets, logits[:, :CANDIDATES] - true_logits)
        return matrix[0, 0]


def best_flops(hardware):
    """The hardware's rate on a large matrix product."""
    size = 8192 if hardware.on_gpu else 2048
    square = torch.randn(size, size, dtype=hardware.dtype, device=hardware.device)
    return 2 * size**3 * steps_a_second(lambda: (square @ square)[0, 0])


def flops_a_token(recipe):
    """Only the matrix products count. A weight costs 2 operations forwards and 4 backwards."""
    lstm_weights = 2 * 8 * DIM**2  # two directions, each with four gates on an input and a state
    softmax_weights = recipe.negatives * DIM
    return 6 * (lstm_weights + softmax_weights)


def time_training(precisions, batch):
    fastest = precisions[0]
    tokens_a_step = batch * WINDOW
    speeds = []
    for words in (24_000, 80_000):
        tokens = random_text(words)
        counts = np.bincount(tokens, minlength=words)
        recipe = Recipe(words, DIM, epochs=1e4, learning_rate=5e-3, batch=batch, window=WINDOW)

        plain_speed = tokens_a_step * steps_a_second(Plain(tokens, words, batch, fastest.device).step)
        print(
            f"training, {words:,} words, {tokens_a_step:,} tokens a step: plain recipe {plain_speed:,.0f} tokens/s",
            flush=True,
        )
        for hardware in precisions:
            speed = tokens_a_step * steps_a_second(Trainer(tokens, counts, recipe, hardware).step)
            speeds.append(speed)
            print(f"  kindof, {hardware.precision}: {speed:,.0f} tokens/s, {speed / plain_speed:.1f}x", flush=True)

    flops = best_flops(fastest)
    ceiling = flops / flops_a_token(recipe)
    print(f"ceiling in {fastest.precision}: {ceiling:,.0f} tokens/s, at {flops / 1e9:,.0f} GFLOP/s")
    print(f"  kindof reaches {speeds[0] / ceiling:.0%} of it")


def time_measuring(precisions, batch, words=24_000):
    fastest = precisions[0]
    tokens = random_text(words, 20_000_000 if fastest.on_gpu else 500_000)
    matrix = torch.zeros(words, CANDIDATES, device=fastest.device)
    plain = Plain(tokens, words, batch, fastest.device)
    dense_speed = batch * WINDOW * steps_a_second(lambda: plain.accumulate(matrix))
    print(f"measuring, {words:,} words: dense {dense_speed:,.0f} tokens/s in {matrix.nbytes / 1e6:,.0f} MB", flush=True)

    for hardware in precisions:
        reader = ContextReader(CBLSTM(torch.zeros(words), DIM), tokens, hardware)
        started = time.perf_counter()
        contexts, _ = reader.means(words, NO_PHRASES, lambda done, total: None)
        speed = len(tokens) / (time.perf_counter() - started)
        bias_bytes = 4 * (words + CANDIDATES)
        stored_bytes = contexts.nbytes + reader.embeddings[:CANDIDATES].nbytes + bias_bytes
        print(
            f"  kindof, {hardware.precision}: {speed:,.0f} tokens/s, {speed / dense_speed:.1f}x, "
            f"in 1/{matrix.nbytes / stored_bytes:.0f} of the space"
        )


def main():
    fastest = Hardware.choose()
    precisions = [fastest]
    if fastest.precision != "fp32":
        precisions.append(Hardware.choose(precision="fp32"))

    machine = torch.cuda.get_device_name() if fastest.on_gpu else f"{torch.get_num_threads()} threads"
    print(machine, f"torch {torch.__version__}")
    batch = 512 if fastest.on_gpu else 128
    time_training(precisions, batch)
    time_measuring(precisions, batch)


if __name__ == "__main__":
    main()
