"""A table or an outline as concepts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from kindof.engine.datasets.columns import Grid, examples
from kindof.engine.datasets.term_files import note_repeats, term_table
from kindof.engine.taxonomy.lists import parents
from kindof.engine.taxonomy.lists.contents import Entry, ListContents, check_most, check_size
from kindof.engine.taxonomy.lists.links import sound_concepts
from kindof.engine.taxonomy.lists.nesting import nested_records
from kindof.engine.taxonomy.lists.own_exports import part_placements
from kindof.engine.taxonomy.lists.records import Record, fill_in, merged

_LAYOUT_ROLES = ("term", "levels", "path")


def table_contents(grid: Grid) -> ListContents:
    if "obsolete" not in grid.roles:  # so that a file far beyond the limit is refused before the work on it
        check_most(len(grid.values(grid.roles.get("term", grid.used)[0])), grid.table.name)
    grid, placements = part_placements(grid)
    if placements:  # its layout is one row for each term, whatever the user's columns look like
        grid.roles = {role: places for role, places in grid.roles.items() if role not in ("levels", "path")}
    nested = None if placements else nested_records(grid)
    if nested is None:
        table = term_table(grid)
        in_rows = zip(grid.rows, table.terms, strict=True)
        records = [Record(row.cell(table.column), term, row) for row, term in in_rows if term]
    else:
        records = nested

    fill_in(records, grid)
    obsolete_ids = {record.id for record in records if record.is_obsolete}
    obsolete_ids -= {record.id for record in records if record.row and not record.is_obsolete}
    check_size(len({record.id for record in records} - obsolete_ids), grid.table.name)
    parents.link(records, grid)
    verdicts = placements.apply(records, "parent" in grid.roles) if placements else []

    records = [record for record in records if not record.is_obsolete and record.id not in obsolete_ids]
    _note_namesakes(records, grid)
    concepts = sound_concepts(merged(records), grid.notes)
    contents = ListContents(concepts, obsolete=len(obsolete_ids), verdicts=verdicts)
    if nested is None:
        _keep_rows(contents, grid, table.headings, records)
    else:
        _keep_row_for_each_concept(contents, grid, records)
    contents.reading = grid.reading
    contents.notes = contents.reading["notes"]
    return contents


def _note_namesakes(records: Sequence[Record], grid: Grid) -> None:
    """A row that names a further parent is no repeat."""
    places = Counter((record.id, record.term, record.above, tuple(record.parents)) for record in records)
    note_repeats(grid, list(dict.fromkeys(term for (_, term, _, _), count in places.items() if count > 1)))
    concepts = Counter(term for _, term in dict.fromkeys((record.id, record.term) for record in records))
    shared = [term for term, count in concepts.items() if count > 1]
    if shared:
        grid.notes.append(f"Kept apart by their ids, definitions or capitals: {examples(shared)}.")


def _keep_rows(contents: ListContents, grid: Grid, headings: list[str], records: Sequence[Record]) -> None:
    """The table as it is, with its obsolete rows, so that an export gives all of it back."""
    id_by_row = {id(record.row): record.id for record in records if record.row}
    contents.headings = headings
    contents.roles = {role: places for role, places in grid.roles.items() if role != "ignore"}
    for row in grid.rows:
        contents.rows.append(Entry(id_by_row.get(id(row), ""), [row.cell(place) for place in range(len(headings))]))
    contents.numbers = frozenset((place, column) for place, row in enumerate(grid.rows) for column in row.numbers)


def _keep_row_for_each_concept(contents: ListContents, grid: Grid, records: Sequence[Record]) -> None:
    """One column of terms takes the place of the levels or the paths, since an export has a path of its own."""
    layout = {place for role in _LAYOUT_ROLES for place in grid.roles.get(role, ())}
    with_roles = {place for places in grid.roles.values() for place in places}
    used = replace(grid).used  # afresh, since an outline's cells have moved
    others = [place for place in sorted({*used, *with_roles}) if place not in layout]
    has_term_heading = grid.table.header and "term" in grid.roles
    contents.headings = [grid.table.column(grid.place("term")) if has_term_heading else "term"]
    contents.headings += map(grid.table.column, others)
    contents.roles = {"term": [0]}
    for role, places in grid.roles.items():
        if role not in (*_LAYOUT_ROLES, "ignore"):
            contents.roles[role] = [others.index(place) + 1 for place in places]

    cells_by_id = {key: [concept.label, *[""] * len(others)] for key, concept in contents.concepts.items()}
    place_by_id = {key: place for place, key in enumerate(cells_by_id)}
    numbers = set()
    for record in records:
        cells = cells_by_id[record.id]
        for column, place in enumerate(others, 1):
            if record.row and not cells[column]:
                cells[column] = record.row.cell(place)
                if place in record.row.numbers:
                    numbers.add((place_by_id[record.id], column))
    contents.rows = [Entry(key, cells) for key, cells in cells_by_id.items()]
    contents.numbers = frozenset(numbers)
