"""One visitor's scene on the running server."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kindof.app.access import Role, Sharing
from kindof.app.api import Workspace
from kindof.app.loader import Loader
from kindof.app.panels.shown import Shown
from kindof.app.reviewer import Reviewer
from kindof.app.scene import Scene
from kindof.app.view import View
from kindof.jobs.recipes import Job

_PATIENCE = 0.15  # seconds that a page waits for a run to load before it goes on without


@dataclass(frozen=True)
class Site:
    """What all visits share."""

    workspace: Workspace
    read_only: Workspace
    loader: Loader
    sharing: Sharing | None
    started_as_demo: bool


class Visit(Scene):
    def __init__(self, site: Site, role: Role, view: View, reviewers: dict[str, Reviewer]) -> None:
        workspace = site.workspace if role.owner else site.read_only
        super().__init__(workspace.library, view, site.started_as_demo, role.sentences)
        self.owner, self.queue, self.loader, self.sharing = role.owner, workspace.queue, site.loader, site.sharing
        self._reviewers = reviewers
        self.awaited: frozenset[str] = frozenset()  # runs that were still loading when the page was drawn

    def start(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.queue.submit(job.title, job.stages)

    @property
    def reviewer(self) -> Reviewer:
        assert self.taxonomy
        return self._reviewers.setdefault(self.taxonomy.list_id, Reviewer())

    def loaded(self) -> list[Shown]:
        """The runs on show, for a page that will query them."""
        self.awaited = self.loader.pending([one.run for one in self.shown], _PATIENCE)
        return [replace(one, loading=one.run.id in self.awaited) for one in self.shown]
