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
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Contexts = Literal["window", "offset"]
_REACH: dict[Contexts, int] = {"window": 5, "offset": 2}
_PIECE = 20_000_000  # pairs that are sorted at once
_SECONDS_A_TOKEN = 2e-7


@dataclass(frozen=True)
class CountSettings:
    context_window: int | None = setting(None, "counts: words on each side; 5, or 2 with offsets", kind=int, low=1)
    context_min_count: int = setting(3, "counts: rarer words are neither terms nor contexts", low=1)
    context_vocabulary: int = setting(100_000, "counts: how many of the most frequent words are counted", low=4)


def ensure_counts(
    store: Store, corpus: Corpus, contexts: Contexts, report: Report, settings: CountSettings | None = None
) -> Artifact:
    """Rows and columns are word ids. With offsets there is a block of columns for each, from the leftmost."""
    chosen = settings or CountSettings()
    reach = chosen.context_window or _REACH[contexts]

    def make(draft: Draft) -> Facts:
        known = corpus.vocabulary_size(chosen.context_min_count, chosen.context_vocabulary)
        step = max(_PIECE // (2 * reach), 1)
        pieces, lengths = [], np.zeros(known, np.int64)
        for start in range(0, len(corpus.tokens), step):
            report(Progress("Counting contexts", start, len(corpus.tokens)))
            piece = _count(*_words(corpus, start, start + step, reach), known, reach, contexts == "offset")
            pieces.append(str(start))
            sparse.write(draft.scratch, pieces[-1], [piece])
            lengths += np.diff(piece.indptr)
        if not lengths.any():
            raise KindofError(f"No two neighbours occur {chosen.context_min_count} times. Lower context_min_count.")
        pairs = sparse.write(draft.folder, "counts", _added(draft.scratch, pieces, lengths, report))
        return {"words": known, "pairs": pairs}

    values = narrowed(chosen, CountSettings) | {"contexts": contexts, "context_window": reach}
    return store.ensure(Spec("models", "co-occurrences", 1, {"corpus": corpus.id}, values), make)


def count_seconds(corpus: Corpus, contexts: Contexts) -> dict[str, float]:
    return {f"{contexts} counts": 1 + _SECONDS_A_TOKEN * corpus.size}


def count_bands(counts: Artifact) -> Iterator[tuple[int, "csr_array"]]:
    return sparse.bands(counts.folder, "counts")


def context_totals(counts: Artifact) -> Floats:
    totals: Floats = np.sum(
        [np.bincount(band.indices, band.data, band.shape[1]) for _, band in count_bands(counts)], axis=0
    )
    return totals


def _words(corpus: Corpus, start: int, stop: int, reach: int) -> tuple[Ints, int]:
    """The words and sentence ends from `start` to `stop` and the `reach` after, and how many are before `stop`."""

    def kept(tokens: Ints) -> Ints:
        return np.asarray(tokens[corpus.is_word[tokens] | (tokens == 0)], np.int64)

    own, ahead = kept(corpus.tokens[start:stop]), reach
    while len(after := kept(corpus.tokens[stop : stop + ahead])) < reach and stop + ahead < len(corpus.tokens):
        ahead *= 2
    return np.concatenate([own, after[:reach], np.zeros(reach, np.int64)]), len(own)


def _count(words: Ints, own: int, known: int, reach: int, labelled: bool) -> "csr_array":
    """Both directions of each pair whose first word is among the first `own`."""
    from scipy.sparse import csr_array

    width = known * 2 * reach if labelled else known
    keys, joined = [], (words[:own] > 0) & (words[:own] < known)
    for gap in range(1, reach + 1):
        later = words[gap : gap + own]
        joined &= later > 0
        counted = joined & (later < known)
        left, right = words[:own][counted], later[counted]
        before, after = ((reach - gap) * known, (reach + gap - 1) * known) if labelled else (0, 0)
        keys += [left * width + after + right, right * width + before + left]
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    starts = np.searchsorted(pairs, np.arange(known + 1) * width)
    return csr_array((counts.astype(np.float32), pairs % width, starts), (known, width))


def _added(folder: Path, pieces: list[str], lengths: Ints, report: Report) -> Iterator["csr_array"]:
    for low, high in sparse.spans(lengths):
        report(Progress("Adding up contexts", int(lengths[:low].sum()), int(lengths.sum())))
        parts = [sparse.load(folder, piece, slice(low, high)) for piece in pieces]
        while len(parts) > 1:  # in pairs, so that an entry is copied only log(pieces) times
            parts = [*parts[2:], parts[0] + parts[1]]
        yield parts[0]
