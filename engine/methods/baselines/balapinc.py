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
    shared = index.weights[term.contexts]  # (the term's contexts, words)
    shared_weight = word_sums(spread(term.weights, shared) + shared.data, shared)
    total_weight = float(term.weights.sum()) + index.sums
    return shared_weight / total_weight


def apinc(term: Profile, index: ContextIndex) -> Floats:
    shared = index.ranks[term.contexts].tocsc()  # (the term's contexts, words): the context's rank for the word
    hits = np.diff(shared.indptr)  # how many of the term's contexts each word has

    # A word's entries come in the term's order, so an entry's place in its column is the number of hits so far.
    hits_so_far = np.arange(1, shared.nnz + 1, dtype=np.int32) - np.repeat(shared.indptr[:-1], hits)
    relevance = 1 - shared.data / np.repeat((index.sizes + 1).astype(np.float32), hits)
    shared.data = hits_so_far.astype(np.float32) * relevance

    # P(r) is the hits so far divided by r. This product divides, and sums over r.
    sums: Floats = (1 / term.ranks) @ shared
    return sums / len(term.contexts)


class BalAPincScorer(ContextScorer):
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
    scorer=BalAPincScorer,
    tier="baseline",
    seconds=partial(seconds, "balAPinc"),
)
