"""Reading back a table that kindof exported: what it says of each term returns as a link, a verdict or nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from kindof.engine.datasets.columns import Grid
from kindof.engine.reading.rows import Row
from kindof.engine.taxonomy.lists.contents import VerdictRow
from kindof.engine.taxonomy.lists.parents import Finder
from kindof.engine.taxonomy.lists.records import Record
from kindof.engine.text.tokens import normalise

PLACEMENT_HEADINGS = ("parent", "path", "status", "confidence")
CLASH_SUFFIX = " (kindof)"  # ends one of our headings that the user's table has too
_FURTHER_HEADINGS = ("parent_id", "imported", "rejected", "rejected_id", "same_as", "same_as_id", "alternatives")
_ACTIONS = {"accepted": "accept", "same as": "same"}
_STATUSES = {*_ACTIONS, "top level", "imported", "unreviewed", "already there", "dropped", ""}


@dataclass(frozen=True)
class Placements:
    """Our own columns of an export."""

    cells: dict[int, dict[str, str]]  # by line, then by heading

    def apply(self, records: Sequence[Record], has_parent_column: bool) -> list[VerdictRow]:
        """The verdicts. What was accepted is no longer among the records' own links."""
        finder = Finder(records)
        rejections = []
        verdicts = []
        for record in records:
            if record.row is None or record.is_obsolete:
                continue
            cells = self.cells[record.row.number]
            status = cells["status"]
            parents = _named(finder, cells, "parent", "parent_id")
            rejections += [("reject", record.id, other) for other in _named(finder, cells, "rejected", "rejected_id")]
            if status in _ACTIONS:
                imported = [parent for parent in _named(finder, cells, "imported", "parent_id") if parent in parents]
                verdicts += [(_ACTIONS[status], record.id, parent) for parent in parents if parent not in imported]
                record.parents = imported + [parent for parent in record.parents if parent not in parents]
            elif status == "top level":
                verdicts.append(("top", record.id, ""))
            elif status in ("imported", "") and not has_parent_column:
                record.parents = parents
            if status == "imported" and not parents:
                record.is_top = True
        return list(dict.fromkeys(rejections + verdicts))


def part_placements(grid: Grid) -> tuple[Grid, Placements | None]:
    """The user's columns, and ours if the table is one of our exports."""
    # Ours come after the user's, so the last of a name is ours.
    places = {re.sub(f"({re.escape(CLASH_SUFFIX)})+$", "", name): place for place, name in enumerate(grid.table.header)}
    if not places.keys() >= {*PLACEMENT_HEADINGS}:
        return grid, None
    statuses = grid.values(places["status"])
    if statuses.isdisjoint(_STATUSES):
        return grid, None

    further = [name for name in _FURTHER_HEADINGS if places.get(name, 0) > places["parent"]]
    ours = {name: places[name] for name in (*PLACEMENT_HEADINGS, *further)}
    grid.require_headings()
    cells = {}
    for row in grid.rows:
        cells[row.number] = {name: row.cell(place) for name, place in ours.items()}
        status = cells[row.number]["status"] = row.cell(ours["status"]).lower()
        if status not in _STATUSES:
            known = ", ".join(sorted(_STATUSES - {""}))
            raise grid.fault(row, f'"{status[:80]}" is not a status. Write one of: {known}.')

    kept = [place for place in range(len(grid.table.header)) if place not in ours.values()]
    rows = [_only(row, kept) for row in grid.rows]
    header = [grid.table.header[place] for place in kept]
    table = replace(grid.table, header=header, sample=rows[: len(grid.table.sample)])
    notes = [*grid.notes, "It is an export of kindof's: its verdicts come back, and its unreviewed proposals do not."]
    return Grid(table, rows, table.roles(), notes), Placements(cells)


def _named(finder: Finder, cells: dict[str, str], heading: str, id_heading: str) -> list[str]:
    """The ids of the concepts in a cell. The ids beside it decide only between concepts that share a label."""
    hinted = {key for name in finder.names(cells.get(id_heading, "")) for key in finder.find(name)}
    ids = []
    for name in finder.names(cells.get(heading, "")):
        found = finder.find_label(name)
        ids += [key for key in found if key in hinted] or found[:1] or [normalise(name)]
    return list(dict.fromkeys(ids))


def _only(row: Row, places: list[int]) -> Row:
    numbers = frozenset(new for new, old in enumerate(places) if old in row.numbers)
    return Row(row.number, [row.cell(place) for place in places], numbers)
