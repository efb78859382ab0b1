"""The windows of text that a language model trains on. The text stays on the device that trains."""

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Ints
from kindof.engine.text.markers import UNKNOWN_ID

_HELD_OUT = 128  # windows


class ResidentText:
    def __init__(self, tokens: Ints, words: int, device: torch.device) -> None:
        self._tokens, self._words = torch.from_numpy(tokens).to(device), words

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, places: Tensor) -> Tensor:
        """Ids, with the unknown word's for those from `words` on."""
        ids = self._tokens[places].long()
        return ids.masked_fill_(ids >= self._words, UNKNOWN_ID)


class Windows:
    """Shuffled anew in each epoch or, `in_order`, so that each column of a batch continues in the next."""

    def __init__(self, text: ResidentText, size: int, batch: int, in_order: bool, seed: int, device: torch.device):
        self._text, self._in_order, self._seed, self._device = text, in_order, seed, device
        self._offsets = torch.arange(size + 2, device=device)[:, None]
        starts = np.arange((len(text) - 2) // size) * size
        starts = starts if in_order else np.random.default_rng(seed).permutation(starts)
        self._held_out, self._starts = np.split(starts, [min(_HELD_OUT, len(starts) // 50 + 1)])
        self.batch = min(batch, len(self._starts))
        self.steps_per_epoch = len(self._starts) // self.batch
        self._epoch, self._order = -1, torch.empty(0)

    def at(self, step: int) -> Tensor:
        """(size + 2, batch): the predicted words, and one more on each side."""
        epoch, step = divmod(step, self.steps_per_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, torch.tensor(self._ordered(epoch), device=self._device)
        return self._text[self._order[step] + self._offsets]

    def held_out(self) -> Tensor:
        return self._text[torch.tensor(self._held_out, device=self._device) + self._offsets]

    def _ordered(self, epoch: int) -> Ints:
        used = self.steps_per_epoch * self.batch
        if self._in_order:
            return self._starts[:used].reshape(self.batch, -1).T
        return np.random.default_rng([self._seed, 1, epoch]).permutation(self._starts)[:used].reshape(-1, self.batch)
