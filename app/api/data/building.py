"""`Workspace`'s calls that build runs and list them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from kindof.app.api import frames, terminal
from kindof.app.api.base import Names, as_list
from kindof.app.api.data.jobs import JobControl
from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.methods import find_method
from kindof.engine.store.artifacts import Artifact
from kindof.jobs.plans import builds, cluster, demo, estimates, searches, specs, voter_choice
from kindof.jobs.plans.estimates import Estimate
from kindof.jobs.plans.plan import Plan

__all__ = ["Building", "Estimate"]

Settings = Mapping[str, Any]


class Building(JobControl):
    def build(
        self,
        corpus: str,
        methods: Names = (),
        *,
        gold: str | None = None,
        settings: Settings | None = None,
        offline: bool = False,
    ) -> pd.DataFrame:
        """Train what is not trained yet, and wait for it. The runs become their methods' current ones.

        Args:
            corpus: The corpus's name.
            methods: One method's name or several. By default, those of `default_methods`.
            gold: A gold set's name. It becomes the corpus's current one: α is tuned on its validation split, and
                supervised methods learn from its pairs.
            settings: Values under "name", for every method that has the setting, or under "method.name" for one.
                "preset" stands for several settings. A list of values for "vector_dim" asks for a search.
                "voters" chooses Consensus's, as in "-wordnet,+llm".
            offline: Download nothing. As with no network, a run does without the models that are not on this
                machine if it can, and says so in `lacked`.

        Returns:
            One row a run, as from `runs`, without those that were built only to vote in Consensus. A search adds the
            columns `validation_MAP` and `scorer`.
        """
        corpus_id, gold_id = self._corpus_and_gold_ids(corpus, gold)

        rank = cluster.rank()
        if rank is not None:  # torchrun has started this build in several processes
            run_specs, _ = specs.run_specs(self.library, corpus_id, as_list(methods), gold_id, settings or {})
            with terminal.reporting(corpus, self._progress and rank == 0) as report:
                cluster.train_language_models(self.library, run_specs, report)
            if rank != 0:  # the rest is the first process's work
                return frames.runs(self.library, [])

        plan = self._plan_build(corpus, methods, gold, settings, offline)
        self.carry_out(plan)
        return self._built_runs(corpus_id, builds.made_runs(self.library, plan))

    def start_build(
        self,
        corpus: str,
        methods: Names = (),
        *,
        gold: str | None = None,
        settings: Settings | None = None,
        offline: bool = False,
    ) -> list[str]:
        """Queue a build without waiting for it.

        If it is the corpus's first Consensus, one of the quick voters answers until the full one is ready.

        Args:
            corpus, methods, gold, settings, offline: As for `build`.

        Returns:
            The jobs' ids. There are none if everything is built already.
        """
        plan = self._plan_build(corpus, methods, gold, settings, offline, with_preview=True)
        return self.start(plan.jobs)

    def make_current(
        self,
        corpus: str,
        methods: Names = (),
        *,
        gold: str | None = None,
        settings: Settings | None = None,
        offline: bool = False,
    ) -> None:
        """Make the runs of an earlier build their methods' current ones again. Nothing is queued.

        Args:
            corpus, methods, gold, settings, offline: As they were given to `build`.
        """
        self._plan_build(corpus, methods, gold, settings, offline)

    def estimate_build(
        self,
        corpus: str,
        methods: Names = (),
        *,
        gold: str | None = None,
        settings: Settings | None = None,
        offline: bool = False,
    ) -> Estimate:
        """Say roughly how long a build would take on 2 cores, without starting it.

        Args:
            corpus, methods, gold, settings, offline: As for `build`.

        Returns:
            The seconds for each piece of work that is still to do, and the titles of the methods that need none.
            Also what would be downloaded, what would be sent anywhere, and what the runs would lack.
        """
        corpus_id, gold_id = self._corpus_and_gold_ids(corpus, gold)
        return estimates.estimate(self.library, corpus_id, as_list(methods), gold_id, settings or {}, offline)

    def start_demo(self) -> list[str]:
        """Queue what is missing of the demo: its corpus, its gold set and its runs.

        Returns:
            The jobs' ids. There are none if the demo is complete.
        """
        return self.start(demo.build_demo(self.library))

    def start_repair(self, run_id: str) -> list[str]:
        """Queue a damaged run to be built again, with its own settings.

        Args:
            run_id: The run's id.

        Returns:
            The jobs' ids. There are none if the run and its evaluation are sound.
        """
        for run in self.library.runs():
            if run.id == run_id:
                return self.start(builds.repair(self.library, run).jobs)
        raise KindofError(f"There is no run {run_id}. {advice.RUNS_LISTED()}")

    def default_methods(self, corpus: str, gold: str | None = None) -> list[str]:
        """List what a build trains if it names no method.

        Args:
            corpus: The corpus's name.
            gold: A gold set's name. Without one, methods that learn from WordNet need an English corpus.

        Returns:
            The methods' names.
        """
        corpus_id, gold_id = self._corpus_and_gold_ids(corpus, gold)
        return specs.default_methods(self.library, corpus_id, gold_id)

    def current_gold(self, corpus: str) -> str | None:
        """Find the gold set that a corpus was last built with, whose tuned α its queries use.

        Args:
            corpus: The corpus's name.

        Returns:
            The gold set's name, or None.
        """
        gold_id = self.library.current_gold(self.id_of("corpora", corpus))
        return self.library.name_of("golds", gold_id) if gold_id else None

    def alphas(self, corpus: str) -> pd.DataFrame:
        """List the α that a query uses if it is given none.

        Args:
            corpus: The corpus's name.

        Returns:
            A row for each current run that has an α: `method`, `alpha` and `alpha_origin`, which is "saved", "tuned",
            "too few labels", "default holds" or "untuned".
        """
        corpus_id = self.id_of("corpora", corpus)
        gold_id = self.library.current_gold(corpus_id)
        rows = []
        for name, run in self.library.current_runs(corpus_id, gold_id).items():
            alpha = self.library.alpha(self.library.run(run.id), gold_id)
            if alpha:
                rows.append((name, alpha.value, alpha.origin))
        return pd.DataFrame(rows, columns=["method", "alpha", "alpha_origin"])

    def possible_voters(self, method: str) -> list[str]:
        """List what a method's setting "voters" can name.

        Args:
            method: The name of a method that has the setting, such as "consensus".

        Returns:
            The methods' names, its usual voters first.
        """
        return voter_choice.offered(find_method(method))

    def mere_voters(self, corpus: str) -> set[str]:
        """List the methods that are built on a corpus only to vote in Consensus.

        Args:
            corpus: The corpus's name.

        Returns:
            The names of those that no build has named.
        """
        return self.library.mere_voters(self.id_of("corpora", corpus))

    def has_runs(self, corpus: str) -> bool:
        """Say whether anything is built on a corpus.

        Args:
            corpus: The corpus's name.

        Returns:
            True if it has at least one run.
        """
        return bool(self.library.runs(self.id_of("corpora", corpus)))

    def runs(self) -> pd.DataFrame:
        """List what has been built.

        Returns:
            One row a run, oldest first: `run` (its id), `method`, `corpus`, `gold`, `learnt_from`, `settings` (those
            that differ from the defaults), `built`, `outdated`, and `lacked`: what it had to do without, and why.
        """
        return frames.runs(self.library, self.library.runs())

    def unusable_run_notices(self) -> list[str]:
        """Explain the runs that `runs` lists but that cannot be used.

        Returns:
            Each distinct reason, with its remedy.
        """
        reasons = [self.library.why_unusable(run.id) for run in self.library.runs()]
        return list(dict.fromkeys(reason for reason in reasons if reason))

    def unlisted_run_notices(self) -> list[str]:
        """Explain the runs that `runs` leaves out because their records cannot be read.

        Returns:
            A notice for each, with its remedy.
        """
        return list(self.library.unlisted_runs().values())

    def _corpus_and_gold_ids(self, corpus: str, gold: str | None) -> tuple[str, str | None]:
        gold_id = self.id_of("golds", gold) if gold else None
        return self.id_of("corpora", corpus), gold_id

    def _plan_build(
        self,
        corpus: str,
        methods: Names,
        gold: str | None,
        settings: Settings | None,
        offline: bool,
        with_preview: bool = False,
    ) -> Plan:
        """Planning also records the runs and the gold set as the corpus's current ones."""
        corpus_id, gold_id = self._corpus_and_gold_ids(corpus, gold)
        return builds.build(self.library, corpus_id, as_list(methods), gold_id, settings or {}, offline, with_preview)

    def _built_runs(self, corpus_id: str, runs: Sequence[Artifact]) -> pd.DataFrame:
        frame = frames.runs(self.library, runs)
        if frame["method"].is_unique:  # only a search makes several runs of one method
            return frame

        gold_id = self.library.current_gold(corpus_id)
        if not gold_id:
            return frame
        trials = searches.trials(self.library, [run.id for run in runs], gold_id)
        map_by_run = {trial.run_id: trial.validation_map for trial in trials}
        return frame.assign(validation_MAP=frame["run"].map(map_by_run), scorer=self.library.gold(gold_id).scorer)
