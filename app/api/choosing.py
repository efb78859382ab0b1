"""Which corpus, gold set, runs, evaluation and α answer a request. Python, commands, pages and reports all ask here.

Whatever the user named wins. What they left open is filled in from the workspace as it is now.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from kindof.app.api.base import Names, as_list
from kindof.app.api.columns import Column, run_colour, run_details
from kindof.app.api.twins import twin_groups
from kindof.engine import advice
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.samples import family
from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import Gold, ScorerName, scorer_name
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Evaluation
from kindof.engine.evaluation.tuning import Tuning
from kindof.engine.methods import default_columns, find_method
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace import versions
from kindof.engine.workspace.library import ChosenAlpha, EvaluatedRun, Library
from kindof.jobs.plans import previews

T = TypeVar("T")
NO_GOLD = "none"  # asks for no gold set at all, where "" asks for the corpus's current one
Evaluated = list[tuple[Column, Evaluation]]


class Chooser:
    """Makes the choices of one request, such as one query or one draw of a page. `Workspace.chooser()` gives one.

    Attributes:
        unusable: By id, why each corpus, gold set or run that was wanted had to be left out.
    """

    def __init__(self, library: Library, scorer: str = "", judging: bool = False) -> None:
        self._library = library
        self._scorer = scorer_name(scorer) if scorer else None
        self._judging = judging
        self.unusable: dict[str, str] = {}

    def corpus(self, wanted: str = "", *, prefer_demo: bool = False) -> Corpus | None:
        """Choose the corpus to show.

        Args:
            wanted: A corpus's id or name. If the workspace lacks it or cannot load it, another takes its place.
            prefer_demo: Fall back on the demo's corpus alone, instead of the newest one that has runs.

        Returns:
            The corpus, or None if there is none to show.
        """
        id_by_name = self._library.names("corpora")
        preferred = [wanted, id_by_name.get(wanted, "")]
        if prefer_demo:
            preferred.append(id_by_name.get(demo.NAME, ""))
        else:
            preferred += self._best_first(list(id_by_name.values()))

        for corpus_id in preferred:
            if corpus_id not in id_by_name.values():
                continue
            corpus = self._load_or_leave_out(self._library.corpus, corpus_id)
            if corpus is not None:
                return corpus
        return None

    def gold_id(self, corpus_id: str | None, wanted: str = "") -> str | None:
        """Choose the gold set that tunes α and judges the runs.

        Args:
            corpus_id: The corpus in use, if there is one.
            wanted: A gold set's id, or NO_GOLD. Anything else stands for the corpus's current gold set or, when
                judging, for one that was added since.

        Returns:
            The gold set's id, or None for no gold set.
        """
        if wanted and wanted in self._library.names("golds").values():
            return wanted
        if wanted == NO_GOLD or corpus_id is None:
            return None
        if self._judging:
            return self._library.gold_to_judge_by(corpus_id)
        return self._library.current_gold(corpus_id)

    def gold(self, corpus_id: str | None, wanted: str = "") -> Gold | None:
        """Choose a gold set and load it.

        Args:
            corpus_id: As for `gold_id`.
            wanted: As for `gold_id`.

        Returns:
            The gold set under the request's scorer, or None if there is none or it cannot be loaded.
        """
        gold_id = self.gold_id(corpus_id, wanted)
        if gold_id is None:
            return None
        gold = self._load_or_leave_out(self._library.gold, gold_id)
        return gold.scored_by(self._scorer) if gold else None

    def scorer(self, gold_id: str) -> ScorerName:
        """Choose the scorer that measures runs on a gold set.

        Args:
            gold_id: The gold set.

        Returns:
            The scorer that the request named, else the gold set's own.
        """
        return self._scorer or self._library.gold(gold_id).scorer

    @cached_property
    def all_runs(self) -> list[Artifact]:
        """The runs of every corpus, oldest first."""
        return self._library.runs()

    def current_runs(self, corpus_id: str, gold_id: str | None) -> dict[str, Artifact]:
        """Choose the run that stands for each method.

        Args:
            corpus_id: The corpus that the runs were built on.
            gold_id: Of a method that learns from labels, a run that learnt from this gold set is preferred.

        Returns:
            By method name, in the methods' order, the run that was last asked for.
        """
        return self._library.current_runs(corpus_id, gold_id, self._judging)

    def mere_voters(self, corpus_id: str) -> set[str]:
        """Find the methods that stay out of sight until the user names them.

        Args:
            corpus_id: The corpus.

        Returns:
            The names of those that were built on it only to vote in another.
        """
        return self._library.mere_voters(corpus_id)

    def listed_runs(self, corpus_id: str, gold_id: str | None) -> list[Artifact]:
        """Choose the runs that answer, or are judged, when the user names no method.

        Args:
            corpus_id: As for `current_runs`.
            gold_id: As for `current_runs`.

        Returns:
            The current runs without the mere voters, led by the run of Explore's first column.
        """
        current = self.current_runs(corpus_id, gold_id)
        hidden = self.mere_voters(corpus_id)
        runs = [run for name, run in current.items() if name not in hidden] or list(current.values())
        leaders = self.default_runs(current)[:1]
        return sorted(runs, key=lambda run: run not in leaders)

    def default_runs(self, current_runs: Mapping[str, Artifact]) -> list[Artifact]:
        """Choose the few runs that stand side by side until the user picks others.

        Args:
            current_runs: What `current_runs` returned.

        Returns:
            Some of those runs, in the order of their columns.
        """
        return [current_runs[name] for name in default_columns(list(current_runs))]

    def runs_to_pick_from(self, gold_id: str | None, shown: Collection[str]) -> list[Artifact]:
        """Choose the runs that a menu offers. Those that differ only by the gold set that evaluates them count as one.

        A preview is offered only until the full run has taken its place.

        Args:
            gold_id: The gold set in use. Of such runs, the one that was made for it is offered.
            shown: The ids of the runs on show, which are always offered.

        Returns:
            Runs of every corpus.
        """
        offered = []
        for twins in twin_groups(self.all_runs):
            twins = [run for run in twins if run.id in shown or not self._is_superseded_preview(run)]
            fitting = [run for run in twins if run.spec.inputs.get("gold") == gold_id]
            offered += [run for run in twins if run.id in shown] or (fitting or twins)[:1]
        return offered

    def existing_runs(self, run_ids: Sequence[str]) -> list[Artifact]:
        """Look up the runs that a link or a comparison pins.

        Args:
            run_ids: Ids of runs on any corpus.

        Returns:
            Those of the runs that still exist, each once, in the order given.
        """
        run_by_id = {run.id: run for run in self.all_runs}
        return [run_by_id[run_id] for run_id in dict.fromkeys(run_ids) if run_id in run_by_id]

    def named_runs(self, corpus: str, methods: Names, gold_id: str | None) -> list[Artifact]:
        """Look up the runs that a command or a Python call names. Raises KindofError if one is not built.

        Args:
            corpus: The corpus's name.
            methods: Run ids, or method names that stand for their current runs. If empty, those of `listed_runs`.
            gold_id: As for `current_runs`.

        Returns:
            The runs, in the order given.
        """
        corpus_id = self._library.resolve("corpora", corpus)
        current = self.current_runs(corpus_id, gold_id)
        if not current:
            raise KindofError(f"Nothing is built on {corpus!r} yet. {self._how_to_build(corpus)}")
        asked = as_list(methods)
        if not asked:
            return self.listed_runs(corpus_id, gold_id)

        known = current | {run.id: run for run in current.values()}
        if not known.keys() >= set(asked):  # listing the older runs takes as long as a query, so it is avoided
            known = self._library.current_runs(corpus_id, gold_id, judging=True) | known
            known |= {run.id: run for run in self._library.runs(corpus_id)}

        names = [name if name in known else find_method(name).name for name in asked]
        for name in names:
            if name not in known:
                raise KindofError(f"{name} is not built on {corpus!r}. {self._how_to_build(corpus, name)}")
        return [known[name] for name in dict.fromkeys(names)]

    def alpha(self, run: Run, gold_id: str | None, explicit: float | None = None) -> float:
        """Choose the α at which a run ranks.

        Args:
            run: The run.
            gold_id: The gold set on which α may have been tuned.
            explicit: The α that the user asked for, if any.

        Returns:
            The explicit α, else the saved one, else the tuned one, else the default. 0 for a method without α.
        """
        return _value_of(self._library.alpha(run, gold_id, explicit))

    def columns(self, runs: Sequence[Artifact], gold_id: str | None, alphas: Mapping[str, float]) -> list[Column]:
        """Prepare runs to be shown side by side. A run that cannot be used is left out, and noted in `unusable`.

        Args:
            runs: The runs to show.
            gold_id: The gold set on which α may have been tuned.
            alphas: By run id, the α that the user has chosen.

        Returns:
            A column for each usable run.
        """
        for artifact in runs:
            reason = self._library.why_unusable(artifact.id)
            if reason:
                self.unusable[artifact.id] = reason
        usable = [artifact for artifact in runs if artifact.id not in self.unusable]

        columns = []
        for artifact, detail in zip(usable, run_details(self._library, usable), strict=True):
            run = self._library.run(artifact.id)
            initial = self._library.alpha(run, gold_id)
            alpha = self.alpha(run, gold_id, alphas[run.id]) if run.id in alphas else _value_of(initial)
            columns.append(Column(run, run_colour(artifact, self.all_runs), detail, initial, alpha))
        return columns

    def tuning(self, run: Run, gold_id: str) -> Tuning | None:
        """Find what a gold set says of a run's α, whether or not another α is saved.

        Args:
            run: The run.
            gold_id: The gold set. It tunes with its own scorer.

        Returns:
            The α and why it is that one. None if the run has no α, or is not evaluated.
        """
        return self._library.tuning(run, gold_id)

    def evaluated_columns(self, columns: Sequence[Column], gold_id: str) -> Evaluated:
        """Find the evaluation of each column's run.

        Args:
            columns: The runs on show.
            gold_id: The gold set that judged them, with its own candidate list if it has one.

        Returns:
            The columns that have an evaluation, each with it.
        """
        evaluated = []
        for column in columns:
            evaluation = self._library.evaluation(column.run.id, gold_id, scorer=self._scorer)
            if evaluation is not None:
                evaluated.append((column, evaluation))
        return evaluated

    def evaluated_runs(
        self, run_ids: Sequence[str], gold_id: str, alpha: float | None = None, filters: Filters | None = None
    ) -> list[EvaluatedRun]:
        """Find each run's evaluation, and the α at which to read it.

        Args:
            run_ids: The runs.
            gold_id: The gold set that judged them.
            alpha: The α that the user asked for, if any.
            filters: The filters that they were judged with, if not the gold set's own.

        Returns:
            The runs that have an evaluation.
        """
        evaluated = [self._library.evaluated_run(run_id, gold_id, alpha, filters, self._scorer) for run_id in run_ids]
        return [run for run in evaluated if run is not None]

    def evaluated_by_size(self, corpus: Corpus, methods: Sequence[str], gold_id: str) -> list[EvaluatedRun]:
        """Find the evaluations that show how methods do with less text.

        Args:
            corpus: A whole corpus, or one of its samples.
            methods: The methods' names.
            gold_id: The gold set that judged the runs.

        Returns:
            The methods' current, evaluated runs on the whole corpus and on each sample, the smallest corpus first.
        """
        run_ids = []
        for sample in family(self._library.store, corpus):
            current = self.current_runs(sample.id, gold_id)
            run_ids += [run.id for name, run in current.items() if name in methods]
        return self.evaluated_runs(run_ids, gold_id)

    def _is_superseded_preview(self, run: Artifact) -> bool:
        if not previews.full_run_id(run):
            return False
        current = self._library.current_runs(run.spec.inputs["corpus"])
        return run not in current.values()

    def _how_to_build(self, corpus: str, method: str = "") -> str:
        """The advice for a corpus that lacks a method's run, or any run."""
        for run in versions.runs_to_rebuild(self._library, self._library.resolve("corpora", corpus)):
            if method in ("", run.spec.maker):
                earlier = self._library.name_of("corpora", run.spec.inputs["corpus"])
                return (
                    f"It has been extended since. Ask {earlier!r}, its earlier version, or build that one's runs "
                    f"on it. {advice.REBUILD(corpus=corpus)}"
                )
        return advice.BUILD_METHOD(corpus=corpus, method=method) if method else advice.BUILD(corpus=corpus)

    def _best_first(self, corpus_ids: list[str]) -> list[str]:
        """Corpora with runs go first, then whole corpora before samples, then newer before older."""
        built = {run.spec.inputs["corpus"] for run in self.all_runs}
        samples = {corpus.id for corpus in self._library.store.all("corpora") if "sample_of" in corpus.spec.settings}
        newest_first = corpus_ids[::-1]
        return sorted(newest_first, key=lambda corpus_id: (corpus_id not in built, corpus_id in samples))

    def _load_or_leave_out(self, load: Callable[[str], T], artifact_id: str) -> T | None:
        try:
            return load(artifact_id)
        except KindofError as error:
            self.unusable[artifact_id] = str(error)
            return None


def _value_of(alpha: ChosenAlpha | None) -> float:
    return alpha.value if alpha else 0
