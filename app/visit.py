"""One visitor's scene on the running server."""

from dataclasses import replace

from kindof.app.api import Workspace
from kindof.app.loader import Loader
from kindof.app.panels.shown import Shown
from kindof.app.reviewer import Reviewer
from kindof.app.scene import Scene
from kindof.app.view import View

_PATIENCE = 0.15  # seconds that a page waits for a run to load before it goes on without


class Visit(Scene):
    def __init__(
        self, workspace: Workspace, loader: Loader, view: View, reviewers: dict[str, Reviewer], started_as_demo: bool
    ) -> None:
        super().__init__(workspace.library, view, started_as_demo)
        self.workspace, self.loader, self._reviewers = workspace, loader, reviewers
        self.awaited: frozenset[str] = frozenset()  # runs that were still loading when the page was drawn

    @property
    def reviewer(self) -> Reviewer:
        assert self.taxonomy
        return self._reviewers.setdefault(self.taxonomy.list_id, Reviewer())

    def loaded(self) -> list[Shown]:
        """The runs on show, for a page that will query them."""
        self.awaited = self.loader.pending([one.run for one in self.shown], _PATIENCE)
        return [replace(one, loading=one.run.id in self.awaited) for one in self.shown]
