"""`Workspace`'s calls that ask built runs."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from kindof.app.api import frames, terminal
from kindof.app.export import tables
from kindof.engine.datasets.gold import Split
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.prediction_files import score_files
from kindof.engine.evaluation.results import Scope, Subset
from kindof.engine.methods import METHODS, find_method
from kindof.engine.runs import matrix_export
from kindof.engine.runs.filters import Filters
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import EvaluatedRun
from kindof.jobs.plans import builds

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    pass

from kindof.app.api.base import File, Names, WorkspaceBase, as_list


class Querying(WorkspaceBase):
    def query(
        self,
        terms: Names,
        corpus: str,
        methods: Names = (),
        *,
        alpha: float | None = None,
        top: int = 15,
        gold: str | None = None,
        filters: Filters = Filters(),  # noqa: B008 (it is immutable)
    ) -> pd.DataFrame:
        """The top candidates of each term under each method. An unanswered term has one row, with the reason."""
        if top < 1:
            raise KindofError(f"A list needs at least one candidate, not {top}.")
        frames.check_length(terms := as_list(terms))
        corpus_id = self.library.resolve("corpora", corpus)
        gold_id = self.library.resolve("golds", gold) if gold else self.library.current_gold(corpus_id)
        runs = [self.library.run(run.id) for run in self._chosen_runs(corpus, methods, gold_id)]
        if all(run.damage() for run in runs):
            raise KindofError(runs[0].damage())
        chosen = (self.library.alpha(run, gold_id, _finite(alpha)) for run in runs)
        alphas = [one.value if one else 0 for one in chosen]
        return frames.candidates(self.library, terms, list(zip(runs, alphas, strict=True)), filters, top)

    def evaluate(
        self,
        corpus: str,
        gold: str,
        methods: Names = (),
        *,
        only: Subset = "all",
        split: Split = "test",
        alpha: float | None = None,
        filters: Filters | None = None,
    ) -> pd.DataFrame:
        """The official metrics in percent, one row a method. By default, the gold set's candidate list applies."""
        judged = self._judged(corpus, gold, methods, alpha, filters)
        return frames.metrics(judged, Scope(split, only))

    def precision_by_frequency(
        self, corpus: str, gold: str, methods: Names = (), *, only: Subset = "all", split: Split = "test"
    ) -> pd.DataFrame:
        """Precision in eight bins of the hypernym's count in the corpus."""
        return frames.precision_by_frequency(self._judged(corpus, gold, methods, None, None), Scope(split, only))

    def save_alpha(self, corpus: str, method: str, alpha: float | None) -> None:
        """Keep α for a run, everywhere. None goes back to the tuned or default one."""
        gold_id = self.library.current_gold(self.library.resolve("corpora", corpus))
        self.library.save_alpha(self.library.run(self._chosen_runs(corpus, method, gold_id)[0].id), _finite(alpha))

    def export_matrix(
        self,
        corpus: str,
        path: File,
        method: str = "lm-measure",
        *,
        terms: matrix_export.Selection = slice(None),
        candidates: matrix_export.Selection = slice(None),
        overwrite: bool = False,
    ) -> tuple[int, int]:
        """Write raw scores to a .parquet or .npy file. A block is chosen by slices or by lists of names."""
        tables.check_free(matrix_export.files_of(Path(path)), overwrite)
        run = self.library.run(self._chosen_runs(corpus, method, None)[0].id)
        terms, candidates = ([one] if isinstance(one, str) else one for one in (terms, candidates))
        with terminal.reporting(corpus, self._progress) as show:
            return matrix_export.export_matrix(run, Path(path), terms, candidates, show)

    def gold_filters(self, gold: str, filters: Filters = Filters()) -> Filters:  # noqa: B008
        """`filters`, limited to the gold set's candidate list if it has one."""
        return replace(filters, allowed=gold_filters(self.library.gold(self.library.resolve("golds", gold))).allowed)

    def _judged(
        self, corpus: str, gold: str, methods: Names, alpha: float | None, filters: Filters | None
    ) -> list[EvaluatedRun]:
        gold_id = self.library.resolve("golds", gold)
        plan = builds.evaluate(self.library, self._chosen_runs(corpus, methods, gold_id), gold_id, filters)
        judged = (self.library.evaluated_run(run, gold_id, _finite(alpha), filters) for run in self.carry_out(plan))
        return list(filter(None, judged))

    def _chosen_runs(self, corpus: str, methods: Names, gold_id: str | None) -> list[Artifact]:
        """A method's name stands for its current run; a run's id for that run."""
        corpus_id = self.library.resolve("corpora", corpus)
        current = self.library.current_runs(corpus_id, gold_id)
        if not current:
            raise KindofError(f"Nothing is built on {corpus!r} yet. Run: kindof build {corpus}")
        by_id = filter(None, (self.library.store.find("runs", name) for name in as_list(methods)))
        usable = (run for run in by_id if run.spec.maker in METHODS and run.spec.inputs.get("corpus") == corpus_id)
        known = current | {run.id: run for run in usable}
        names = [name if name in known else find_method(name).name for name in as_list(methods)]
        if missing := [name for name in names if name not in known]:
            raise KindofError(f"{missing[0]} is not built on {corpus!r}. Run: kindof build {corpus} -m {missing[0]}")
        return [known[name] for name in dict.fromkeys(names or current)]


def score(
    gold: File, predictions: File, *, terms: File | None = None, only: Subset = "all", encoding: str = "utf-8"
) -> dict[str, float]:
    """The official metrics, in percent, of a SemEval prediction file."""
    return score_files(Path(gold), Path(predictions), Path(terms) if terms else None, only, encoding)


def _finite(alpha: float | None) -> float | None:
    if alpha is not None and not (math.isfinite(alpha) and abs(alpha) <= 1000):
        raise KindofError(f"α must be a number from -1000 to 1000, not {alpha}. Useful values are below 1.")
    return alpha
