"""DIVE: non-negative skip-gram vectors in which a general word's coordinates tend to cover a specific word's.

With n(v, c) the counts that pass the PMI filter and k negatives, it maximises

    Σ_v Σ_c n(v, c) · [log σ(v · c) + k · (tokens / types) / count(v) · E_{c' ~ unigram} log σ(-v · c')]
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import KindofError
from kindof.engine.models.counts.cooccurrences import CountSettings, count_bands, count_seconds, ensure_counts
from kindof.engine.progress import Report
from kindof.engine.settings import narrowed, seed_setting, setting
from kindof.engine.store import sparse, tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store


@dataclass(frozen=True)
class DiveSettings(CountSettings):
    dive_dim: int = setting(100, "DIVE: dimensions", low=1)
    dive_epochs: int = setting(15, "DIVE: pairs drawn, as a multiple of the distinct pairs", low=1)
    dive_steps: int = setting(400, "DIVE: updates that those draws are shared between", low=1)
    dive_rate: float = setting(0.05, "DIVE: first learning rate", low=1e-6)
    dive_negatives: int = setting(30, "DIVE: negative samples", low=1)
    dive_filter: float = setting(30.0, "DIVE: a pair is kept if tokens · count(v, c) ≥ this · count(v) · count(c)")
    device: str = setting("auto", "where to train", choices=("auto", "cpu", "cuda"))
    seed: int = seed_setting()


@dataclass(frozen=True)
class Objective:
    words: Ints  # of each pair that passed the filter
    contexts: Ints
    counts: Floats
    negative_weights: Floats  # of each word id: all that multiplies its expectation
    unigrams: Floats  # counts by word id

    @classmethod
    def of(cls, counts: Artifact, corpus: Corpus, settings: DiveSettings) -> "Objective":
        known = counts.facts["words"]
        unigrams = (corpus.counts[:known] * corpus.is_word[:known]).astype(np.float64)
        tokens, types = unigrams.sum(), np.count_nonzero(unigrams)
        parts, kept_totals = [], np.zeros(known)
        for low, band in count_bands(counts):
            rows = low + sparse.row_numbers(band)
            kept = band.data * tokens >= settings.dive_filter * unigrams[rows] * unigrams[band.indices]
            parts.append((rows[kept], band.indices[kept], band.data[kept]))
            kept_totals += np.bincount(rows[kept], band.data[kept], known)
        if not kept_totals.any():
            raise KindofError("No pair of words passes DIVE's filter. Lower dive_filter, or use more text.")
        shifts = tokens / types / np.maximum(unigrams, 1)
        words, contexts, found = map(np.concatenate, zip(*parts, strict=True))
        return cls(words, contexts, found, settings.dive_negatives * shifts * kept_totals, unigrams)


def ensure_dive(store: Store, corpus: Corpus, settings: DiveSettings, report: Report) -> Artifact:
    counts = ensure_counts(store, corpus, "window", report, settings)

    def make(draft: Draft) -> Facts:
        from kindof.engine.models.vectors.dive_training import train

        objective = Objective.of(counts, corpus, settings)
        vectors, _ = train(objective, settings, draft.folder, report)
        with tables.writing(draft.folder) as writer:
            columns = {"word": corpus.words[: len(vectors)], "vector": vectors, "norm": vectors.sum(axis=1)}
            writer.append("vectors", columns)
        return {"words": len(vectors), "pairs": len(objective.counts)}

    inputs = {"corpus": corpus.id, "counts": counts.id}
    return store.ensure(Spec("models", "dive", 1, inputs, narrowed(settings, DiveSettings)), make)


def load_norms(model: Artifact) -> Floats:
    """The L1 norm of each word id's vector."""
    return tables.read(model.folder, "SELECT norm FROM vectors")["norm"]


def dive_seconds(corpus: Corpus, settings: DiveSettings) -> dict[str, float]:
    steps = 0.7e-6 * min(len(corpus.words) / 2, settings.context_vocabulary) * settings.dive_steps
    draws = 1.2e-7 * corpus.size * settings.dive_epochs
    return count_seconds(corpus, "window") | {"DIVE": 3 + (steps + draws) * settings.dive_dim / 100}
