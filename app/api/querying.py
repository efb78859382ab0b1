"""`Workspace`'s calls that ask built runs: for candidates, for metrics and for raw scores."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from kindof.app.api import frames, metric_frames, terminal
from kindof.app.api.base import File, Names, WorkspaceBase
from kindof.app.api.choosing import Chooser
from kindof.app.export import tables
from kindof.engine.datasets.gold import Split, scorer_name
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.evaluation.prediction_files import score_files
from kindof.engine.evaluation.results import Scope, Subset
from kindof.engine.runs import matrix_export, preparing
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.workspace.library import EvaluatedRun
from kindof.jobs.plans import builds

_MAX_ALPHA = 1000


class Querying(WorkspaceBase):
    def chooser(self, scorer: str = "", *, judging: bool = False) -> Chooser:
        """Begin a request that leaves some of its corpus, gold set, runs and α open.

        Args:
            scorer: "semeval" or "textbook". By default, each gold set's own.
            judging: Whether the request is for figures rather than answers. It then takes up a gold set that was just
                added, imported predictions, and the twins that are judged in place of some runs.

        Returns:
            A chooser for that one request. It does not notice runs that are built later.
        """
        return Chooser(self.library, scorer, judging)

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
        sentences: bool = False,
    ) -> pd.DataFrame:
        """Find the likeliest hypernyms of terms.

        Args:
            terms: A term, or a list or Series of terms. A missing one gets a row with the reason.
            corpus: The name of the corpus that the runs were built on.
            methods: Method names, run ids or imported systems' names. By default, every method that is built,
                but for those that were built only to vote in Consensus.
            alpha: By default each run's saved α, else its tuned one, else its method's default.
            top: How many candidates to give for each term and method.
            gold: The name of the gold set whose tuned α and runs are used. By default, the corpus's current one.
            filters: Which candidates may be listed.
            sentences: Whether to add the best `sentence` for each answer that has voters, with its `source`.

        Returns:
            A row for each term, method and candidate, best first. A term that a method cannot answer has one row,
            with the reason in `unanswered_because`. `scored_as` and `candidate_scored_as` are the words that were
            scored. Where they are the `same_word`, the score places the candidate but is no grade. Of a
            method whose scores are probabilities, `confident` says whether the term has a likely answer, and
            `voters` who voted for each. `lacked` says what a run had to do without.
        """
        if top < 1:
            raise KindofError(f"A list needs at least one candidate, not {top}.")
        terms = frames.as_terms(terms)
        frames.check_length(terms)

        chooser = self.chooser()
        gold_id = self._gold_id(corpus, gold)
        runs = [self.library.run(run.id) for run in chooser.named_runs(corpus, methods, gold_id)]
        if all(self.library.why_unusable(run.id) for run in runs):
            raise KindofError(self.library.why_unusable(runs[0].id))

        _check_alpha(alpha)
        runs_with_alpha = [(run, chooser.alpha(run, gold_id, alpha)) for run in runs]
        self.answer_long_list(runs, terms, filters)
        return frames.candidates(self.library, terms, runs_with_alpha, filters, top, sentences)

    def answer_long_list(self, runs: Sequence[Run], terms: Sequence[str], filters: Filters) -> None:
        """Have slow runs answer a long list now, with a progress bar. The answers are stored, and used again.

        Args:
            runs: The runs. Quick ones are passed over.
            terms: The terms. A few need no bar, and are left to the query.
            filters: Those that the lists will be ranked with.
        """
        for run in runs:
            if run.method.slow and len(preparing.missing_terms(run, terms, filters)) > preparing.FEW_TERMS:
                # A run that cannot be used says so in its rows, and a workspace that cannot be written still answers.
                with terminal.reporting(run.title, self._progress) as report, suppress(KindofError, OSError):
                    preparing.store_answers(run, terms, filters, report)

    def candidates(
        self, terms: Sequence[str], runs: Sequence[tuple[Run, float]], filters: Filters, top: int
    ) -> pd.DataFrame:
        """Do what `query` does, with runs and α that are already chosen.

        Args:
            terms: The terms.
            runs: Each run, with the α at which it ranks.
            filters: Which candidates may be listed.
            top: How many candidates to give for each term and run.

        Returns:
            The same rows as `query`.
        """
        return frames.candidates(self.library, terms, runs, filters, top)

    def terms(
        self, corpus: str, *, top: int | None = None, defined: bool = False, missing_from: str | None = None
    ) -> pd.DataFrame:
        """List the terms that set a corpus apart from everyday English. It needs no build.

        Args:
            corpus: The corpus's name.
            top: How many terms to give at most. By default 200, or with `defined` all that there are.
            defined: Whether to give only terms that the text defines.
            missing_from: A term list's name. Only terms that it lacks under any name are given, and counted by `top`.

        Returns:
            A row for each `term`, the most characteristic first, with its `count` in the singular and the plural.
            If the text defines it, `definition` is its best definition, `source` says where that stands, and
            `defined_by` is "entry" for a glossary entry or else "sentence".
        """
        corpus_id = self.id_of("corpora", corpus)
        list_id = None if missing_from is None else self.id_of("lists", missing_from)
        return self.terms_of(corpus_id, top, defined, sentences=True, missing_from=list_id)

    def terms_of(
        self, corpus_id: str, top: int | None, defined: bool, sentences: bool, missing_from: str | None = None
    ) -> pd.DataFrame:
        """Do what `terms` does, for a corpus that is already chosen.

        Args:
            corpus_id: The corpus.
            top: As for `terms`.
            defined: As for `terms`.
            sentences: Whether the corpus may be quoted. If not, there is no `definition` and no `source`.
            missing_from: The id of a term list that must lack the terms.

        Returns:
            The same rows as `terms`.
        """
        from kindof.app.api.corpus_terms import corpus_terms
        from kindof.engine.workspace.taxonomies import Taxonomy

        is_wanted = Taxonomy(self.library, missing_from, corpus_id).matcher().lacks if missing_from else bool
        return corpus_terms(self.library.corpus(corpus_id), top, defined, sentences, is_wanted)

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
        scorer: str = "",
    ) -> pd.DataFrame:
        """Measure runs against a gold set. A run that is new to it is evaluated first. No query's answers change.

        Args:
            corpus: The name of the corpus that the runs were built on.
            gold: The gold set's name.
            methods: Method names or run ids. By default, as for `query`.
            only: Which terms count: "all", "concepts" or "entities".
            split: "test" or "validation".
            alpha: By default each run's saved α, else its tuned one, else its method's default.
            filters: Which candidates may be listed. By default, the gold set's candidate list applies.
            scorer: "semeval" for the task's official metrics, or "textbook". By default, the gold set's own.

        Returns:
            A row for each run, with its metrics in percent and what they were measured on. Predictions that were
            imported for other terms have no figures, and the reason in `no_figure_because`.
        """
        evaluated = self._evaluated_runs(corpus, gold, methods, alpha, filters, scorer)
        return metric_frames.metrics(evaluated, Scope(split, only))

    def precision_by_frequency(
        self,
        corpus: str,
        gold: str,
        methods: Names = (),
        *,
        only: Subset = "all",
        split: Split = "test",
        scorer: str = "",
    ) -> pd.DataFrame:
        """Measure precision in eight bins of the hypernym's count in the corpus.

        Args:
            corpus: The name of the corpus that the runs were built on.
            gold: The gold set's name.
            methods: Method names or run ids. By default, as for `query`.
            only: Which terms count: "all", "concepts" or "entities".
            split: "test" or "validation".
            scorer: As for `evaluate`. It decides which spellings count as a gold hypernym.

        Returns:
            A row for each run and bin.
        """
        evaluated = self._evaluated_runs(corpus, gold, methods, alpha=None, filters=None, scorer=scorer)
        return metric_frames.precision_by_frequency(evaluated, Scope(split, only))

    def save_alpha(self, corpus: str, method: str, alpha: float | None) -> None:
        """Keep an α for a run. Queries, pages and evaluations then use it, unless they are given another.

        Args:
            corpus: The name of the corpus that the run was built on.
            method: A method's name, or a run's id.
            alpha: It is moved to the nearest step of the run's slider. None goes back to the tuned or default α.
        """
        run = self.chooser().named_runs(corpus, method, self._gold_id(corpus))[0]
        _check_alpha(alpha)
        self.save_run_alpha(run.id, alpha)

    def save_run_alpha(self, run_id: str, alpha: float | None) -> None:
        """Do what `save_alpha` does, for a run that is already chosen.

        Args:
            run_id: The run's id.
            alpha: As for `save_alpha`.
        """
        self.library.save_alpha(self.library.run(run_id), alpha)

    def export_matrix(
        self,
        corpus: str,
        path: File,
        method: str = "lm-measure",
        *,
        terms: matrix_export.Subset = slice(None),
        candidates: matrix_export.Subset = slice(None),
        overwrite: bool = False,
    ) -> tuple[int, int]:
        """Write a run's raw scores, before filters and α.

        Args:
            corpus: The name of the corpus that the run was built on.
            path: A .parquet or .npy file.
            method: A method's name, or a run's id.
            terms: The rows to write, as a slice or as a list of terms.
            candidates: The columns to write, in the same way.
            overwrite: Whether files that exist may be replaced.

        Returns:
            How many terms and how many candidates were written.
        """
        tables.check_free(matrix_export.files_of(Path(path)), overwrite)
        run = self.library.run(self.chooser().named_runs(corpus, method, None)[0].id)
        if isinstance(terms, str):
            terms = [terms]
        if isinstance(candidates, str):
            candidates = [candidates]
        with terminal.reporting(corpus, self._progress) as report:
            return matrix_export.export_matrix(run, Path(path), terms, candidates, report)

    def gold_filters(self, gold: str, filters: Filters = Filters()) -> Filters:  # noqa: B008
        """Limit filters to a gold set's candidate list.

        Args:
            gold: The gold set's name.
            filters: The filters to start from.

        Returns:
            The same filters, allowing only the gold set's candidates, or any candidate if it lists none.
        """
        gold_set = self.library.gold(self.id_of("golds", gold))
        return replace(filters, allowed=gold_filters(gold_set).allowed)

    def _gold_id(self, corpus: str, gold: str | None = None) -> str | None:
        corpus_id = self.id_of("corpora", corpus)
        wanted = self.id_of("golds", gold) if gold else ""
        return self.chooser().gold_id(corpus_id, wanted)

    def _evaluated_runs(
        self, corpus: str, gold: str, methods: Names, alpha: float | None, filters: Filters | None, scorer: str
    ) -> list[EvaluatedRun]:
        chooser = self.chooser(scorer, judging=True)
        gold_id = self.id_of("golds", gold)
        runs = chooser.named_runs(corpus, methods, gold_id)
        plan = builds.evaluate(self.library, runs, gold_id, filters, scorer_name(scorer) if scorer else None)
        run_ids = self.carry_out(plan)
        _check_alpha(alpha)
        return chooser.evaluated_runs(run_ids, gold_id, alpha, filters)


def score(
    gold: File, predictions: File, *, terms: File | None = None, only: Subset = "all", encoding: str = "utf-8"
) -> dict[str, float]:
    """Measure a SemEval prediction file with the official metrics. It needs no workspace.

    Args:
        gold: SemEval's gold file: a line of tab-separated hypernyms for each term.
        predictions: A file of the same form, with a system's answers, best first.
        terms: SemEval's terms file, which says of each term whether it is a concept or an entity. `only` needs it.
        only: Which terms count: "all", "concepts" or "entities".
        encoding: Of files without a byte order mark.

    Returns:
        Each metric by name, in percent.
    """
    terms_path = Path(terms) if terms else None
    return score_files(Path(gold), Path(predictions), terms_path, only, encoding)


def _check_alpha(alpha: float | None) -> None:
    if alpha is None:
        return
    if not math.isfinite(alpha) or abs(alpha) > _MAX_ALPHA:
        raise KindofError(
            f"α must be a number from -{_MAX_ALPHA} to {_MAX_ALPHA}, not {alpha}. Useful values are below 1."
        )
