"""The state and progress of a job and its stages, as pages and commands show them."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from kindof.jobs.stage import Stage

State = Literal["waiting", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class LossPoint:
    fraction: float  # of the phase
    training_loss: float | None
    held_out_loss: float | None


@dataclass(frozen=True)
class StageStatus:
    title: str
    state: State = "waiting"
    phase: str = ""
    fraction: float | None = None  # of the phase; None when its length is unknown
    seconds_left: float | None = None  # in the phase; None until there is a rate to go by
    losses: list[LossPoint] = field(default_factory=list)  # of the last phase that reported any
    can_retry: bool = True  # false after a failure that would only repeat
    summary: str = ""  # what it had to say when it was done


@dataclass(frozen=True)
class JobStatus:
    id: str
    title: str
    state: State
    stages: list[StageStatus]
    error: str | None
    created: float  # seconds since the epoch
    uses: frozenset[str] = frozenset()  # what any of its stages needs, and so must not be deleted while it is active

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def can_resume(self) -> bool:
        return self.state in ("failed", "cancelled") and all(stage.can_retry for stage in self.stages)


def dump_stages(statuses: list[StageStatus]) -> str:
    return json.dumps([asdict(status) for status in statuses])


def load_stages(dumped: str | None, stages: list[Stage]) -> list[StageStatus]:
    """The statuses of a job's stages. They are all waiting if none has been dumped yet."""
    if not dumped:
        return [StageStatus(stage.title) for stage in stages]
    statuses = []
    for fields in json.loads(dumped):
        fields["losses"] = [LossPoint(**point) for point in fields["losses"]]
        statuses.append(StageStatus(**fields))
    return statuses
