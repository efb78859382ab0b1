"""The two ways of measuring answers against a gold set. Both give a metric called MAP, but they do not compare."""

from collections.abc import Callable
from dataclasses import dataclass

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.gold import ScorerName
from kindof.engine.evaluation import metrics, textbook


@dataclass(frozen=True)
class GoldScorer:
    name: ScorerName
    title: str  # as it stands within a sentence
    maker: str  # of its stored evaluations, as is the next
    version: int
    metrics: tuple[str, ...]  # all that `term_metrics` gives, in its order; MAP is the first
    shown: tuple[str, ...]  # those that tables and charts have room for
    term_metrics: Callable[[Ints], Floats]


SEMEVAL = GoldScorer(
    name="semeval",
    title="official SemEval scorer",
    maker="official",
    version=4,
    metrics=metrics.METRICS,
    shown=metrics.METRICS,
    term_metrics=metrics.term_metrics,
)
TEXTBOOK = GoldScorer(
    name="textbook",
    title="textbook scorer",
    maker="textbook",
    version=1,
    metrics=textbook.METRICS,
    shown=("MAP", "MRR", "hits@1", "hits@3", "hits@5", "hits@15"),
    term_metrics=textbook.term_metrics,
)
SCORERS = {scorer.name: scorer for scorer in (SEMEVAL, TEXTBOOK)}
ALL_METRICS = frozenset(SEMEVAL.metrics + TEXTBOOK.metrics)
