"""Figures on a judged gold set, where a candidate that nobody judged is unknown, not wrong.

Lists are condensed (Sakai, 2007): the unknown candidates are taken out, and the others move up. That is done only as
far down as the deepest metric looks, or a hypernym that a run ranks a thousandth would move to the top.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.runs.ranking import Ranking

SHARE_DEPTHS = (1, 5)  # the ranks down to which the judged share is given
SHARES = tuple(f"judged@{depth}" for depth in SHARE_DEPTHS)


@dataclass(frozen=True)
class Unknowns:
    """Where one term's lists have candidates that nobody judged."""

    is_unknown: Bools  # (alphas, at most SCORED_ANSWERS), best first

    @classmethod
    def of(cls, ranking: Ranking, entry: Entry, gold: Gold, alphas: Floats) -> "Unknowns":
        judged = {gold.key(name) for name in (*entry.hypernyms, *gold.wrong.get(entry.term, ()))}
        places, _ = ranking.tops(alphas, SCORED_ANSWERS)
        unknown = [place for place in np.unique(places) if gold.key(ranking.pool.names[place]) not in judged]
        return cls(np.isin(places, unknown))

    @classmethod
    def none(cls, alphas: Floats) -> "Unknowns":
        return cls(np.zeros((len(alphas), 0), bool))

    def condensed(self, ranks: Ints) -> Ints:
        """(hypernyms, alphas) ranks, each less the unknown candidates above it. 0, for not listed, stays."""
        is_above = np.arange(1, self.is_unknown.shape[1] + 1) < ranks[:, :, None]
        condensed: Ints = ranks - (is_above & self.is_unknown).sum(axis=2)
        return condensed

    def judged_shares(self) -> Floats:
        """As (alphas, SHARES), in percent. A rank without a candidate leaves nothing to judge."""
        shares = [1 - self.is_unknown[:, :depth].sum(axis=1) / depth for depth in SHARE_DEPTHS]
        percentages: Floats = 100 * np.column_stack(shares)
        return percentages
