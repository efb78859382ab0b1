"""Context vectors of a trained language model: their mean for each word and phrase, or those of single occurrences.

The text is cut into windows on a fixed grid, so an occurrence gets the same vector whenever it is asked for.
A phrase is blanked whole, in the window where it starts: the state before its first word plus that after its last.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats, Ints
from kindof.engine.models.hardware import Hardware
from kindof.engine.models.language.networks import ContextNetwork
from kindof.engine.models.language.windows import ResidentText

if TYPE_CHECKING:  # so that measuring needs only torch and numpy
    from kindof.engine.corpus.noun_phrases import Spans

WINDOW = 64
MARGIN = 4  # words read on each side of a window, so that its first and last words have a context too


class ContextReader:
    def __init__(
        self, model: ContextNetwork, tokens: Ints, hardware: Hardware, spelled: tuple[Ints, Ints] | None = None
    ) -> None:
        """A model that keeps case reads `spelled`: its own tokens, with its id for each of the corpus's words."""
        self._tokens, self._hardware, known = tokens, hardware, len(model.biases)
        read, word_ids = spelled or (tokens, np.arange(known))
        # Words count as known up to the first whose usual spelling the model lacks.
        rows = word_ids[: np.append(word_ids, np.int64(known)).clip(max=known).argmax()]
        self.embeddings: Floats = model.embeddings.cpu().numpy()[rows]  # a row for each of the corpus's word ids
        self.biases: Floats = model.biases.cpu().numpy()[rows]
        self._model, self._text = model.to(hardware.device).eval(), ResidentText(read, known, hardware.device)
        self._inputs = self._model.embeddings.to(hardware.dtype)
        self._batch = 4096 if hardware.on_gpu else 64

    def means(self, words: int, spans: "Spans", on_progress: Callable[[int, int], None]) -> tuple[Floats, Floats]:
        """(words, dim) and (phrases, dim). Words that the model lacks have contexts too, so `words` may be more."""
        device, dim = self._hardware.device, self._inputs.shape[1]
        sums = torch.zeros(words + 1, dim, device=device)  # the last row takes the rest
        counts = torch.zeros(words + 1, dtype=torch.int64, device=device)
        phrase_sums = torch.zeros(len(spans.phrases), dim, device=device)
        lengths = np.array([len(phrase) for phrase in spans.phrases], np.int64)
        total = -(-len(self._tokens) // WINDOW)
        for first in range(0, total, self._batch):
            windows = np.arange(first, min(first + self._batch, total))
            before, after = self._read(windows)
            places = (windows * WINDOW + np.arange(WINDOW)[:, None]).ravel()
            ids = np.where(places < len(self._tokens), self._tokens.take(places, mode="clip").clip(max=words), words)
            rows = self._tensor(ids)
            sums.index_add_(0, rows, (before[:WINDOW] + after[:WINDOW]).flatten(0, 1).float())
            counts.index_add_(0, rows, torch.ones_like(rows))

            low, high = np.searchsorted(spans.starts, [first * WINDOW, (first + len(windows)) * WINDOW])
            which = spans.which[low:high]
            columns, offsets = np.divmod(spans.starts[low:high] - first * WINDOW, WINDOW)
            z = self._blanks(before, after, columns, offsets, lengths[which])
            phrase_sums.index_add_(0, self._tensor(which), z)
            on_progress(first + len(windows), total)
        phrase_counts = self._tensor(np.bincount(spans.which, minlength=len(spans.phrases)))
        phrases = phrase_sums / phrase_counts.clamp(min=1)[:, None]
        return (sums / counts.clamp(min=1)[:, None])[:words].cpu().numpy(), phrases.cpu().numpy()

    def at(self, positions: Ints, length: int = 1) -> Floats:
        """(positions, dim), for blanks of `length` words, which is at most MARGIN."""
        found = []
        for first in range(0, len(positions), self._batch):
            windows, offsets = np.divmod(positions[first : first + self._batch], WINDOW)
            found.append(self._blanks(*self._read(windows), np.arange(len(windows)), offsets, length))
        return torch.cat(found).cpu().numpy()

    def _blanks(self, before: Tensor, after: Tensor, columns: Ints, offsets: Ints, lengths: Ints | int) -> Tensor:
        windows = self._tensor(columns)
        return (before[self._tensor(offsets), windows] + after[self._tensor(offsets + lengths - 1), windows]).float()

    def _tensor(self, indices: Ints) -> Tensor:
        return torch.from_numpy(indices.astype(np.int64)).to(self._hardware.device, non_blocking=True)

    @torch.no_grad()
    def _read(self, windows: Ints) -> tuple[Tensor, Tensor]:
        """The model's two sides from each window's first word on, each (WINDOW + MARGIN - 1, windows, dim).

        The text ends with a sentence marker, which also pads both its ends.
        """
        places = windows * WINDOW + np.arange(-MARGIN, WINDOW + MARGIN)[:, None]
        ids = self._text[self._tensor(places.clip(-1, len(self._tokens) - 1))]
        with self._hardware.autocast():
            before, after = self._model.sides(torch.nn.functional.embedding(ids, self._inputs))
        return before[MARGIN - 1 :], after[MARGIN - 1 :]
