"""The systems of the LM-Measure paper's Table 2: which runs they need, and how each is read.

The paper's own rows score a phrase by its last word, offer single words, keep plurals apart and choose α among its
seven values. Whatever is chosen is chosen on the validation concepts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

from kindof.engine import settings
from kindof.engine.arrays import Floats
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.methods import METHODS
from kindof.engine.methods.base import PAPER_ALPHAS
from kindof.engine.runs.filters import PAPER_FILTERS, Filters
from kindof.engine.runs.run import Run
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans import builds

TEST, VALIDATION = Scope("test", "concepts"), Scope("validation", "concepts")
ESSENTIAL = {"lm-measure", "lstm-measure", "clogp"}  # to Tables 3 to 5 and the claims
_STOP_WORDS_ONLY = replace(PAPER_FILTERS, wordnet_nouns_only=False)
_SEARCHED = ("clogp", "wds")
_AS_PUBLISHED = {"phrase_terms": "last-word", "phrase_candidates": 0}


@dataclass(frozen=True)
class System:
    name: str  # as in assets/published.toml, if the paper has it
    method: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    filters: Filters = _STOP_WORDS_ONLY
    alphas: Sequence[float] | None = (0,)  # to choose from; None for every step of the slider
    at_every_size: bool = False


def _variants(name: str, method: str, smoothing: Sequence[bool], at_every_size: bool) -> Iterator[System]:
    for smoothed, pos, discount in product(smoothing, (False, True), (False, True)):
        yield System(
            name + " + smoothing" * smoothed + " + POS" * pos + " + discount" * discount,
            method,
            _AS_PUBLISHED | ({"smoothing": 0.1} if smoothed else {}),
            PAPER_FILTERS if pos else _STOP_WORDS_ONLY,
            PAPER_ALPHAS if discount else (0,),
            at_every_size,
        )


SYSTEMS = (
    *_variants("cBLSTM", "lm-measure", (False, True), True),
    System("cBLSTM, mean over words", "lm-measure", _AS_PUBLISHED | {"phrase_terms": "mean"}),
    System("cBLSTM, kindof's defaults", "lm-measure", {}, Filters(), None, True),
    *_variants("LSTM", "lstm-measure", (False,), False),
    *_variants("Transformer", "transformer-measure", (False,), True),
    System("ClogP", "clogp", alphas=PAPER_ALPHAS, at_every_size=True),
    System("ClogP, mean over words", "clogp", {"phrase_terms": "mean"}, alphas=PAPER_ALPHAS),
    System("ClogP, kindof's defaults", "clogp", {}, Filters(), None, True),
    System("WΔS", "wds"),
    System("ADAPT", "adapt"),
    System("balAPinc", "balapinc"),
    System("APSyn", "apsyn"),
    System("SLQS", "slqs"),
    System("ClarkeDE", "clarkede"),
    System("Most frequent", "most-frequent"),
)


@dataclass(frozen=True)
class Result:
    run: Run
    evaluation: Evaluation
    step: int
    filters: Filters

    @property
    def alpha(self) -> float:
        return float(self.evaluation.alphas[self.step])

    def figures(self, scope: Scope = TEST) -> Floats:
        figures: Floats = self.evaluation.curves(scope)[self.step]
        return figures

    @property
    def per_term(self) -> Floats:
        return self.evaluation.per_term(TEST, "MAP")[:, self.step]


@dataclass(frozen=True)
class Grid:
    """The systems on one corpus, which may be a sample, and one gold set."""

    library: Library
    corpus_id: str
    gold_id: str
    is_sample: bool
    vector_dims: Sequence[int]
    left_out: Sequence[str]  # methods that are not built on the whole corpus
    values: Mapping[str, Any]  # the recipe's settings, for every method that has them

    @property
    def systems(self) -> list[System]:
        if self.is_sample:
            return [system for system in SYSTEMS if system.at_every_size]
        return [system for system in SYSTEMS if system.method not in self.left_out]

    def jobs(self) -> list[builds.Job]:
        wanted = {(spec.id, system.filters): spec for system in self.systems for spec in self._specs(system)}
        jobs: list[builds.Job] = []
        for (_, filters), spec in wanted.items():
            self.library.catalog.add("asked", spec.id, 0)  # so that no variant takes the place of the user's own run
            jobs += builds.plan(self.library, [spec], self.gold_id, filters).jobs
        self.library.catalog.add("current_golds", self.corpus_id, self.gold_id)
        return jobs

    def results(self) -> dict[str, Result]:
        return {
            system.name: max(self._options(system), key=lambda result: result.figures(VALIDATION)[0].round(9))
            for system in self.systems
        }

    def _options(self, system: System) -> Iterator[Result]:
        for spec in self._specs(system):
            evaluation = self.library.evaluation(spec.id, self.gold_id, system.filters)
            assert evaluation
            steps = map(evaluation.step, system.alphas or sorted(evaluation.alphas, key=abs))
            yield from (Result(self.library.run(spec.id), evaluation, step, system.filters) for step in steps)

    def _specs(self, system: System) -> list[Spec]:
        method = METHODS[system.method]
        own = {*settings.names(method.settings), *(["preset"] if method.presets else [])}
        values = {name: value for name, value in self.values.items() if name in own} | dict(system.settings)
        values |= {"vector_dim": list(self.vector_dims)} if method.name in _SEARCHED else {}
        return builds.run_specs(self.library, self.corpus_id, [method.name], self.gold_id, values)[0]
