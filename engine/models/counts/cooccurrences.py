"""How often each word occurs with each context, counted once for all the models that need it.

The corpus is counted in pieces, which go to disk and are then added up a band of words at a time. So memory does not
grow with the corpus. A window skips punctuation and numbers, and stops at the end of a sentence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress, Report
from kindof.engine.settings import narrowed, setting
from kindof.engine.store import sparse
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A context is a word in the "window" around another, or a neighbour labelled with its "offset".
Contexts = Literal["window", "offset"]

_DEFAULT_WINDOW: dict[Contexts, int] = {"window": 5, "offset": 2}  # words on each side
_PAIRS_A_PIECE = 20_000_000  # these are sorted at once
_SENTENCE_END = 0  # the marker's word id
_SECONDS_A_TOKEN = 2e-7


@dataclass(frozen=True)
class CountSettings:
    context_window: int | None = setting(None, "counts: words on each side; 5, or 2 with offsets", kind=int, low=1)
    context_min_count: int = setting(3, "counts: rarer words are neither terms nor contexts", low=1)
    context_vocabulary: int = setting(100_000, "counts: how many of the most frequent words are counted", low=4)


def ensure_counts(
    store: Store, corpus: Corpus, contexts: Contexts, report: Report, settings: CountSettings | None = None
) -> Artifact:
    """The matrix of counts, whose rows and columns are word ids.

    With "offset" contexts there is a block of such columns for each offset, starting with the leftmost.
    """
    chosen = settings or CountSettings()
    window = chosen.context_window or _DEFAULT_WINDOW[contexts]

    def make(draft: Draft) -> Facts:
        vocabulary = corpus.vocabulary_size(chosen.context_min_count, chosen.context_vocabulary)
        tokens_a_piece = max(_PAIRS_A_PIECE // (2 * window), 1)
        piece_names = []
        row_lengths = np.zeros(vocabulary, np.int64)
        for start in range(0, len(corpus.tokens), tokens_a_piece):
            report(Progress("Counting contexts", start, len(corpus.tokens)))
            words, piece_length = _read_piece(corpus, start, start + tokens_a_piece, window)
            piece = _count_piece(words, piece_length, vocabulary, window, contexts)
            sparse.write(draft.scratch, str(start), [piece])
            piece_names.append(str(start))
            row_lengths += np.diff(piece.indptr)
        if not row_lengths.any():
            raise KindofError(f"No two neighbours occur {chosen.context_min_count} times. Lower context_min_count.")

        bands = _add_pieces(draft.scratch, piece_names, row_lengths, report)
        pairs = sparse.write(draft.folder, "counts", bands)
        return {"words": vocabulary, "pairs": pairs}

    values = {**narrowed(chosen, CountSettings), "contexts": contexts, "context_window": window}
    return store.ensure(Spec("models", "co-occurrences", 1, {"corpus": corpus.id}, values), make)


def count_seconds(corpus: Corpus, contexts: Contexts) -> dict[str, float]:
    """The estimated time of counting, by the name of the work."""
    return {f"{contexts} counts": 1 + _SECONDS_A_TOKEN * corpus.size}


def count_bands(counts: Artifact) -> Iterator[tuple[int, "csr_array"]]:
    """The matrix a band of rows at a time: the id of the band's first word, and the band."""
    return sparse.bands(counts.folder, "counts")


def context_totals(counts: Artifact) -> Floats:
    """Each context's count, summed over all words."""
    band_totals = [np.bincount(band.indices, band.data, band.shape[1]) for _, band in count_bands(counts)]
    totals: Floats = np.sum(band_totals, axis=0)
    return totals


def _read_piece(corpus: Corpus, start: int, stop: int, window: int) -> tuple[Ints, int]:
    """The words and sentence ends between two places in the text, and how many they are.

    At least `window` more follow them in the array, so that the piece's last words have their neighbours.
    """
    piece = _words_and_ends(corpus, start, stop)

    lookahead = window
    following = _words_and_ends(corpus, stop, stop + lookahead)
    while len(following) < window and stop + lookahead < len(corpus.tokens):
        lookahead *= 2
        following = _words_and_ends(corpus, stop, stop + lookahead)

    padding = np.full(window, _SENTENCE_END, np.int64)  # for the end of the text
    return np.concatenate([piece, following[:window], padding]), len(piece)


def _words_and_ends(corpus: Corpus, start: int, stop: int) -> Ints:
    tokens = corpus.tokens[start:stop]
    kept = corpus.is_word[tokens] | (tokens == _SENTENCE_END)
    return np.asarray(tokens[kept], np.int64)


def _count_piece(words: Ints, piece_length: int, vocabulary: int, window: int, contexts: Contexts) -> "csr_array":
    """Count, in both directions, each pair whose left word is among the first `piece_length` of `words`."""
    from scipy.sparse import csr_array

    width = vocabulary * 2 * window if contexts == "offset" else vocabulary
    left_words = words[:piece_length]
    # True for a left word in the vocabulary, until its window meets the end of the sentence.
    window_open = (left_words != _SENTENCE_END) & (left_words < vocabulary)

    cells = []  # row * width + column, once for each occurrence
    for gap in range(1, window + 1):
        right_words = words[gap : gap + piece_length]
        window_open &= right_words != _SENTENCE_END
        counted = window_open & (right_words < vocabulary)
        left = left_words[counted]
        right = right_words[counted]

        # The first columns of the blocks for the offsets -gap and +gap
        left_block = (window - gap) * vocabulary if contexts == "offset" else 0
        right_block = (window + gap - 1) * vocabulary if contexts == "offset" else 0
        cells.append(left * width + right_block + right)
        cells.append(right * width + left_block + left)

    distinct_cells, counts = np.unique(np.concatenate(cells), return_counts=True)
    row_starts = np.searchsorted(distinct_cells, np.arange(vocabulary + 1) * width)
    return csr_array((counts.astype(np.float32), distinct_cells % width, row_starts), (vocabulary, width))


def _add_pieces(folder: Path, piece_names: list[str], row_lengths: Ints, report: Report) -> Iterator["csr_array"]:
    """The sum of the stored pieces, a band at a time. `row_lengths` counts each row's entries in all pieces."""
    for low, high in sparse.spans(row_lengths):
        report(Progress("Adding up contexts", int(row_lengths[:low].sum()), int(row_lengths.sum())))
        parts = [sparse.load(folder, name, slice(low, high)) for name in piece_names]
        # Each sum joins the back of the queue, so that an entry is copied only log(pieces) times.
        while len(parts) > 1:
            parts.append(parts.pop(0) + parts.pop(0))
        yield parts[0]
