"""`Workspace`'s calls that build runs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import pandas as pd

from kindof.app.api import frames, terminal
from kindof.jobs.plans import builds, cluster, searches

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    pass

from kindof.app.api.base import Names, WorkspaceBase, as_list


class Building(WorkspaceBase):
    def build(
        self, corpus: str, methods: Names = (), *, gold: str | None = None, settings: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """Train what is not trained yet, wait for it, and return the runs. A search adds their validation MAP."""
        gold_id = self.library.resolve("golds", gold) if gold else None
        corpus_id = self.library.resolve("corpora", corpus)
        if (rank := cluster.rank()) is not None:
            specs, _ = builds.run_specs(self.library, corpus_id, as_list(methods), gold_id, settings or {})
            with terminal.reporting(corpus, self._progress and rank == 0) as show:
                cluster.train_language_models(self.library, specs, show)
            if rank:  # the rest is the first process's work
                return frames.runs(self.library, [])
        run_ids = self.carry_out(builds.build(self.library, corpus_id, as_list(methods), gold_id, settings or {}))
        frame = frames.runs(self.library, [self.library.store.get("runs", run_id) for run_id in run_ids])
        if frame["method"].is_unique or not (judge := self.library.current_gold(corpus_id)):
            return frame
        figures = {one.run_id: one.validation_map for one in searches.trials(self.library, run_ids, judge)}
        return frame.assign(validation_MAP=frame["run"].map(figures))

    def runs(self) -> pd.DataFrame:
        return frames.runs(self.library, self.library.runs())
