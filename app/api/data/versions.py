"""`Workspace`'s calls about a corpus's versions: what is to be built again on a new one, and building it."""

import pandas as pd

from kindof.app.api import frames
from kindof.app.api.base import WorkspaceBase
from kindof.app.download_wording import download_list
from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.runs.run import run_title
from kindof.engine.workspace import versions
from kindof.jobs.plans import builds, sending
from kindof.jobs.plans.fallbacks import Forecast
from kindof.jobs.plans.specs import specs_on_corpus


class Versions(WorkspaceBase):
    def extendable_corpora(self) -> list[str]:
        """List the corpora that can be given more text: all but samples and earlier versions.

        Returns:
            Their names, oldest first.
        """
        readable_ids = {corpus.id for corpus in self.library.store.all("corpora")}
        names = [name for name, corpus_id in self.names("corpora").items() if corpus_id in readable_ids]
        return [name for name in names if not versions.why_not_extendable(self.library, name)]

    def newer_version(self, corpus: str) -> str | None:
        """Find what has taken an earlier version's place.

        Args:
            corpus: The corpus's name, such as "notes-v1".

        Returns:
            The newest version's name, such as "notes". None if the corpus is no earlier version.
        """
        return versions.newest_name(self.library, self.id_of("corpora", corpus))

    def methods_to_rebuild(self, corpus: str) -> list[str]:
        """List what `rebuild` would build.

        Args:
            corpus: The corpus's name.

        Returns:
            The titles of the methods that are built on an earlier version, and not on this one.
        """
        runs = versions.runs_to_rebuild(self.library, self.id_of("corpora", corpus))
        shown = [run for run in runs if run.spec.maker not in self.library.mere_voters(run.spec.inputs["corpus"])]
        return [run_title(run) for run in shown or runs]

    def rebuild(self, corpus: str, *, offline: bool = False) -> pd.DataFrame:
        """Build the earlier version's current runs on a corpus that has been extended, and wait for them.

        Each keeps its settings, its gold set and its saved α. A method that is built on the new version is left alone.

        Args:
            corpus: The corpus's name.
            offline: Download nothing, as for `build`.

        Returns:
            One row for each new run, as from `runs`. There are none if nothing was left to build.
        """
        corpus_id = self.id_of("corpora", corpus)
        if not self.library.runs(corpus_id) and not self.methods_to_rebuild(corpus):
            raise KindofError(
                f"No earlier version of {corpus!r} has runs to build again. {advice.BUILD(corpus=corpus)}"
            )
        plan = builds.rebuild(self.library, corpus_id, offline)
        self.carry_out(plan)
        return frames.runs(self.library, builds.made_runs(self.library, plan))

    def rebuild_notices(self, corpus: str) -> list[str]:
        """Say what `rebuild` would download, and what it would send anywhere.

        Args:
            corpus: The corpus's name.

        Returns:
            A notice for each. There are none if it needs no network.
        """
        corpus_id = self.id_of("corpora", corpus)
        runs = versions.runs_to_rebuild(self.library, corpus_id)
        planned = [spec for run in runs for spec in specs_on_corpus(self.library, run, corpus_id)]
        mere_voters = builds.find_mere_voters(planned, named=set())
        forecast = Forecast(self.library, planned, False, [spec for spec in planned if spec.maker not in mere_voters])
        downloads = [download_list(forecast.downloads)] if forecast.downloads else []
        return downloads + sending.of_runs(self.library, planned)

    def start_rebuild(self, corpus: str) -> list[str]:
        """Queue the work of `rebuild` without waiting for it.

        Args:
            corpus: The corpus's name.

        Returns:
            The jobs' ids. There are none if nothing is left to build.
        """
        return self.start(builds.rebuild(self.library, self.id_of("corpora", corpus), with_preview=True).jobs)
