"""Where a workspace's queue lives, and how DBOS reaches it.

DBOS unpickles any row that is marked as a pickle, whichever serializer it is given. So the queue stays in the user's
state folder, where a workspace received from someone else cannot supply it.
"""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    from dbos import DBOSClient

APPLICATION = "kindof"
VERSION = "1"  # DBOS's default is a hash of the source, which would strand unfinished jobs at every upgrade
QUEUE = "jobs"
WORKFLOW = "job"
PROGRESS = "progress"  # the event that holds the statuses of a job's stages


@dataclass(frozen=True)
class StateFolder:
    path: Path

    @classmethod
    def of(cls, workspace: Path) -> "StateFolder":
        root = Path(os.environ.get("KINDOF_STATE") or platformdirs.user_state_path(APPLICATION, appauthor=False))
        return cls(root.resolve() / "queues" / hashlib.sha256(os.fsencode(workspace.resolve())).hexdigest()[:16])

    @property
    def database(self) -> Path:
        return self.path / "queue.sqlite"

    @property
    def url(self) -> str:
        return f"sqlite:///{self.database}"

    @property
    def worker_lease(self) -> Path:
        return self.path / "worker.lock"

    @property
    def stage_lease(self) -> Path:
        return self.path / "stage.lock"

    @property
    def uploads(self) -> Path:
        return self.path / "uploads"

    def log(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def connect(self) -> "DBOSClient":
        """Creates or upgrades the tables too, so that a job can be submitted before any worker has run."""
        from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

        logging.getLogger("dbos").addHandler(logging.NullHandler())  # or DBOS adds one that prints
        self.create()
        DBOS.migrate(self.url)
        return DBOSClient(
            system_database_url=self.url, serializer=DBOSPortableJSONSerializer(), application_name=APPLICATION
        )
