"""The unit of background work. A job is a title and a list of stages, run in order until one fails."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

# A worker runs one job of each lane at a time. Language models train longest and need no other run, so they have their
# own. The names are those of DBOS's queues, which stored jobs hold.
Lane = Literal["jobs", "language-models"]
LANES: tuple[Lane, ...] = get_args(Lane)
MAIN_LANE: Lane = "jobs"
LANGUAGE_LANE: Lane = "language-models"


@dataclass(frozen=True)
class Stage:
    """One call of `function(workspace, report, **arguments)`, in a child process of the worker.

    A crash or a resumed job repeats the call, so the function must skip finished work and continue unfinished work.
    It may return a summary for the user.
    """

    title: str
    action: str  # "module:function"
    arguments: dict[str, Any]  # JSON; paths must be absolute, since another command's worker may run the stage
    uses: list[str] = field(default_factory=list)  # ids or names of what must not be deleted while the job is active
    device: str = "auto"  # for all the models that it makes or loads

    @classmethod
    def calling(cls, title: str, action: Callable[..., str | None], uses: Iterable[str], **arguments: Any) -> "Stage":
        """A stage that calls `action`, which must be defined at the top level of an importable module."""
        return cls(title, f"{action.__module__}:{action.__name__}", arguments, sorted(uses))

    def function(self) -> Callable[..., str | None] | None:
        """The function that it calls. A job outlives an upgrade, so that may have moved, which gives None."""
        module_name, _, function_name = self.action.partition(":")
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError as error:
            # If what is missing is neither the module nor a package above it, then the module exists and has a bug.
            if f"{module_name}.".startswith(f"{error.name}."):
                return None
            raise
        return getattr(module, function_name, None)
