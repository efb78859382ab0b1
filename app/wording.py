"""Phrases that the terminal and the pages share."""

from collections.abc import Sequence

from kindof.engine.methods import find_method
from kindof.engine.methods.base import Method
from kindof.jobs.queue.status import StageStatus

CIRCULAR = "⚠ Circular: this gold set is made from WordNet, which the run looks up."
TOY_CORPUS = "This is a toy corpus, made of WordNet's definitions. Its scores are no benchmark."


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds), 1)} s"
    return f"{round(seconds / 60)} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} h"


def stage_line(stage: StageStatus) -> str:
    if stage.state != "running":
        return stage.state.capitalize()
    left = "" if stage.seconds_left is None else f", about {duration(stage.seconds_left)} left"
    return (stage.phase or "Starting") + left


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def in_both_splits(terms: Sequence[str]) -> str:
    return f"In both splits, and so never trained on ({len(terms):,}): {', '.join(terms[:10])}"


def download_notice(method: Method) -> str:
    sizes = [one.download for one in (method, *map(find_method, method.needs)) if one.download]
    return f" Its first build downloads {' + '.join(sizes)}." if sizes else ""
