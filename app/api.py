"""kindof from Python. The command line and the dashboard are layers over the same calls.

workspace = Workspace("my-workspace")
workspace.add_corpus("abstracts", "abstracts.txt.gz")
workspace.build("abstracts")
workspace.query("asthma", corpus="abstracts")
"""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import platformdirs

from kindof.app import exports, frames, terminal
from kindof.engine import matrix_export
from kindof.engine.datasets.gold import Split, import_gold, split_by_seed
from kindof.engine.datasets.gold_files import Entry, read_split
from kindof.engine.datasets.term_files import read_terms
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.prediction_files import score_files
from kindof.engine.evaluation.results import Scope, Subset
from kindof.engine.filters import PAPER_FILTERS, Filters
from kindof.engine.library import Judged, Library
from kindof.engine.methods import METHODS, find_method
from kindof.engine.models.vector_files import import_vectors
from kindof.engine.predictions import import_predictions
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.text.importing import import_corpus
from kindof.engine.text.passages import Passages, ReadOptions
from kindof.jobs import actions, cluster, recipes, searches
from kindof.jobs.queue import JobQueue

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.pair_api import PairSets
    from kindof.app.taxonomy_api import Taxonomies

__all__ = ["PAPER_FILTERS", "Filters", "KindofError", "Workspace", "score"]
File = str | os.PathLike[str]
Names = str | Sequence[str]


class Workspace:
    """The folder `path`, else KINDOF_WORKSPACE, else one in the user's data folder. It is created on first write."""

    def __init__(self, path: File | None = None, *, progress: bool = True) -> None:
        default = os.environ.get("KINDOF_WORKSPACE") or platformdirs.user_data_path("kindof") / "workspace"
        self.library = Library(Path(path or default))
        self.path = self.library.store.root
        self.queue = JobQueue(self.path)
        self._progress = progress

    @cached_property
    def pairs(self) -> "PairSets":
        from kindof.app.pair_api import PairSets

        return PairSets(self.library, self._chosen_runs, self.carry_out)

    @cached_property
    def taxonomies(self) -> "Taxonomies":
        from kindof.app.taxonomy_api import Taxonomies

        return Taxonomies(self.library, self.carry_out, self._progress)

    def add_corpus(
        self,
        name: str,
        *paths: File,
        subject: str = "",
        encoding: str = "utf-8",
        sheet: str | None = None,
        columns: Names = (),
        id_column: str | None = None,
        keep_repeats: bool = False,
        tokenised: bool = False,
    ) -> Facts:
        """Import files or folders. Returns the corpus's sizes."""
        options = ReadOptions(encoding, sheet, tuple(_listed(columns)), id_column, keep_repeats, tokenised)
        passages = Passages([Path(path) for path in paths], options)
        with terminal.reporting(name, self._progress) as on_progress:
            store = self.library.store
            return self.library.register(
                "corpora", name, lambda: import_corpus(store, passages, subject, on_progress)
            ).facts

    def sample_corpus(self, corpus: str, fraction: float, seed: int = 0) -> str:
        """Keep a random share of the sentences as a corpus of its own, and return its name."""
        corpus_id = self.library.resolve("corpora", corpus)
        if fraction == 1:
            return corpus
        with terminal.reporting(corpus, self._progress) as show:
            return actions.make_sample(self.library, corpus_id, fraction, seed, show)

    def add_gold(
        self,
        name: str,
        *,
        validation: File | None = None,
        test: File | None = None,
        validation_gold: File | None = None,
        test_gold: File | None = None,
        split: File | None = None,
        split_gold: File | None = None,
        seed: int = 0,
        candidates: File | None = None,
        from_wordnet: bool = False,
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> Facts:
        """Give `validation` and `test`, or one file to `split` by the seed. Returns the gold set's sizes.

        Each is one table, or SemEval's terms file with its gold file.
        """

        def read(terms: File, gold: File | None) -> list[Entry]:
            return read_split(Path(terms), Path(gold) if gold else None, encoding, sheet)

        if split and not (validation or test or validation_gold or test_gold):
            splits = split_by_seed(read(split, split_gold), seed)
        elif validation and test and not (split or split_gold):
            splits = {"validation": read(validation, validation_gold), "test": read(test, test_gold)}
        else:
            raise KindofError("Give a validation file and a test file (--validation, --test), or one file to --split.")
        allowed = read_terms(Path(candidates), encoding) if candidates else []
        return self.library.register(
            "golds", name, lambda: import_gold(self.library.store, splits, allowed, from_wordnet)
        ).facts

    def add_vectors(self, name: str, file: File, *, encoding: str = "utf-8") -> Facts:
        """Import word vectors, for builds with the setting `vectors=name`. Returns their number and dimensions."""
        with terminal.reporting(name, self._progress) as show:
            store = self.library.store
            return self.library.register(
                "vectors", name, lambda: import_vectors(store, Path(file), encoding, show)
            ).facts

    def add_predictions(
        self, name: str, path: File, *, corpus: str, gold: str, split: Split = "test", encoding: str = "utf-8"
    ) -> None:
        """Import another system's SemEval prediction file, to compare it like any method."""
        corpus_id, gold_id = self.library.resolve("corpora", corpus), self.library.resolve("golds", gold)
        import_predictions(self.library, name, Path(path), corpus_id, gold_id, Scope(split).split, encoding)

    def build(
        self, corpus: str, methods: Names = (), *, gold: str | None = None, settings: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """Train what is not trained yet, wait for it, and return the runs. A search adds their validation MAP."""
        gold_id = self.library.resolve("golds", gold) if gold else None
        corpus_id = self.library.resolve("corpora", corpus)
        if (rank := cluster.rank()) is not None:
            specs, _ = recipes.run_specs(self.library, corpus_id, _listed(methods), gold_id, settings or {})
            with terminal.reporting(corpus, self._progress and rank == 0) as show:
                cluster.train_language_models(self.library, specs, show)
            if rank:  # the rest is the first process's work
                return frames.runs(self.library, [])
        run_ids = self.carry_out(recipes.build(self.library, corpus_id, _listed(methods), gold_id, settings or {}))
        frame = frames.runs(self.library, [self.library.store.get("runs", run_id) for run_id in run_ids])
        if frame["method"].is_unique or not (judge := self.library.current_gold(corpus_id)):
            return frame
        figures = {one.run_id: one.validation_map for one in searches.trials(self.library, run_ids, judge)}
        return frame.assign(validation_MAP=frame["run"].map(figures))

    def runs(self) -> pd.DataFrame:
        return frames.runs(self.library, self.library.runs())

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
        frames.check_length(terms := _listed(terms))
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

    def report(self, comparison: str, *, sentences: bool = False) -> str:
        """A saved comparison as one HTML page that works offline."""
        from kindof.app import comparisons, report

        return report.to_html(self.library, comparisons.find(self.library, comparison), sentences)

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
        exports.check_free(matrix_export.files_of(Path(path)), overwrite)
        run = self.library.run(self._chosen_runs(corpus, method, None)[0].id)
        terms, candidates = ([one] if isinstance(one, str) else one for one in (terms, candidates))
        with terminal.reporting(corpus, self._progress) as show:
            return matrix_export.export_matrix(run, Path(path), terms, candidates, show)

    def reproduce(self, recipe: File, output: File, *, data: File | None = None, overwrite: bool = False) -> list[Path]:
        """Run the papers' experiments on the data that a recipe names. Returns the files written into `output`."""
        from kindof.app import reproduction

        exports.check_free((Path(output, name) for name in reproduction.FILES), overwrite)
        return reproduction.reproduce(self, Path(recipe), Path(data or Path(recipe).parent), Path(output))

    def gold_filters(self, gold: str, filters: Filters = Filters()) -> Filters:  # noqa: B008
        """`filters`, limited to the gold set's candidate list if it has one."""
        return replace(filters, allowed=gold_filters(self.library.gold(self.library.resolve("golds", gold))).allowed)

    def _judged(
        self, corpus: str, gold: str, methods: Names, alpha: float | None, filters: Filters | None
    ) -> list[Judged]:
        gold_id = self.library.resolve("golds", gold)
        plan = recipes.evaluate(self.library, self._chosen_runs(corpus, methods, gold_id), gold_id, filters)
        judged = (self.library.judged(run, gold_id, _finite(alpha), filters) for run in self.carry_out(plan))
        return list(filter(None, judged))

    def _chosen_runs(self, corpus: str, methods: Names, gold_id: str | None) -> list[Artifact]:
        """A method's name stands for its current run; a run's id for that run."""
        corpus_id = self.library.resolve("corpora", corpus)
        current = self.library.current_runs(corpus_id, gold_id)
        if not current:
            raise KindofError(f"Nothing is built on {corpus!r} yet. Run: kindof build {corpus}")
        by_id = filter(None, (self.library.store.find("runs", name) for name in _listed(methods)))
        usable = (run for run in by_id if run.spec.maker in METHODS and run.spec.inputs.get("corpus") == corpus_id)
        known = current | {run.id: run for run in usable}
        names = [name if name in known else find_method(name).name for name in _listed(methods)]
        if missing := [name for name in names if name not in known]:
            raise KindofError(f"{missing[0]} is not built on {corpus!r}. Run: kindof build {corpus} -m {missing[0]}")
        return [known[name] for name in dict.fromkeys(names or current)]

    def carry_out(self, plan: recipes.Plan) -> list[str]:
        """Run the plan's jobs and wait for them."""
        if plan.jobs:
            with self.queue.worker(), terminal.watching(self._progress) as show:
                ended = self.queue.wait([self.queue.submit(job.title, job.stages) for job in plan.jobs], show)
            if problems := [f"{job.title}: {job.error or job.state}" for job in ended if job.state != "done"]:
                raise KindofError("\n".join(problems))
        return plan.run_ids


def score(
    gold: File, predictions: File, *, terms: File | None = None, only: Subset = "all", encoding: str = "utf-8"
) -> dict[str, float]:
    """The official metrics, in percent, of a SemEval prediction file."""
    return score_files(Path(gold), Path(predictions), Path(terms) if terms else None, only, encoding)


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _finite(alpha: float | None) -> float | None:
    if alpha is not None and not (math.isfinite(alpha) and abs(alpha) <= 1000):
        raise KindofError(f"α must be a number from -1000 to 1000, not {alpha}. Useful values are below 1.")
    return alpha
