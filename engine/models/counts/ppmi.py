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
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def ensure_space(
    store: Store, corpus: Corpus, contexts: Contexts, report: Report, settings: CountSettings | None = None
) -> Artifact:
    """A context is a word in the "window" around another, or a neighbour labelled with its "offset"."""
    counts = ensure_counts(store, corpus, contexts, report, settings)

    def weighted() -> Iterator["csr_array"]:
        totals = context_totals(counts)
        for low, band in count_bands(counts):
            report(Progress("Weighting contexts", low, counts.facts["words"]))
            yield ppmi(band, totals)

    def make(draft: Draft) -> Facts:
        return {"words": counts.facts["words"], "entries": sparse.write(draft.folder, "space", weighted())}

    return store.ensure(Spec("models", "ppmi", 1, {"corpus": corpus.id, "counts": counts.id}), make)


def load_space(space: Artifact) -> "csr_array":
    """float32, one row a word id, with sorted columns and no stored zeros. Punctuation and numbers have empty rows."""
    return sparse.load(space.folder, "space")


def space_seconds(corpus: Corpus, contexts: Contexts) -> dict[str, float]:
    return count_seconds(corpus, contexts) | {f"{contexts} PPMI": 1 + corpus.size / 2e7}


def ppmi(counts: "csr_array", totals: Floats) -> "csr_array":
    """Of some words' whole rows of counts, given each context's total over all words."""
    rows = sparse.row_numbers(counts)
    expected = np.bincount(rows, counts.data)[rows] * totals[counts.indices] / totals.sum()
    weights = counts.copy()
    weights.data = np.log(counts.data / expected).clip(min=0).astype(np.float32)
    weights.eliminate_zeros()
    return weights
