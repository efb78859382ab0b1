"""The official metrics of SemEval-2018 Task 9, quirks included, since only they compare with published figures.

Of a term with n hypernyms, only the first min(n, 15) answers can count. P@k divides the hits among the first k by
min(k, n), and the task's "average precision" is the mean of P@1 to P@15.
"""

from collections.abc import Sequence

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.datasets.answers import ANSWERS, tidy_answers

METRICS = ("MAP", "MRR", "P@1", "P@3", "P@5", "P@15")
_DEPTHS = np.arange(1, ANSWERS + 1)


def term_metrics(ranks: Ints) -> Floats:
    """From the (hypernyms, lists) ranks of all a term's hypernyms, 0 if absent, to (lists, METRICS) in percent."""
    n = max(len(ranks), 1)
    hits = ((ranks[:, :, None] == _DEPTHS) & (n >= _DEPTHS)).any(axis=0)
    precisions = hits.cumsum(axis=1) / np.minimum(_DEPTHS, n)
    columns = [precisions.mean(axis=1), (hits / _DEPTHS).max(axis=1), precisions[:, [0, 2, 4, 14]]]
    return np.column_stack([100 * column for column in columns])


def precisions_at_ranks(ranks: Ints) -> Floats:
    """For each hypernym, the precision of the full list down to it. NaN where it is not ranked."""
    found = ((ranks[None] <= ranks[:, None]) & (ranks[None] > 0)).sum(axis=1)
    return np.where(ranks > 0, found / np.maximum(ranks, 1), np.nan)


def score_answers(gold: Sequence[Sequence[str]], answers: Sequence[Sequence[str]]) -> dict[str, float]:
    """The mean of each metric over terms."""
    rows = []
    for hypernyms, given in zip(gold, answers, strict=True):
        places = {answer: rank for rank, answer in enumerate(tidy_answers(given), 1)}
        ranks = [places.get(hypernym, 0) for hypernym in dict.fromkeys(map(str.lower, hypernyms))]
        rows.append(term_metrics(np.array(ranks, np.int64).reshape(-1, 1))[0])
    return dict(zip(METRICS, np.mean(rows, axis=0).tolist(), strict=True))
