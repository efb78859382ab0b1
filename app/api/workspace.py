"""The one object that Python, the command line and the dashboard call."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from kindof.app.export import tables

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.api.pair_sets import PairSets
    from kindof.app.api.taxonomies import Taxonomies

from kindof.app.api.base import File
from kindof.app.api.building import Building
from kindof.app.api.importing import Importing
from kindof.app.api.querying import Querying


class Workspace(Importing, Building, Querying):
    """The folder `path`, else KINDOF_WORKSPACE, else one in the user's data folder. It is created on first write."""

    @cached_property
    def pairs(self) -> "PairSets":
        from kindof.app.api.pair_sets import PairSets

        return PairSets(self.library, self._chosen_runs, self.carry_out)

    @cached_property
    def taxonomies(self) -> "Taxonomies":
        from kindof.app.api.taxonomies import Taxonomies

        return Taxonomies(self.library, self.carry_out, self._progress)

    def report(self, comparison: str, *, sentences: bool = False) -> str:
        """A saved comparison as one HTML page that works offline."""
        from kindof.app.export import report
        from kindof.app.state import comparisons

        return report.to_html(self.library, comparisons.find(self.library, comparison), sentences)

    def reproduce(self, recipe: File, output: File, *, data: File | None = None, overwrite: bool = False) -> list[Path]:
        """Run the papers' experiments on the data that a recipe names. Returns the files written into `output`."""
        from kindof.app.api import reproduction

        tables.check_free((Path(output, name) for name in reproduction.FILES), overwrite)
        return reproduction.reproduce(self, Path(recipe), Path(data or Path(recipe).parent), Path(output))
