"""The windows of text that a language model trains on. The text stays on the device that trains."""

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Ints
from kindof.engine.text.markers import UNKNOWN_ID

# One window in this many is held out, up to a limit.
_HELD_OUT_ONE_IN = 50
_MAX_HELD_OUT = 128
_SHUFFLE_STREAM = 1  # part of the seed, which keeps the shuffles apart from training's other random numbers


class ResidentText:
    """A text's tokens, kept on a device, for a model that knows the first `vocabulary` ids."""

    def __init__(self, tokens: Ints, vocabulary: int, device: torch.device) -> None:
        self._tokens = torch.from_numpy(tokens).to(device)
        self._vocabulary = vocabulary

    def __len__(self) -> int:
        return len(self._tokens)

    def __getitem__(self, positions: Tensor) -> Tensor:
        """The ids at these positions. A word outside the vocabulary becomes the unknown word."""
        ids = self._tokens[positions].long()
        return ids.masked_fill_(ids >= self._vocabulary, UNKNOWN_ID)


class Windows:
    """Batches of windows of `size` words, with a few held out.

    They are shuffled anew in each epoch. With `in_order`, each column of a batch instead continues in the next batch.
    """

    def __init__(self, text: ResidentText, size: int, batch: int, in_order: bool, seed: int, device: torch.device):
        self._text = text
        self._in_order = in_order
        self._seed = seed
        self._device = device
        self._offsets = torch.arange(size + 2, device=device)[:, None]

        starts = np.arange((len(text) - 2) // size) * size
        if not in_order:
            starts = np.random.default_rng(seed).permutation(starts)
        held_out_count = min(_MAX_HELD_OUT, len(starts) // _HELD_OUT_ONE_IN + 1)
        self._held_out_starts = starts[:held_out_count]
        self._training_starts = starts[held_out_count:]

        self.batch = min(batch, len(self._training_starts))
        self.steps_per_epoch = len(self._training_starts) // self.batch
        # An epoch's order is uploaded once, so that its other steps need not wait for a GPU.
        self._uploaded_epoch: int | None = None
        self._uploaded_starts = torch.empty(0)

    def at(self, step: int) -> Tensor:
        """(size + 2, batch): the words that a step predicts, and one more on each side."""
        epoch, step_in_epoch = divmod(step, self.steps_per_epoch)
        if epoch != self._uploaded_epoch:
            self._uploaded_starts = torch.tensor(self._epoch_starts(epoch), device=self._device)
            self._uploaded_epoch = epoch
        return self._text[self._uploaded_starts[step_in_epoch] + self._offsets]

    def held_out(self) -> Tensor:
        """(size + 2, windows): the windows that no step predicts."""
        starts = torch.tensor(self._held_out_starts, device=self._device)
        return self._text[starts + self._offsets]

    def _epoch_starts(self, epoch: int) -> Ints:
        """(steps_per_epoch, batch): where each window starts. Windows that fill no whole batch are left out."""
        used = self.steps_per_epoch * self.batch
        if self._in_order:
            return self._training_starts[:used].reshape(self.batch, -1).T
        random = np.random.default_rng([self._seed, _SHUFFLE_STREAM, epoch])
        return random.permutation(self._training_starts)[:used].reshape(-1, self.batch)
