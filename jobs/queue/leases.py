"""What a worker holds while it is alive, so that others can tell when it has died and take over its job."""

import time
import uuid
from typing import TYPE_CHECKING

from filelock import FileLock

from kindof.jobs.queue.state import StateFolder

if TYPE_CHECKING:
    from dbos import DBOSClient

# Both ends give up on a silent peer: the worker after about 15 s, and the server, which frees its lease, after 30.
_CLIENT_KEEPALIVES = {"keepalives_idle": 5, "keepalives_interval": 2, "keepalives_count": 5, "tcp_user_timeout": 15_000}
_SERVER_KEEPALIVES = "-c tcp_keepalives_idle=10 -c tcp_keepalives_interval=4 -c tcp_keepalives_count=5"
_STANDBY_POLL_SECONDS = 0.5


class SoleLease:
    """On one machine, one worker works and the others stand by.

    All workers have the same id, so DBOS's own recovery continues the last holder's job.
    """

    worker_id = "lease-holder"

    def __init__(self, state: StateFolder) -> None:
        self._lock = FileLock(state.worker_lease)
        self._lock.acquire(poll_interval=0.1)  # never released: it must last until this process has no more threads

    def recover(self, client: "DBOSClient") -> None:
        """There is nothing to do, since DBOS recovers this id's jobs when it is launched."""


class SharedLease:
    """On PostgreSQL, each worker has its own id and holds an advisory lock of that name.

    A worker that is not `dedicated`, such as that of `kindof build`, stands by while a dedicated one is alive.
    """

    def __init__(self, state: StateFolder, dedicated: bool) -> None:
        import psycopg

        self.worker_id = uuid.uuid4().hex
        self._connection = psycopg.connect(
            state.url,
            autocommit=True,
            options=_SERVER_KEEPALIVES,
            connect_timeout=15,
            **_CLIENT_KEEPALIVES,  # type: ignore[arg-type]
        )
        self._call_lock_function("pg_advisory_lock", self.worker_id)

        # Dedicated workers share a lock named after the queue. Any other worker waits until it could take it alone.
        if dedicated:
            self._call_lock_function("pg_advisory_lock_shared", state.schema)
        else:
            while not self._call_lock_function("pg_try_advisory_xact_lock", state.schema):
                time.sleep(_STANDBY_POLL_SECONDS)

    def recover(self, client: "DBOSClient") -> None:
        """Puts dead workers' jobs back in the queue. Raises if this worker's own lease is lost."""
        self._connection.execute("SELECT 1")  # the lease lasts as long as the connection
        running = client.list_workflows(status="PENDING", load_input=False)
        for worker_id in {job.executor_id for job in running}:
            if worker_id and worker_id != self.worker_id:
                self._requeue_if_dead(worker_id, client)

    def _requeue_if_dead(self, worker_id: str, client: "DBOSClient") -> None:
        # The transaction holds the dead worker's lock, so that only one of its peers takes over.
        with self._connection.transaction():
            is_dead = self._call_lock_function("pg_try_advisory_xact_lock", worker_id)
            if is_dead:
                for job in client.list_workflows(status="PENDING", executor_id=worker_id, load_input=False):
                    client.resume_workflow(job.workflow_id)

    def _call_lock_function(self, function: str, lock_name: str) -> bool:
        """For a `pg_try_` function, returns whether it got the lock."""
        cursor = self._connection.execute(f"SELECT {function}(hashtextextended(%s, 0))", [lock_name])
        return cursor.fetchone() == (True,)


Lease = SoleLease | SharedLease
