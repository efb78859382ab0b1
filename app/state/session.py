"""One visitor's selection on the running server."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kindof.app.api.columns import Column
from kindof.app.api.workspace import Workspace
from kindof.app.server.access import Role, Sharing
from kindof.app.server.loader import Loader
from kindof.app.state.reviewer import Reviewer
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.jobs.plans.builds import Job

_PATIENCE = 0.15  # seconds that a page waits for a run to load before it goes on without


@dataclass(frozen=True)
class Server:
    """What all visits share."""

    workspace: Workspace
    read_only: Workspace
    loader: Loader
    sharing: Sharing | None
    started_as_demo: bool


class Session(Selection):
    def __init__(self, server: Server, role: Role, view: View, reviewers: dict[str, Reviewer]) -> None:
        workspace = server.workspace if role.owner else server.read_only
        super().__init__(workspace.library, view, server.started_as_demo, role.sentences)
        self.workspace = workspace
        self.owner, self.queue, self.loader, self.sharing = role.owner, workspace.queue, server.loader, server.sharing
        self._reviewers = reviewers
        self.awaited: frozenset[str] = frozenset()  # runs that were still loading when the page was drawn

    def start(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            self.queue.submit(job.title, job.stages)

    @property
    def reviewer(self) -> Reviewer:
        assert self.taxonomy
        return self._reviewers.setdefault(self.taxonomy.list_id, Reviewer())

    def loaded(self) -> list[Column]:
        """The runs on show, for a page that will query them."""
        self.awaited = self.loader.pending([one.run for one in self.shown], _PATIENCE)
        return [replace(one, loading=one.run.id in self.awaited) for one in self.shown]
