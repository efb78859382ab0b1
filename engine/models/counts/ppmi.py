"""Sparse spaces of words by contexts, weighted by `max(0, log P(word, context) / (P(word) P(context)))`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.models.counts.cooccurrences import (
    Contexts,
    CountSettings,
    context_totals,
    count_bands,
    count_seconds,
    ensure_counts,
)
from kindof.engine.progress import Progress, Report
from kindof.engine.store import sparse
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_TOKENS_A_SECOND = 2e7


def ensure_space(
    store: Store, corpus: Corpus, contexts: Contexts, report: Report, settings: CountSettings | None = None
) -> Artifact:
    """The PPMI of the corpus's co-occurrence counts, which are made first if need be."""
    counts = ensure_counts(store, corpus, contexts, report, settings)

    def make(draft: Draft) -> Facts:
        entries = sparse.write(draft.folder, "space", _weighted_bands(counts, report))
        return {"words": counts.facts["words"], "entries": entries}

    return store.ensure(Spec("models", "ppmi", 1, {"corpus": corpus.id, "counts": counts.id}), make)


def load_space(space: Artifact) -> "csr_array":
    """A float32 matrix with a row for each word id, sorted columns and no stored zeros.

    Punctuation and numbers have empty rows.
    """
    return sparse.load(space.folder, "space")


def space_seconds(corpus: Corpus, contexts: Contexts) -> dict[str, float]:
    """The estimated times of counting and weighting, by the name of the work."""
    return {**count_seconds(corpus, contexts), f"{contexts} PPMI": 1 + corpus.size / _TOKENS_A_SECOND}


def ppmi(counts: "csr_array", totals: Floats) -> "csr_array":
    """Weight a band of whole rows of counts. `totals` is each context's count over all words, not only the band's."""
    rows = sparse.row_numbers(counts)
    word_totals = np.bincount(rows, counts.data)
    expected = word_totals[rows] * totals[counts.indices] / totals.sum()

    weights = counts.copy()
    weights.data = np.log(counts.data / expected).clip(min=0).astype(np.float32)
    weights.eliminate_zeros()
    return weights


def _weighted_bands(counts: Artifact, report: Report) -> Iterator["csr_array"]:
    totals = context_totals(counts)
    for first_word, band in count_bands(counts):
        report(Progress("Weighting contexts", first_word, counts.facts["words"]))
        yield ppmi(band, totals)
