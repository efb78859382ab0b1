"""What a job looks like from outside."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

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


@dataclass(frozen=True)
class JobStatus:
    id: str
    title: str
    state: State
    stages: list[StageStatus]
    error: str | None
    created: float  # seconds since the epoch
    uses: frozenset[str] = frozenset()  # of all its stages

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")


def dump_stages(stages: list[StageStatus]) -> str:
    return json.dumps([asdict(stage) for stage in stages])


def load_stages(text: str) -> list[StageStatus]:
    return [StageStatus(**row | {"losses": [LossPoint(**p) for p in row["losses"]]}) for row in json.loads(text)]
