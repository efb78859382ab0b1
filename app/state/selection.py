"""A view, resolved against what the workspace holds now. Pages and reports draw from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

from kindof.app.api.columns import Column, show
from kindof.app.state.view import View
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets import demo
from kindof.engine.datasets.examples import example_terms
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.results import Evaluation, Subset
from kindof.engine.methods import default_columns
from kindof.engine.runs.filters import Filters
from kindof.engine.store.artifacts import Artifact
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.taxonomies import Taxonomy

T = TypeVar("T")
NO_GOLD = "none"
Evaluated = list[tuple[Column, Evaluation]]


@dataclass
class Selection:
    library: Library
    view: View
    started_as_demo: bool = False
    sentences: bool = False  # whether evidence may quote the corpus
    damage: dict[str, str] = field(default_factory=dict)  # by id, why something that was wanted is passed over

    @cached_property
    def all_runs(self) -> list[Artifact]:
        return self.library.runs()

    @cached_property
    def corpus(self) -> Corpus | None:
        """The one in the view, by id or name; else the demo's under `kindof demo`; else the latest that is built."""
        names = self.library.names("corpora")
        built = {run.spec.inputs["corpus"] for run in self.all_runs}
        samples = {one.id for one in self.library.store.all("corpora") if "sample_of" in one.spec.settings}
        latest = sorted(names.values(), key=lambda found: (found in built, found not in samples))[::-1]
        wanted = [self.view.corpus, names.get(self.view.corpus)]
        wanted += [names.get(demo.NAME)] if self.started_as_demo else latest
        loaded = (self._sound(self.library.corpus, found) for found in wanted if found and found in names.values())
        return next(filter(None, loaded), None)

    @cached_property
    def gold(self) -> Gold | None:
        if self.view.gold in self.library.names("golds").values():
            return self._sound(self.library.gold, self.view.gold)
        gold_id = self.corpus and self.view.gold != NO_GOLD and self.library.current_gold(self.corpus.id)
        return self._sound(self.library.gold, gold_id) if gold_id else None

    @cached_property
    def taxonomy(self) -> Taxonomy | None:
        """That of the list in the view, else of the latest list."""
        lists = list(self.library.names("lists").values())
        chosen = self.view.term_list if self.view.term_list in lists else next(reversed(lists), None)
        return Taxonomy(self.library, chosen, self.corpus.id) if chosen and self.corpus else None

    @property
    def gold_id(self) -> str | None:
        return self.gold.id if self.gold else None

    @property
    def mixes_kinds(self) -> bool:
        """Whether both splits of the gold set have concepts and entities, so that there are subsets to choose."""
        return bool(self.gold and all(len({entry.kind for entry in split}) > 1 for split in self.gold.splits.values()))

    @property
    def subset(self) -> Subset:
        return self.view.only if self.mixes_kinds else "all"

    @property
    def filters(self) -> Filters:
        return self.view.filters(self.gold)

    @property
    def is_demo(self) -> bool:
        if self.corpus is None:
            return self.started_as_demo
        return self.corpus.id == self.library.names("corpora").get(demo.NAME)

    @cached_property
    def examples(self) -> list[str]:
        if self.is_demo:
            return list(demo.EXAMPLES)
        return example_terms(self.corpus, self.gold) if self.corpus else []

    @property
    def term(self) -> str:
        return self.view.term or self.examples[0]

    @cached_property
    def current(self) -> dict[str, Artifact]:
        return self.library.current_runs(self.corpus.id, self.gold_id) if self.corpus else {}

    @cached_property
    def picked(self) -> list[Artifact]:
        """The runs that the view names, as far as they still exist."""
        existing = {run.id: run for run in self.all_runs}
        return [existing[run_id] for run_id in dict.fromkeys(self.view.runs) if run_id in existing]

    @property
    def default_runs(self) -> list[Artifact]:
        return [self.current[name] for name in default_columns(list(self.current))]

    @cached_property
    def shown(self) -> list[Column]:
        return self.show(self.picked or self.default_runs)

    @cached_property
    def compared(self) -> list[Column]:
        """What a leaderboard holds: the runs picked, else one of every method."""
        return self.show(self.picked or list(self.current.values()))

    def show(self, runs: list[Artifact]) -> list[Column]:
        self.damage |= {run.id: reason for run in runs if (reason := self.library.why_unusable(run.id))}
        sound = [run for run in runs if run.id not in self.damage]
        return show(self.library, sound, self.all_runs, self.gold_id, self.view.alphas)

    def evaluated(self, shown: list[Column]) -> Evaluated:
        found = ((one, self.gold and self.library.evaluation(one.run.id, self.gold.id)) for one in shown)
        return [(one, evaluation) for one, evaluation in found if evaluation]

    def fixed_view(self, shown: list[Column]) -> View:
        """The view with every default written out, so that it means the same once there are newer runs."""
        if not (self.corpus and shown):
            return self.view
        damaged = [run.id for run in self.picked or self.default_runs if run.id in self.damage]  # they may be mended
        alphas = {run_id: alpha for run_id, alpha in self.view.alphas.items() if run_id in damaged}
        return replace(
            self.view,
            corpus=self.corpus.id,
            gold=self.gold_id or (self.view.gold if self.damage else NO_GOLD),
            runs=[one.run.id for one in shown] + damaged,
            alphas=alphas | {one.run.id: one.alpha for one in shown if one.home},
            term=self.term,
        )

    def _sound(self, load: Callable[[str], T], artifact_id: str) -> T | None:
        try:
            return load(artifact_id)
        except KindofError as error:
            self.damage[artifact_id] = str(error)
            return None
