"""A view, together with what the workspace chose for everything that the view leaves open.

Pages and reports draw from it. It chooses nothing itself: it asks the workspace when a choice is first needed, and
keeps the answer, so that all the parts of one page agree.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from kindof.app.api.browsing import Browsing
from kindof.app.api.choosing import NO_GOLD, Chooser, Evaluated
from kindof.app.api.columns import Column
from kindof.app.api.comparisons import Comparison
from kindof.app.state.view import View
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets import demo
from kindof.engine.datasets.examples import example_terms
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Subset
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import run_name
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.taxonomies import Taxonomy


class Selection:
    def __init__(self, workspace: Browsing, view: View, started_as_demo: bool = False, sentences: bool = False) -> None:
        self.workspace = workspace
        self.view = view
        self.started_as_demo = started_as_demo
        self.sentences = sentences  # whether evidence may quote the corpus
        self.judging = False  # whether the page is for figures; it must be set before anything is chosen

    @cached_property
    def chooser(self) -> Chooser:
        return self.workspace.chooser(scorer=self.view.scorer, judging=self.judging)

    @property
    def unusable(self) -> dict[str, str]:
        """By id, why each corpus, gold set or run that has been wanted so far is left out."""
        return self.chooser.unusable

    # The data.

    @cached_property
    def corpus(self) -> Corpus | None:
        return self.chooser.corpus(self.view.corpus, prefer_demo=self.started_as_demo)

    @property
    def corpus_id(self) -> str | None:
        return self.corpus.id if self.corpus else None

    @property
    def is_demo(self) -> bool:
        if self.corpus is None:
            return self.started_as_demo
        return self.corpus.id == self.workspace.names("corpora").get(demo.NAME)

    @cached_property
    def gold(self) -> Gold | None:
        return self.chooser.gold(self.corpus_id, self.view.gold)

    @property
    def gold_id(self) -> str | None:
        return self.gold.id if self.gold else None

    @property
    def scorer(self) -> str:
        """The name of the scorer in force. Empty without a gold set."""
        return self.chooser.scorer(self.gold.id) if self.gold else ""

    @property
    def has_subsets(self) -> bool:
        """Whether both splits of the gold set have concepts and entities."""
        if self.gold is None:
            return False
        return all(len({entry.kind for entry in split}) > 1 for split in self.gold.splits.values())

    @property
    def subset(self) -> Subset:
        return self.view.only if self.has_subsets else "all"

    @property
    def filters(self) -> Filters:
        return self.view.filters(self.gold)

    @cached_property
    def taxonomy(self) -> Taxonomy | None:
        """The taxonomy of the chosen term list, or of the newest list if none is chosen."""
        corpus_id = None if self.view.without_corpus else self.corpus_id
        return self.workspace.taxonomies.choose(corpus_id, self.view.term_list)

    # The terms.

    @cached_property
    def examples(self) -> list[str]:
        if self.is_demo:
            return list(demo.EXAMPLES)
        return example_terms(self.corpus, self.gold) if self.corpus else []

    @property
    def term(self) -> str:
        return self.view.term or self.examples[0]

    @property
    def presented_terms(self) -> list[str]:
        """What a comparison steps through: the pinned terms, or else the term being explored."""
        return self.view.pinned or [self.term]

    # The runs.

    @property
    def all_runs(self) -> list[Artifact]:
        return self.chooser.all_runs

    @cached_property
    def current_runs(self) -> dict[str, Artifact]:
        """By method name, the run that stands for each method that is built on the corpus."""
        if self.corpus is None:
            return {}
        return self.chooser.current_runs(self.corpus.id, self.gold_id)

    @property
    def listed_runs(self) -> list[Artifact]:
        """One run of every method, but for those that were built only as voters."""
        return self.chooser.listed_runs(self.corpus.id, self.gold_id) if self.corpus else []

    @cached_property
    def picked_runs(self) -> list[Artifact]:
        """The runs that the view names, as far as they still exist."""
        return self.chooser.existing_runs(self.view.runs)

    @property
    def default_runs(self) -> list[Artifact]:
        return self.chooser.default_runs(self.current_runs)

    @cached_property
    def columns(self) -> list[Column]:
        """The runs side by side: the picked ones, or else the default few."""
        runs = self.picked_runs or self.default_runs
        return self.chooser.columns(runs, self.gold_id, self.view.alphas)

    @cached_property
    def leaderboard_columns(self) -> list[Column]:
        """The runs of the Evaluate page: the picked ones, or else the listed ones."""
        runs = self.picked_runs or self.listed_runs
        return self.chooser.columns(runs, self.gold_id, self.view.alphas)

    def evaluated(self, columns: Sequence[Column]) -> Evaluated:
        """Those of the columns that the gold set has judged, each with its evaluation."""
        if self.gold is None:
            return []
        return self.chooser.evaluated_columns(columns, self.gold.id)

    @property
    def moved_alphas(self) -> dict[str, float]:
        """The view's α, less those that a link pinned where their sliders start anyway."""
        alphas = dict(self.view.alphas)
        for column in self.columns:
            if column.initial_alpha and column.step() == column.step(column.initial_alpha.value):
                alphas.pop(column.run.id, None)
        return alphas

    @property
    def has_superseded_runs(self) -> bool:
        """Whether a picked run's method has been built again since, and that newer run is not picked as well."""
        for run in self.picked_runs:
            current = self.current_runs.get(run_name(run))
            if current is None or current.id in self.view.runs or run.spec.inputs["corpus"] != self.corpus_id:
                continue
            if current.created > run.created:
                return True
        return False

    # What the view names, and the workspace no longer has. The choices above fall back on something else for it.

    @property
    def corpus_is_deleted(self) -> bool:
        id_by_name = self.workspace.names("corpora")
        return self.view.corpus not in ("", *id_by_name, *id_by_name.values())

    @property
    def gold_is_deleted(self) -> bool:
        return self.view.gold not in ("", NO_GOLD, *self.workspace.names("golds").values())

    @property
    def deleted(self) -> str:
        """What is gone, in words such as "its gold set and 2 of its runs". Empty if nothing is."""
        if self.corpus_is_deleted:
            return "its corpus"  # which takes its runs with it
        parts = ["its gold set"] if self.gold_is_deleted else []
        run_count = len(set(self.view.runs)) - len(self.picked_runs)
        if run_count:
            parts.append(f"{run_count} of its runs")
        return " and ".join(parts)

    # Links and comparisons.

    def carry_gold(self) -> None:
        """Choose the gold set on show, if a page that is not for figures would take another, and so another α."""
        if self.gold and self.gold.id != self.workspace.chooser().gold_id(self.corpus_id, self.view.gold):
            self.view.gold = self.gold.id

    def fixed_view(self, columns: Sequence[Column]) -> View:
        """The view with every default written out, so that it shows these columns whatever is built or tuned later."""
        if self.corpus is None:
            return replace(self.view)

        runs = [column.run.id for column in columns]
        alphas = {column.run.id: column.alpha for column in columns if column.has_alpha}
        # A damaged run has no column, but it may be repaired. So it keeps its place, and any α that was chosen for it.
        for run in self.picked_runs or self.default_runs:
            if run.id not in self.unusable:
                continue
            runs.append(run.id)
            if run.id in self.view.alphas:
                alphas[run.id] = self.view.alphas[run.id]

        # Likewise a damaged gold set, which has an id although `self.gold` is None.
        gold_id = self.chooser.gold_id(self.corpus.id, self.view.gold)
        return replace(
            self.view,
            corpus=self.corpus.id,
            gold=gold_id or NO_GOLD,
            scorer=self.scorer,
            runs=runs,
            alphas=alphas,
            term=self.term,
        )

    def as_comparison(self, name: str, notes: str) -> Comparison:
        """What is on show, ready to be saved. It leaves out where the visitor happens to be, such as an open drawer."""
        view = replace(
            self.fixed_view(self.columns),
            section="",
            comparison=name,
            pinned=self.presented_terms,
            candidate="",
            trail=[],
            reverse=False,
            bin=-1,
            presenting=False,
        )
        return Comparison(name, view, notes)
