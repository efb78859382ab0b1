"""The official metrics of SemEval-2018 Task 9, quirks included, since only they compare with published figures.

Of a term with n hypernyms, only the first min(n, 15) answers can count. P@k divides the hits among the first k by
min(k, n), and the task's "average precision" is the mean of P@1 to P@15.
"""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.answers import SCORED_ANSWERS, tidy_answers

METRICS = ("MAP", "MRR", "P@1", "P@3", "P@5", "P@15")
_REPORTED_DEPTHS = (1, 3, 5, 15)  # the k of each P@k in METRICS
_DEPTHS = np.arange(1, SCORED_ANSWERS + 1)


def term_metrics(ranks: Ints) -> Floats:
    """One term's metrics in percent, as (lists, METRICS), for several lists of answers at once: one for each α.

    `ranks` is (hypernyms, lists). It has a row for every gold hypernym, with 0 where a list lacks it.
    """
    hypernym_count = max(len(ranks), 1)
    is_gold = (ranks[:, :, None] == _DEPTHS).any(axis=0)  # (lists, depths)
    hits = is_gold & (hypernym_count >= _DEPTHS)  # with n hypernyms, only the first n answers count

    precisions = hits.cumsum(axis=1) / np.minimum(_DEPTHS, hypernym_count)  # (lists, depths)
    average_precision = precisions.mean(axis=1)
    reciprocal_rank = (hits / _DEPTHS).max(axis=1)
    reported_precisions = [precisions[:, depth - 1] for depth in _REPORTED_DEPTHS]
    percentages: Floats = 100 * np.column_stack([average_precision, reciprocal_rank, *reported_precisions])
    return percentages


def precisions_at_ranks(ranks: Ints) -> Floats:
    """The precision of the full list down to each gold hypernym; NaN where the list lacks it.

    `ranks` is as for `term_metrics`, and the result has the same shape.
    """
    is_listed = ranks > 0
    # At [h, g, list]: whether hypernym g is listed, and no lower than hypernym h.
    at_or_above = is_listed[None] & (ranks[None] <= ranks[:, None])
    hits = at_or_above.sum(axis=1)
    return np.where(is_listed, hits / np.maximum(ranks, 1), np.nan)


def score_answers(gold: Sequence[Sequence[str]], answers: Sequence[Sequence[str]]) -> dict[str, float]:
    """The mean of each metric over terms, given each term's gold hypernyms and its answers, best first."""
    per_term = []
    for hypernyms, term_answers in zip(gold, answers, strict=True):
        ranks = _gold_ranks(hypernyms, term_answers)
        per_term.append(term_metrics(ranks[:, None])[0])
    means = np.mean(per_term, axis=0)
    return dict(zip(METRICS, means.tolist(), strict=True))


def _gold_ranks(hypernyms: Sequence[str], answers: Sequence[str]) -> Ints:
    """The rank of each distinct hypernym among the answers that count; 0 if it is not among them."""
    rank_of = {answer: rank for rank, answer in enumerate(tidy_answers(answers), 1)}
    distinct = dict.fromkeys(hypernym.lower() for hypernym in hypernyms)
    return np.array([rank_of.get(hypernym, 0) for hypernym in distinct], np.int64)
