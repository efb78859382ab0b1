"""The unit of background work. A job is a title and a list of stages, run in order until one fails."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Stage:
    """One call of `function(workspace, report, **arguments)`, in a process of its own.

    A crash or a resumed job repeats the call, so the function must skip finished work and continue unfinished work.
    """

    title: str
    action: str  # "module:function"
    arguments: dict[str, Any]  # JSON; paths must be absolute, since another command's worker may run the stage
