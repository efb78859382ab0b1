"""How long work tells its caller where it stands."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    phase: str  # in the user's words: "Training the language model"
    done: float = 0
    total: float = 0  # 0 when unknown
    training_loss: float | None = None
    held_out_loss: float | None = None


Report = Callable[[Progress], None]


def silent(progress: Progress) -> None:
    """The report of a caller that shows nothing."""
