"""Each term's ranked parents as they are stored, so that reviewing needs no model."""

from collections.abc import Sequence
from typing import NamedTuple

from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Draft

VERSION = 1  # raise it when the same list would get other shortlists


class Shortlist(NamedTuple):
    term: str
    occurrences: int  # in the corpus; -1 without one
    parents: Sequence[str]  # ids, the likeliest first
    chances: Sequence[float]
    reasons: Sequence[int]  # for each parent, the bits of its reasons
    unlisted: float  # the chance that no concept on the list is the parent
    groups: Sequence[str]  # unlisted classes
    group_chances: Sequence[float]  # given that no listed concept is the parent
    group: str  # the one of them that gathers other terms too, if any
    neighbours: Sequence[str]  # ids of the concepts that are most like it
    nearness: Sequence[float]


def write(draft: Draft, shortlists: Sequence[Shortlist]) -> None:
    columns = dict(zip(Shortlist._fields, zip(*shortlists, strict=True), strict=True))
    with tables.writing(draft.folder) as writer:
        writer.append("shortlists", columns)


def read(batch: Artifact) -> list[Shortlist]:
    stored = tables.read(batch.folder, "FROM shortlists")
    return [Shortlist(*cells) for cells in zip(*stored.values(), strict=True)]
