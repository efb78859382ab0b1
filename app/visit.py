"""One visitor's view, resolved against what the workspace holds now."""

from dataclasses import dataclass, replace
from functools import cached_property

from kindof.app.api import Workspace
from kindof.app.loader import Loader
from kindof.app.panels.board import Shown, show
from kindof.app.view import View
from kindof.engine.datasets import demo
from kindof.engine.datasets.gold import Gold
from kindof.engine.evaluation.results import Evaluation
from kindof.engine.library import Library
from kindof.engine.text.corpus import Corpus

_PATIENCE = 0.15  # seconds that a page waits for a run to load before it goes on without


@dataclass
class Visit:
    workspace: Workspace
    loader: Loader
    view: View
    started_as_demo: bool
    awaited: frozenset[str] = frozenset()  # runs that were still loading when the page was drawn

    @property
    def library(self) -> Library:
        return self.workspace.library

    @cached_property
    def corpus(self) -> Corpus | None:
        """The one in the view, by id or name; else the demo's under `kindof demo`; else the latest that is built."""
        names = self.library.names("corpora")
        built = {run.spec.inputs["corpus"] for run in self.library.runs()}
        latest = sorted(names.values(), key=built.__contains__)[-1:]
        wanted = [self.view.corpus, names.get(self.view.corpus)]
        wanted += [names.get(demo.NAME)] if self.started_as_demo else latest
        return next((self.library.corpus(found) for found in wanted if found and found in names.values()), None)

    @cached_property
    def gold(self) -> Gold | None:
        if self.view.gold in self.library.names("golds").values():
            return self.library.gold(self.view.gold)
        gold_id = self.corpus and self.library.current_gold(self.corpus.id)
        return self.library.gold(gold_id) if gold_id else None

    @property
    def is_demo(self) -> bool:
        if self.corpus is None:
            return self.started_as_demo
        return self.corpus.id == self.library.names("corpora").get(demo.NAME)

    @cached_property
    def shown(self) -> list[Shown]:
        gold_id = self.gold.id if self.gold else None
        runs = self.library.current_runs(self.corpus.id, gold_id).values() if self.corpus else ()
        return show(self.library, list(runs), gold_id, self.view.alphas)

    def loaded(self) -> list[Shown]:
        """The runs on show, for a page that will query them."""
        self.awaited = self.loader.pending([one.run for one in self.shown], _PATIENCE)
        return [replace(one, loading=one.run.id in self.awaited) for one in self.shown]

    @cached_property
    def evaluated(self) -> list[tuple[Shown, Evaluation]]:
        found = ((one, self.gold and self.library.evaluation(one.run.id, self.gold.id)) for one in self.shown)
        return [(one, evaluation) for one, evaluation in found if evaluation]
