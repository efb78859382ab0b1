"""Where a workspace's queue lives, and how DBOS reaches it.

DBOS unpickles any row that is marked as a pickle, whichever serializer it is given. So the queue stays in the user's
state folder, or in their own PostgreSQL database, where a workspace received from someone else cannot supply it.
"""

import hashlib
import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from kindof.engine.errors import KindofError
from kindof.engine.store.disk import user_folder as user_folder

if TYPE_CHECKING:
    from dbos import DBOSClient

APPLICATION = "kindof"
VERSION = "1"  # DBOS's default is a hash of the source, which would strand unfinished jobs at every upgrade
WORKFLOW = "job"
PROGRESS = "progress"  # the event that holds the statuses of a job's stages


@dataclass(frozen=True)
class StateFolder:
    """This machine's folder for a workspace's queue: its locks, its logs and, unless it is shared, its database."""

    path: Path
    workspace: Path
    shared_url: str = field(repr=False)  # of a PostgreSQL database that several machines use; it may hold a password

    @classmethod
    def of(cls, workspace: Path) -> "StateFolder":
        shared_url = os.environ.get("KINDOF_QUEUE", "")
        if shared_url and not shared_url.startswith("postgresql://"):
            raise KindofError("KINDOF_QUEUE must look like postgresql://user@host/database, or be left unset.")

        workspace = workspace.resolve()
        folder_name = hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]
        return cls(user_folder() / "queues" / folder_name, workspace, shared_url)

    @property
    def schema(self) -> str:
        """In a shared database, each workspace has a schema to itself."""
        return f"kindof_{self.path.name}" if self.shared_url else "dbos"

    @property
    def database(self) -> Path:
        return self.path / "queue.sqlite"

    @property
    def url(self) -> str:
        return self.shared_url or f"sqlite:///{quote(str(self.database))}"

    @property
    def worker_lease(self) -> Path:
        return self.path / "worker.lock"

    def stage_lease(self, lane: str) -> Path:
        return self.path / f"{lane}.lock"

    @property
    def uploads(self) -> Path:
        """The folder for uploaded files. With a shared queue it is in the workspace, which every machine can read."""
        return (self.workspace if self.shared_url else self.path) / "uploads"

    def log(self, name: str) -> Path:
        """`name` is a job's id, or "worker"."""
        return self.path / f"{name}.log"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def connect(self) -> "DBOSClient":
        """Creates or upgrades the tables too, so that a job can be submitted before any worker has run."""
        from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

        logging.getLogger("dbos").addHandler(logging.NullHandler())  # or DBOS adds one that prints
        self.create()
        DBOS.migrate(self.url, schema=self.schema)
        return DBOSClient(
            system_database_url=self.url,
            dbos_system_schema=self.schema,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
        )
