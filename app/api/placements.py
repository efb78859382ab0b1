"""Where terms stand in a hierarchy, as the rows that `kindof taxonomy` prints."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from kindof.app.export.taxonomy_tables import Paths
from kindof.engine.taxonomy.additions import Arrival
from kindof.engine.taxonomy.hierarchy import ALREADY_THERE, Hierarchy

_COLUMNS = [
    "term",
    "parent",
    "path",
    "status",
    "confidence",
    "id",
    "parent_id",
    "same_as",
    "same_as_id",
    "alternatives",
]
_SEPARATOR = "; "


def of_list(hierarchy: Hierarchy) -> pd.DataFrame:
    """A row for each concept. Those that wait come first, with the most confident at the top."""
    terms = dict.fromkeys([*(placement.term for placement in hierarchy.queue), *hierarchy.ids])
    paths = Paths(hierarchy)
    return _frame((_row(hierarchy, paths, term) for term in terms), hierarchy)


def of_arrivals(hierarchy: Hierarchy, arrivals: Sequence[Arrival]) -> pd.DataFrame:
    """A row for each term that was to be added, in their own order."""
    hierarchy.propose(arrival.id for arrival in arrivals)
    paths = Paths(hierarchy)
    rows = []
    for label, term, outcome in arrivals:
        if outcome == "already there":
            row = {
                "path": paths.of(term),
                "status": ALREADY_THERE,
                "same_as": hierarchy.label(term),
                "same_as_id": term,
                "alternatives": _alternatives(hierarchy, term),
            }
        elif outcome == "dropped":
            row = {"status": outcome, "id": term, "alternatives": []}
        else:
            row = _row(hierarchy, paths, term)
        rows.append(row | {"term": label})
    return _frame(rows, hierarchy)


def _row(hierarchy: Hierarchy, paths: Paths, term: str) -> dict[str, Any]:
    placement = hierarchy.placement(term)
    same_as = placement.parents if placement.status == "same as" else placement.same_as
    return {
        "term": hierarchy.label(term),
        "parent": _joined(map(hierarchy.label, placement.parents)),
        "path": paths.of(same_as[0] if same_as else term),
        "status": placement.shown_status,
        "confidence": None if placement.confidence is None else round(placement.confidence, 3),
        "id": term,
        "parent_id": _joined(placement.parents),
        "same_as": _joined(map(hierarchy.label, same_as)),
        "same_as_id": _joined(same_as),
        "alternatives": _alternatives(hierarchy, term),
    }


def _alternatives(hierarchy: Hierarchy, term: str) -> list[str]:
    """The best parents of a term that waits. For any other, the best are those that it has."""
    parents = hierarchy.decisions.direct_parents(term) or [option.parent for option in hierarchy.options(term)]
    return [hierarchy.label(parent) for parent in parents]


def _joined(names: Iterable[str]) -> str | None:
    return _SEPARATOR.join(names) or None


def _frame(rows: Iterable[dict[str, Any]], hierarchy: Hierarchy) -> pd.DataFrame:
    frame = pd.DataFrame([[row.get(column) for column in _COLUMNS] for row in rows], columns=_COLUMNS)
    frame.attrs["notes"] = list(hierarchy.notes)
    return frame
