"""The one object that Python, the command line and the dashboard call. Its base classes hold most of its calls."""

from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.app.api.base import File
from kindof.app.api.browsing import Browsing
from kindof.app.api.data.building import Building
from kindof.app.api.data.importing import Importing
from kindof.app.api.data.versions import Versions
from kindof.app.api.recommendations import Recommendations
from kindof.app.export import tables

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.api.judging import Judging
    from kindof.app.api.pair_sets import PairSets


class Workspace(Importing, Building, Versions, Browsing, Recommendations):
    """One folder with everything that an analyst has made. A mistake in any call raises KindofError."""

    @cached_property
    def pairs(self) -> "PairSets":
        """The calls for pair sets, and for the systems that are trained on them."""
        from kindof.app.api.pair_sets import PairSets

        return PairSets(self.library, self.chooser().named_runs, self.carry_out)

    @cached_property
    def judging(self) -> "Judging":
        """The calls that make a gold set by judging the runs' candidates."""
        from kindof.app.api.judging import Judging

        return Judging(self)

    def worker(self) -> AbstractContextManager[object]:
        """Have queued jobs run in the background, as the dashboard does.

        Returns:
            A context manager. A worker runs beside this process for as long as its block does.
        """
        return self.queue.worker()

    def report(self, comparison: str, *, sentences: bool = False) -> str:
        """Make a saved comparison into a page that needs no server and no network.

        Args:
            comparison: The comparison's name.
            sentences: Whether to quote sentences from the corpus as evidence.

        Returns:
            The text of one HTML file.
        """
        from kindof.app.export.comparison import to_html

        return to_html(self, self.comparisons.get(comparison), sentences)

    def reproduce(self, recipe: File, output: File, *, data: File | None = None, overwrite: bool = False) -> list[Path]:
        """Run the papers' experiments, and write their tables.

        Args:
            recipe: A TOML file that names the data and the experiments.
            output: The folder to write into.
            data: The folder in which the recipe's files lie. By default, the recipe's own.
            overwrite: Whether files that exist may be replaced.

        Returns:
            The files that were written.
        """
        from kindof.app.api import reproduction

        tables.check_free([Path(output, name) for name in reproduction.FILES], overwrite)
        data_folder = Path(data) if data else Path(recipe).parent
        return reproduction.reproduce(self, Path(recipe), data_folder, Path(output))
