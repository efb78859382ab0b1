"""Chooses α on the validation split, and leaves the method's default unless the terms support another.

The best of a hundred steps beats the default on almost any terms, by luck alone. So its gain must be larger than luck
gives the best step, and large enough to matter.

A judged gold set has no halves. There α is the recommendation's, from the first answers of all terms.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from kindof.engine.arrays import Bools, Floats, nearest
from kindof.engine.evaluation.significance import SIGNIFICANCE_LEVEL, best_of_many_p_value

LEAST_GAIN = 0.5  # points of MAP
_ENOUGH_TERMS = 100  # whose MAP depends on α; with so many, finding no gain says something about the default
_TIE_DECIMALS = 9  # two values of MAP that agree to so many decimals are equal

Outcome = Literal["tuned", "too few labels", "default holds"]


@dataclass(frozen=True)
class Tuning:
    alpha: float  # the best if the outcome is "tuned", else the default
    outcome: Outcome


def tuning_rows(terms: Mapping[str, Any]) -> Bools:
    """Which rows of an evaluation's `terms` choose α: the validation concepts, or the entities if there are none."""
    is_validation: Bools = np.asarray(terms["split"]) == "validation"
    is_concept: Bools = is_validation & (np.asarray(terms["kind"]) == "concept")
    return is_concept if is_concept.any() else is_validation


def tune(map_by_term: Floats, alphas: Floats, default: float) -> Tuning:
    """`map_by_term` is (validation terms, alphas). Among equally good steps, the nearest to the default is best."""
    gains = map_by_term - map_by_term[:, [nearest(alphas, default)]]
    mean_gains = gains.mean(axis=0).round(_TIE_DECIMALS)
    best_steps = np.flatnonzero(mean_gains == mean_gains.max())
    best = int(best_steps[nearest(alphas[best_steps], default)])

    if mean_gains[best] >= LEAST_GAIN:
        if best_of_many_p_value(gains, best) < SIGNIFICANCE_LEVEL:
            return Tuning(float(alphas[best]), "tuned")
        return Tuning(default, "too few labels")

    telling_terms = np.count_nonzero(np.ptp(map_by_term, axis=1) >= LEAST_GAIN)
    return Tuning(default, "default holds" if telling_terms >= _ENOUGH_TERMS else "too few labels")


def first_outcomes(precisions_at_1: Floats, judged_at_1: Floats) -> Floats:
    """From percentages: 1 if the first answer is right, 0 if it is wrong or lacking, and NaN if it is unjudged."""
    return np.where(judged_at_1 > 0, precisions_at_1 / 100, np.nan)


def tune_on_all(first: Floats, alphas: Floats, default: float) -> tuple[Tuning, list[int]]:
    """The tuning and, for each term, the step that the other terms choose. `first` is (terms, alphas) outcomes."""
    from kindof.engine.evaluation.recommending import choose_step  # it imports scipy, which a query does not need

    step = choose_step(first, alphas, default)
    held_out_steps = [choose_step(np.delete(first, row, axis=0), alphas, default) for row in range(len(first))]
    if step == nearest(alphas, default):
        return Tuning(default, "too few labels"), held_out_steps
    return Tuning(float(alphas[step]), "tuned"), held_out_steps
