"""The systems of the LM-Measure paper's Table 2, each as a method with its settings, its filters and its choices of α.

The paper's own rows score a phrase by its last word, offer single words, keep plurals apart and choose α among its
seven values.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from kindof.engine.methods.base import PAPER_ALPHAS
from kindof.engine.runs.filters import PAPER_FILTERS, Filters

_STOP_WORDS_ONLY = replace(PAPER_FILTERS, wordnet_nouns_only=False)
_LAST_WORD = {"phrase_terms": "last-word"}
_AS_PUBLISHED = {**_LAST_WORD, "phrase_candidates": 0}
_SMOOTHING = 0.1


@dataclass(frozen=True)
class System:
    name: str  # as in published.toml, if the paper has it
    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    filters: Filters = _STOP_WORDS_ONLY
    alphas: Sequence[float] | None = (0,)  # to choose from; None for every step of the slider
    at_every_size: bool = False  # it is built on the corpus's samples too


def _variants(name: str, method: str, *, with_smoothing: bool, at_every_size: bool) -> Iterator[System]:
    """A language model's rows: with and without the POS filter, the discount and, if asked for, smoothing."""
    smoothing_choices = (False, True) if with_smoothing else (False,)
    for smoothed, pos_filtered, discounted in product(smoothing_choices, (False, True), (False, True)):
        system = System(name, method, _AS_PUBLISHED, at_every_size=at_every_size)
        if smoothed:
            settings = {**_AS_PUBLISHED, "smoothing": _SMOOTHING}
            system = replace(system, name=f"{system.name} + smoothing", settings=settings)
        if pos_filtered:
            system = replace(system, name=f"{system.name} + POS", filters=PAPER_FILTERS)
        if discounted:
            system = replace(system, name=f"{system.name} + discount", alphas=PAPER_ALPHAS)
        yield system


SYSTEMS = (
    *_variants("cBLSTM", "lm-measure", with_smoothing=True, at_every_size=True),
    System("cBLSTM, mean over words", "lm-measure", {**_AS_PUBLISHED, "phrase_terms": "mean"}),
    System("cBLSTM, kindof's defaults", "lm-measure", filters=Filters(), alphas=None, at_every_size=True),
    *_variants("LSTM", "lstm-measure", with_smoothing=False, at_every_size=False),
    *_variants("Transformer", "transformer-measure", with_smoothing=False, at_every_size=True),
    System("ClogP", "clogp", _LAST_WORD, alphas=PAPER_ALPHAS, at_every_size=True),
    System("ClogP, mean over words", "clogp", {"phrase_terms": "mean"}, alphas=PAPER_ALPHAS),
    System("ClogP, kindof's defaults", "clogp", filters=Filters(), alphas=None, at_every_size=True),
    System("WΔS", "wds", _LAST_WORD),
    System("ADAPT", "adapt", _LAST_WORD),
    System("balAPinc", "balapinc", _LAST_WORD),
    System("APSyn", "apsyn", _LAST_WORD),
    System("SLQS", "slqs", _LAST_WORD),
    System("ClarkeDE", "clarkede", _LAST_WORD),
    System("Most frequent", "most-frequent"),
)
# A recipe may leave these out. Tables 3 to 5 and the claims need the other three.
OPTIONAL_METHODS = {system.method for system in SYSTEMS} - {"lm-measure", "lstm-measure", "clogp"}
