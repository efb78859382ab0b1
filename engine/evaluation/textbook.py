"""MAP, MRR, P@k and hits@k as textbooks define them. Every rank counts, however few hypernyms a term has."""

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.evaluation.metrics import precisions_at_ranks

_PRECISION_DEPTHS = (1, 3, 5, 15)
_HIT_DEPTHS = (1, 3, 5, 10, 15)
METRICS = ("MAP", "MRR", *(f"P@{depth}" for depth in _PRECISION_DEPTHS), *(f"hits@{depth}" for depth in _HIT_DEPTHS))


def term_metrics(ranks: Ints) -> Floats:
    """One term's metrics in percent, as (lists, METRICS), for several lists of answers at once: one for each α.

    `ranks` is (hypernyms, lists). It has a row for every gold hypernym, with 0 where a list lacks it.
    """
    places = np.where(ranks > 0, ranks, np.inf)
    first_place = places.min(axis=0, initial=np.inf)

    average_precision = np.nansum(precisions_at_ranks(ranks), axis=0) / max(len(ranks), 1)
    precisions = [(places <= depth).sum(axis=0) / depth for depth in _PRECISION_DEPTHS]
    hits = [first_place <= depth for depth in _HIT_DEPTHS]
    percentages: Floats = 100 * np.column_stack([average_precision, 1 / first_place, *precisions, *hits])
    return percentages
