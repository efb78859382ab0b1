"""The LM-Measure paper's claims, each judged by a paired 95% bootstrap interval on the test concepts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.evaluation.frequency import Binned, by_hypernym
from kindof.engine.evaluation.significance import interval
from kindof.jobs.reproduction.grid import TEST, Result

_TOLERANCE = 1.0  # points of MAP that tuning α may gain, if it is to count as not needed
_FREQUENT_BINS = 3  # how many of Fig. 2's eight bins hold the frequent hypernyms


@dataclass(frozen=True)
class Claim:
    claim: str
    measured: str  # names the difference that is positive if the claim is true
    difference: float
    low: float  # the ends of the difference's interval
    high: float

    @classmethod
    def of(cls, claim: str, measured: str, differences: Floats) -> "Claim":
        """`differences` has a figure for each term or hypernym."""
        mean = float(differences.sum() / len(differences)) if len(differences) else np.nan
        low, high = interval(differences)
        return cls(claim, measured, mean, low, high)

    @property
    def verdict(self) -> Literal["held", "failed", "inconclusive"]:
        if self.low > 0:
            return "held"
        if self.high < 0:
            return "failed"
        return "inconclusive"


def claims(results: dict[str, Result]) -> list[Claim]:
    """`results` are those of the whole corpus, by system."""

    def gain(better: str, worse: str) -> Floats:
        return results[better].per_term - results[worse].per_term

    def beats(claim: str, better: str, worse: str) -> Claim:
        return Claim.of(claim, f"MAP of {better} over {worse}", gain(better, worse))

    return [
        beats("The cBLSTM beats the LSTM", "cBLSTM", "LSTM"),
        Claim.of(
            "The POS filter helps the LSTM more",
            "the LSTM's gain in MAP over the cBLSTM's",
            gain("LSTM + POS", "LSTM") - gain("cBLSTM + POS", "cBLSTM"),
        ),
        beats("The POS filter does not close the gap", "cBLSTM + POS", "LSTM + POS"),
        Claim.of(
            "LM-Measure works without tuning α",
            f"{_TOLERANCE:g} point of MAP, less what the discount gains",
            _TOLERANCE - gain("cBLSTM + discount", "cBLSTM"),
        ),
        beats("LM-Measure beats ClogP", "cBLSTM", "ClogP"),
        _frequent_hypernyms_claim(results["cBLSTM"], results["ClogP"]),
        beats("The last word beats the mean (cBLSTM)", "cBLSTM", "cBLSTM, mean over words"),
        beats("The last word beats the mean (ClogP)", "ClogP", "ClogP, mean over words"),
    ]


def _frequent_hypernyms_claim(measure: Result, clogp: Result) -> Claim:
    """ClogP gets whichever α of its slider is best on these very hypernyms, which can only flatter it."""
    measure_bins, clogp_bins = by_hypernym([measure.evaluation, clogp.evaluation], TEST)
    measure_precisions = _frequent_precisions(measure_bins)
    clogp_precisions = _frequent_precisions(clogp_bins)
    hypernyms = sorted(measure_precisions.keys() & clogp_precisions.keys())

    clogp_alphas = clogp.evaluation.alphas
    rows = [measure_precisions[name][measure.step] - clogp_precisions[name] for name in hypernyms]
    leads = np.array(rows).reshape(-1, len(clogp_alphas))  # (hypernyms, ClogP's α)
    best_step = int(leads.sum(axis=0).argmin())
    return Claim.of(
        "No α lets ClogP catch up on frequent hypernyms",
        f"precision over ClogP's at α {clogp_alphas[best_step]:.3g}, on {len(hypernyms)} hypernyms",
        leads[:, best_step],
    )


def _frequent_precisions(binned: Binned) -> dict[str, Floats]:
    """Each frequent hypernym's precision at every α."""
    rows = [row for group in binned.groups[-_FREQUENT_BINS:] for row in group]
    return {binned.members[row]: binned.values[row] for row in rows}
