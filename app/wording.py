"""Phrases that the terminal and the pages share."""

from collections.abc import Sequence

from kindof.engine.methods import needed_by
from kindof.engine.methods.base import Method
from kindof.jobs.queue.status import StageStatus

CIRCULAR = "⚠ Circular: this gold set is made from WordNet, which the run looks up."
TOY_CORPUS = "This is a toy corpus, made of WordNet's definitions. Its scores are no benchmark."

_NEXT_UNIT_FROM = 90  # seconds or minutes
_TERMS_NAMED = 10


def duration(seconds: float) -> str:
    """A rough length of time: "40 s", "12 min" or "2.5 h"."""
    if seconds < _NEXT_UNIT_FROM:
        return f"{max(round(seconds), 1)} s"
    if seconds < _NEXT_UNIT_FROM * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"


def stage_line(stage: StageStatus) -> str:
    """A running stage's phase and time left, or any other stage's state."""
    if stage.state != "running":
        return stage.state.capitalize()
    phase = stage.phase or "Starting"
    if stage.seconds_left is None:
        return phase
    return f"{phase}, about {duration(stage.seconds_left)} left"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 term" or "1,200 terms"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def in_both_splits(terms: Sequence[str]) -> str:
    """The warning about a gold set's terms that are both validation and test terms."""
    return f"In both splits, and so never trained on ({len(terms):,}): {', '.join(terms[:_TERMS_NAMED])}"


def download_notice(method: Method) -> str:
    """A sentence to append to a method's explanation. Empty unless it, or a method that it needs, downloads a model."""
    involved = [method, *needed_by([method])]
    sizes = [part.download for part in involved if part.download]
    if not sizes:
        return ""
    return f" Its first build downloads {' + '.join(sizes)}."
