"""Context vectors of a trained language model: their mean for each word, or those of single occurrences.

The text is cut into windows on a fixed grid, so an occurrence gets the same vector whenever it is asked for.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats, Ints
from kindof.engine.models.cblstm import CBLSTM
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.lm_training import limit_vocabulary

WINDOW = 64
MARGIN = 4  # words read on each side of a window, so that its first and last words have a context too


class ContextReader:
    def __init__(self, model: CBLSTM, tokens: Ints, hardware: Hardware) -> None:
        self._model, self._tokens, self._hardware = model.to(hardware.device), tokens, hardware
        self._embeddings = self._model.embeddings.detach().to(hardware.dtype)
        self._batch = 4096 if hardware.on_gpu else 64

    def output_layer(self) -> tuple[Floats, Floats]:
        """The embeddings (words, dim) and the biases (words,)."""
        return self._model.embeddings.detach().cpu().numpy(), self._model.biases.detach().cpu().numpy()

    def means(self, words: int, on_progress: Callable[[int, int], None]) -> Floats:
        """(words, dim). Words rarer than the model's vocabulary have contexts too, so `words` may exceed it."""
        device = self._hardware.device
        sums = torch.zeros(words + 1, self._embeddings.shape[1], device=device)  # the last row takes the rest
        counts = torch.zeros(words + 1, dtype=torch.int64, device=device)
        total = -(-len(self._tokens) // WINDOW)
        for first in range(0, total, self._batch):
            windows = np.arange(first, min(first + self._batch, total))
            places = (windows * WINDOW + np.arange(WINDOW)[:, None]).ravel()
            ids = np.where(places < len(self._tokens), self._tokens.take(places, mode="clip").clip(max=words), words)
            rows = torch.from_numpy(ids.astype(np.int64)).to(device, non_blocking=True)
            sums.index_add_(0, rows, self._read(windows).flatten(0, 1).float())
            counts.index_add_(0, rows, torch.ones_like(rows))
            on_progress(first + len(windows), total)
        return (sums / counts.clamp(min=1)[:, None])[:words].cpu().numpy()

    def at(self, positions: Ints) -> Floats:
        """(positions, dim)."""
        found = []
        for first in range(0, len(positions), self._batch):
            windows, offsets = np.divmod(positions[first : first + self._batch], WINDOW)
            found.append(self._read(windows)[torch.from_numpy(offsets), torch.arange(len(windows))])
        return torch.cat(found).float().cpu().numpy()

    @torch.no_grad()
    def _read(self, windows: Ints) -> Tensor:
        """(WINDOW, windows, dim). The text ends with a sentence marker, which also pads both its ends."""
        places = windows * WINDOW + np.arange(-MARGIN, WINDOW + MARGIN)[:, None]
        ids = limit_vocabulary(self._tokens[places.clip(-1, len(self._tokens) - 1)], len(self._embeddings))
        rows = torch.from_numpy(ids).to(self._hardware.device, non_blocking=True)
        with self._hardware.autocast():
            z: Tensor = self._model(torch.nn.functional.embedding(rows, self._embeddings))
        return z[MARGIN - 1 : MARGIN - 1 + WINDOW]
