"""The LM-Measure paper's claims, each judged by a paired 95% bootstrap interval on the test concepts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.significance import interval
from kindof.jobs.reproduction.grid import TEST, Result

TOLERANCE = 1.0  # points of MAP that tuning α may gain, if it is to count as not needed
FREQUENT_BINS = 3  # of Fig. 2's eight


@dataclass(frozen=True)
class Claim:
    claim: str
    measured: str  # the difference that is positive if the claim is true
    difference: float
    low: float
    high: float

    @classmethod
    def of(cls, claim: str, measured: str, differences: Floats) -> "Claim":
        return cls(claim, measured, float(differences.sum() / (len(differences) or np.nan)), *interval(differences))

    @property
    def verdict(self) -> Literal["held", "failed", "inconclusive"]:
        return "held" if self.low > 0 else "failed" if self.high < 0 else "inconclusive"


def claims(results: dict[str, Result]) -> list[Claim]:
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
            f"{TOLERANCE:g} point of MAP, less what the discount gains",
            TOLERANCE - gain("cBLSTM + discount", "cBLSTM"),
        ),
        beats("LM-Measure beats ClogP", "cBLSTM", "ClogP"),
        _frequent_hypernyms(results["cBLSTM"], results["ClogP"]),
        beats("The last word beats the mean (cBLSTM)", "cBLSTM", "cBLSTM, mean over words"),
        beats("The last word beats the mean (ClogP)", "ClogP", "ClogP, mean over words"),
    ]


def _frequent_hypernyms(measure: Result, clogp: Result) -> Claim:
    """ClogP gets whichever α of its slider is best on these very hypernyms, which can only flatter it."""
    own, other = (
        {binned.members[row]: binned.values[row] for group in binned.groups[-FREQUENT_BINS:] for row in group}
        for binned in by_hypernym([measure.evaluation, clogp.evaluation], TEST)
    )
    shared = sorted(own.keys() & other.keys())
    leads = np.array([own[name][measure.step] - other[name] for name in shared]).reshape(
        -1, len(clogp.evaluation.alphas)
    )
    step = int(leads.sum(axis=0).argmin())
    return Claim.of(
        "No α lets ClogP catch up on frequent hypernyms",
        f"precision over ClogP's at α {clogp.evaluation.alphas[step]:.3g}, on {len(shared)} hypernyms",
        leads[:, step],
    )
