"""A job as it is stored in the queue: the one argument of its DBOS workflow. Later releases must still read it."""

import hashlib
import json
from dataclasses import asdict, dataclass

from kindof.jobs.stage import MAIN_LANE, Lane, Stage


@dataclass(frozen=True)
class JobRequest:
    title: str
    stages: list[Stage]
    created: float  # seconds since the epoch
    lane: Lane

    @classmethod
    def from_json(cls, text: str) -> "JobRequest":
        request = json.loads(text)
        stages = [Stage(**fields) for fields in request["stages"]]
        return cls(request["title"], stages, request["created"], request.get("lane", MAIN_LANE))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def stages_hash(self) -> str:
        """Equal for jobs that would do the same work, whatever their titles."""
        stages = [asdict(stage) for stage in self.stages]
        return hashlib.sha256(json.dumps(stages, sort_keys=True).encode()).hexdigest()
