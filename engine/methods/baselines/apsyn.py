"""APSyn: `Σ 2 / (rank_v(f) + rank_w(f))` over the contexts f that are in the top N of both words."""

from dataclasses import dataclass
from functools import partial

from kindof.engine.arrays import Floats
from kindof.engine.methods.base import Method
from kindof.engine.methods.baselines.shared_contexts import ContextScorer, SpaceSettings, fit, seconds, top_contexts
from kindof.engine.models.counts.context_index import ContextIndex, Profile, spread, word_sums


@dataclass(frozen=True)
class Settings(SpaceSettings):
    top_contexts: int = top_contexts(1000)


class APSynScorer(ContextScorer):
    @staticmethod
    def measure(term: Profile, index: ContextIndex) -> Floats:
        shared = index.ranks[term.contexts]  # (the term's contexts, words): the context's rank for the word
        term_ranks = spread(term.ranks, shared)
        return word_sums(2 / (term_ranks + shared.data), shared)

    @staticmethod
    def measure_reverse(candidate: Profile, index: ContextIndex) -> Floats:
        return APSynScorer.measure(candidate, index)  # it is symmetric


METHOD = Method(
    name="apsyn",
    title="APSyn",
    explanation="Words whose strongest contexts are the term's too.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=APSynScorer,
    tier="baseline",
    seconds=partial(seconds, "APSyn"),
)
