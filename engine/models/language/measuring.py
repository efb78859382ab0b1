"""Context vectors of a trained language model: their mean for each word and phrase, or those of single occurrences.

The text is cut into windows on a fixed grid, so an occurrence gets the same vector whenever it is asked for.
A phrase is blanked whole, in the window where it starts: the state before its first word plus that after its last.
"""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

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
_CPU_BATCH = 64  # windows
_GPU_BATCH = 1024  # no setting lowers it, so it is small enough for any card


class CasedText(NamedTuple):
    """What a model that keeps case reads in place of the corpus's lower-cased tokens."""

    tokens: Ints  # in the model's ids
    word_ids: Ints  # for each of the corpus's words, the model's id of its usual spelling


class ContextReader:
    """Runs a trained network over a text. `embeddings` and `biases` have a row for each word id that it knows."""

    def __init__(self, model: ContextNetwork, tokens: Ints, hardware: Hardware, cased: CasedText | None = None) -> None:
        vocabulary = len(model.biases)
        model_tokens = cased.tokens if cased else tokens
        rows = _known_prefix(cased.word_ids, vocabulary) if cased else np.arange(vocabulary)
        self.embeddings: Floats = model.embeddings.cpu().numpy()[rows]
        self.biases: Floats = model.biases.cpu().numpy()[rows]

        self._tokens = tokens
        self._hardware = hardware
        self._model = model.to(hardware.device).eval()
        self._text = ResidentText(model_tokens, vocabulary, hardware.device)
        self._input_embeddings = self._model.embeddings.to(hardware.dtype)
        self._batch = _GPU_BATCH if hardware.on_gpu else _CPU_BATCH

    def means(self, words: int, spans: "Spans", on_progress: Callable[[int, int], None]) -> tuple[Floats, Floats]:
        """The mean context vectors of the first `words` word ids and of the phrases: (words, dim) and (phrases, dim).

        `words` may exceed the model's vocabulary, since a word that the model lacks has contexts too.
        """
        device = self._hardware.device
        dim = self._input_embeddings.shape[1]
        word_sums = torch.zeros(words + 1, dim, device=device)  # the spare last row takes all other tokens
        word_counts = torch.zeros(words + 1, dtype=torch.int64, device=device)
        phrase_sums = torch.zeros(len(spans.phrases), dim, device=device)
        phrase_lengths = np.array([len(phrase) for phrase in spans.phrases], np.int64)

        window_count = math.ceil(len(self._tokens) / WINDOW)
        for first in range(0, window_count, self._batch):
            stop = min(first + self._batch, window_count)
            windows = np.arange(first, stop)
            before, after = self._read(windows)

            rows = self._tensor(self._word_rows(windows, spare_row=words))
            word_sums.index_add_(0, rows, (before[:WINDOW] + after[:WINDOW]).flatten(0, 1).float())
            word_counts.index_add_(0, rows, torch.ones_like(rows))

            low, high = np.searchsorted(spans.starts, [first * WINDOW, stop * WINDOW])
            phrases = spans.which[low:high]
            columns, offsets = np.divmod(spans.starts[low:high] - first * WINDOW, WINDOW)
            z = self._blanks(before, after, columns, offsets, phrase_lengths[phrases])
            phrase_sums.index_add_(0, self._tensor(phrases), z)

            on_progress(stop, window_count)

        phrase_counts = self._tensor(np.bincount(spans.which, minlength=len(spans.phrases)))
        return _means(word_sums[:words], word_counts[:words]), _means(phrase_sums, phrase_counts)

    def at(self, positions: Ints, length: int = 1) -> Floats:
        """(positions, dim): the context vector of a blank at each position, `length` words long and at most MARGIN."""
        batches = []
        for first in range(0, len(positions), self._batch):
            windows, offsets = np.divmod(positions[first : first + self._batch], WINDOW)
            before, after = self._read(windows)
            columns = np.arange(len(windows))
            batches.append(self._blanks(before, after, columns, offsets, length))
        return torch.cat(batches).cpu().numpy()

    @torch.no_grad()
    def _read(self, windows: Ints) -> tuple[Tensor, Tensor]:
        """The network's two sides from each window's first word on, each (WINDOW + MARGIN - 1, windows, dim)."""
        positions = windows * WINDOW + np.arange(-MARGIN, WINDOW + MARGIN)[:, None]
        # The text's last token is a sentence marker. Clipping to it, at -1 too, pads both ends of the text.
        positions = positions.clip(-1, len(self._tokens) - 1)
        ids = self._text[self._tensor(positions)]
        with self._hardware.autocast():
            embedded = torch.nn.functional.embedding(ids, self._input_embeddings)
            before, after = self._model.sides(embedded)
        first_word = MARGIN - 1  # the sides start at the input's second position
        return before[first_word:], after[first_word:]

    def _word_rows(self, windows: Ints, spare_row: int) -> Ints:
        """The word ids of the windows, flattened from (WINDOW, windows).

        Higher ids than `spare_row`, and positions past the end of the text, get `spare_row`.
        """
        positions = (windows * WINDOW + np.arange(WINDOW)[:, None]).ravel()
        ids = self._tokens.take(positions, mode="clip").clip(max=spare_row)
        return np.where(positions < len(self._tokens), ids, spare_row)

    def _blanks(self, before: Tensor, after: Tensor, columns: Ints, offsets: Ints, lengths: Ints | int) -> Tensor:
        """(blanks, dim). Each blank lies in one of the `columns` of the two sides, and starts at its offset."""
        windows = self._tensor(columns)
        first_words = self._tensor(offsets)
        last_words = self._tensor(offsets + lengths - 1)
        return (before[first_words, windows] + after[last_words, windows]).float()

    def _tensor(self, indices: Ints) -> Tensor:
        return torch.from_numpy(indices.astype(np.int64)).to(self._hardware.device, non_blocking=True)


def _known_prefix(word_ids: Ints, vocabulary: int) -> Ints:
    """`word_ids` up to the first that the model lacks, since callers take the known words to be the first ones."""
    lacking = np.flatnonzero(word_ids >= vocabulary)
    return word_ids[: lacking[0]] if len(lacking) else word_ids


def _means(sums: Tensor, counts: Tensor) -> Floats:
    """A row with a count of 0 stays zero."""
    return (sums / counts.clamp(min=1)[:, None]).cpu().numpy()
