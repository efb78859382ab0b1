"""The possible parents of each term, from its stored shortlist and the verdicts so far."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

LEAST_CHANCE = 0.1  # a term whose best parent is less likely is left unplaced


class Option(NamedTuple):
    parent: str  # a concept's id, or else the name of a group that the list lacks
    chance: float
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reviewed:
    """What the analyst has decided. Imported links are not among it, since the shortlists know them."""

    parents: Mapping[str, Sequence[str]]  # by id, in the order of the verdicts; empty for the top level
    rejected: Collection[tuple[str, str]]  # (id, parent)
    resolve: Callable[[str], str | None]  # an id or a group's name -> what stands for it now; None if it was dropped
