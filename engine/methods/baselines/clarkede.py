"""ClarkeDE: `Σ min(v_f, w_f) / Σ v_f` over the PPMI contexts f of a term v and a candidate w."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Method
from kindof.engine.methods.baselines.shared_contexts import ContextScorer, SpaceSettings, fit, seconds, top_contexts
from kindof.engine.models.counts.context_index import ContextIndex, Profile, spread, word_sums


@dataclass(frozen=True)
class Settings(SpaceSettings):
    top_contexts: int = top_contexts(0)


def _overlap(word: Profile, index: ContextIndex) -> Floats:
    """`Σ min(v_f, w_f)` of the word with each word of the index."""
    shared = index.weights[word.contexts]  # (the word's contexts, words); a copy, so it may be overwritten
    minima = np.minimum(shared.data, spread(word.weights, shared), out=shared.data)
    return word_sums(minima, shared)


class ClarkeDEScorer(ContextScorer):
    @staticmethod
    def measure(term: Profile, index: ContextIndex) -> Floats:
        return _overlap(term, index) / float(term.weights.sum())

    @staticmethod
    def measure_reverse(candidate: Profile, index: ContextIndex) -> Floats:
        return _overlap(candidate, index) / index.sums


METHOD = Method(
    name="clarkede",
    title="ClarkeDE",
    explanation="How much of the term's contexts the candidate covers.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=ClarkeDEScorer,
    tier="baseline",
    scale=(0, 1),
    seconds=partial(seconds, "ClarkeDE"),
)
