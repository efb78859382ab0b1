"""The LM-Measure paper's Table 2 on one corpus and gold set: its jobs, and each system's best run and α.

Whatever is chosen is chosen on the validation concepts.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kindof.engine import settings
from kindof.engine.arrays import Floats
from kindof.engine.datasets.gold import ScorerName
from kindof.engine.evaluation.results import Evaluation, Scope
from kindof.engine.methods import METHODS
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.store.artifacts import Spec
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.plan import Job, plan_runs
from kindof.jobs.plans.specs import run_specs
from kindof.jobs.reproduction.systems import SYSTEMS, System

TEST = Scope("test", "concepts")
VALIDATION = Scope("validation", "concepts")
_SCORER: ScorerName = "semeval"  # the paper's, whichever the gold set has
_SEARCHES_VECTOR_DIM = ("clogp", "wds")


@dataclass(frozen=True)
class Result:
    """A run's evaluation at one α."""

    run: Run
    evaluation: Evaluation
    step: int  # the place of that α among the evaluation's
    filters: Filters

    @property
    def alpha(self) -> float:
        return float(self.evaluation.alphas[self.step])

    def figures(self, scope: Scope = TEST) -> Floats:
        """A figure for each of `METRICS`, of which MAP is the first."""
        figures: Floats = self.evaluation.curves(scope)[self.step]
        return figures

    @property
    def per_term(self) -> Floats:
        """Each test concept's average precision."""
        return self.evaluation.per_term(TEST, "MAP")[:, self.step]


@dataclass(frozen=True)
class Grid:
    """The systems on one corpus, which may be a sample, and one gold set."""

    library: Library
    corpus_id: str
    gold_id: str
    is_sample: bool
    vector_dims: Sequence[int]  # to choose from
    left_out: Sequence[str]  # methods that are not built on the whole corpus
    recipe_settings: Mapping[str, Any]  # for every method that has them

    @property
    def systems(self) -> list[System]:
        if self.is_sample:
            return [system for system in SYSTEMS if system.at_every_size]
        return [system for system in SYSTEMS if system.method not in self.left_out]

    def jobs(self) -> list[Job]:
        """The jobs that build and evaluate what is missing. Systems that differ only in α share a job."""
        specs: dict[tuple[str, Filters], Spec] = {}
        for system in self.systems:
            for spec in self._specs(system):
                specs[spec.id, system.filters] = spec

        jobs: list[Job] = []
        for (run_id, filters), spec in specs.items():
            self.library.keep_from_becoming_current(run_id)  # no variant may take the place of the user's own run
            jobs += plan_runs(self.library, [spec], self.gold_id, filters, scorer=_SCORER).jobs
        return jobs

    def results(self) -> dict[str, Result]:
        """Each system's best run and α, by its name. The jobs must have been done."""
        return {system.name: max(self._options(system), key=_validation_map) for system in self.systems}

    def _options(self, system: System) -> Iterator[Result]:
        """Every run and α that the system may choose. Among equals the first wins, so α starts from 0."""
        for spec in self._specs(system):
            run = self.library.run(spec.id)
            evaluation = self.library.evaluation(spec.id, self.gold_id, system.filters, _SCORER)
            assert evaluation
            for alpha in system.alphas or sorted(evaluation.alphas, key=abs):
                yield Result(run, evaluation, evaluation.step(alpha), system.filters)

    def _specs(self, system: System) -> list[Spec]:
        """The system's run, or a run for each vector dimension if it chooses among them."""
        method = METHODS[system.method]
        accepted = set(settings.names(method.settings))
        if method.presets:
            accepted.add("preset")

        values = {name: value for name, value in self.recipe_settings.items() if name in accepted}
        values.update(system.settings)
        if method.name in _SEARCHES_VECTOR_DIM:
            values["vector_dim"] = list(self.vector_dims)
        specs, _ = run_specs(self.library, self.corpus_id, [method.name], self.gold_id, values)
        return specs


def _validation_map(result: Result) -> float:
    """Rounded, so that floating-point noise breaks no tie."""
    return float(result.figures(VALIDATION)[0].round(9))
