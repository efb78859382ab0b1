"""balAPinc: `sqrt(Lin · APinc)`, a similarity balanced with how well w's contexts retrieve v's.

Lin = Σ_shared (v_f + w_f) / (Σ v_f + Σ w_f)
APinc = Σ_r P(r) · rel(f_r) / |F_v|, where P(r) is the share of v's top r contexts that w has, and
rel(f) = 1 - rank_w(f) / (|F_w| + 1), or 0 if w lacks f.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Method
from kindof.engine.methods.baselines.shared_contexts import ContextScorer, SpaceSettings, fit, seconds, top_contexts
from kindof.engine.models.counts.context_index import ContextIndex, Profile, spread, word_sums


@dataclass(frozen=True)
class Settings(SpaceSettings):
    top_contexts: int = top_contexts(1000)


def lin(term: Profile, index: ContextIndex) -> Floats:
    shared = index.weights[term.contexts]
    return word_sums(spread(term.weights, shared) + shared.data, shared) / (float(term.weights.sum()) + index.sums)


def apinc(term: Profile, index: ContextIndex) -> Floats:
    # By word, the shared contexts come in the term's order, so an entry's place is the number of hits so far.
    shared = index.ranks[term.contexts].tocsc()
    hits = np.diff(shared.indptr)
    so_far = np.arange(1, shared.nnz + 1, dtype=np.int32) - np.repeat(shared.indptr[:-1], hits)
    relevance = 1 - shared.data / np.repeat((index.sizes + 1).astype(np.float32), hits)
    shared.data = so_far.astype(np.float32) * relevance
    sums: Floats = (1 / term.ranks) @ shared
    return sums / len(term.contexts)


class BalAPinc(ContextScorer):
    @staticmethod
    def measure(term: Profile, index: ContextIndex) -> Floats:
        return np.sqrt(lin(term, index) * apinc(term, index))

    @staticmethod
    def measure_reverse(candidate: Profile, index: ContextIndex) -> Floats:
        return lin(candidate, index)  # the symmetric half is enough for a shortlist


METHOD = Method(
    name="balapinc",
    title="balAPinc",
    explanation="Similar words that have the term's strongest contexts.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=BalAPinc,
    tier="baseline",
    seconds=partial(seconds, "balAPinc"),
)
