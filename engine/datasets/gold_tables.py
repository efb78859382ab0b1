"""Which columns of a gold set's table hold hypernyms, kinds and verdicts."""

from dataclasses import dataclass

from kindof.engine.datasets.columns import (
    HYPERNYM,
    KINDS,
    NO,
    TERM,
    VERDICT,
    YES,
    Grid,
    only_headings,
    role,
    term_column,
)
from kindof.engine.errors import KindofError
from kindof.engine.reading.rows import Row
from kindof.engine.reading.tables import heading

_PLURAL_ENDINGS = ("ms", "ts", "es", "(s)")  # of "hypernyms", "parents", "classes" and "parent(s)"


@dataclass(frozen=True)
class Layout:
    """The places of a gold set's columns."""

    term: int
    hypernyms: list[int]
    kind: int | None
    verdict: int | None  # rows marked false are not pairs
    splits_at_commas: bool  # the heading of the hypernyms is a plural, so a cell may list several


def is_gold_header(cells: list[str]) -> bool:
    roles = set(map(role, cells))
    names_both = roles & set(TERM) and roles & set(HYPERNYM)
    return bool(roles & {"term", "hyponym", "hypernym"} or names_both) or only_headings(cells)


def layout(grid: Grid) -> Layout:
    term = term_column(grid)
    others = [place for place in grid.used if place != term]
    if grid.table.header:
        return _headed_layout(grid, term, others)
    return _unheaded_layout(grid, term, others)


def _headed_layout(grid: Grid, term: int, others: list[int]) -> Layout:
    header = grid.table.header
    named = grid.named(HYPERNYM) or grid.named(["candidate"])
    hypernyms = [place for place in named if place != term]
    if not hypernyms:
        raise grid.unheaded("hypernym")
    spare = [place for place in others if place not in hypernyms]

    # Under a plural heading, the hypernyms may run on into columns that have no heading.
    last = hypernyms[-1]
    is_plural = heading(header[last]).endswith(_PLURAL_ENDINGS)
    run_on = [place for place in spare if place > last and not any(header[last + 1 : place + 1])]
    beyond_header = {place for place in spare if place >= len(header)}
    stray = beyond_header.difference(run_on) if is_plural else beyond_header.union(run_on)
    for row in grid.rows:
        if any(row.cell(place) for place in stray):
            raise grid.fault(
                row,
                "a cell has no heading. "
                'Give it one, or head the last column "hypernyms" if the cells after it hold more of them.',
            )

    for place in hypernyms:
        values = grid.values(place)
        if grid.holds_numbers(place) or (values and values <= YES | NO):
            raise grid.unheaded("hypernym")
    return Layout(term, hypernyms + run_on, _headed_kind_column(grid, spare), _verdict_column(grid, spare), is_plural)


def _column_of_only_kinds(grid: Grid, places: list[int]) -> int | None:
    for place in places:
        if grid.values(place) <= set(KINDS):
            return place
    return None


def _headed_kind_column(grid: Grid, spare: list[int]) -> int | None:
    only_kinds = _column_of_only_kinds(grid, spare)
    if only_kinds is not None:
        return only_kinds
    # One misspelt kind must be reported, not turn every entity into a concept.
    for place in grid.named(("kind", "type")):
        if grid.values(place) & set(KINDS):
            return place
    return None


def _verdict_column(grid: Grid, spare: list[int]) -> int | None:
    """The column that is headed as a verdict; of several, the first with a yes or a no in it.

    It counts even if none of its cells is understood, since to pass it over would make the false pairs gold.
    """
    places = []
    for name in (*VERDICT, "gold"):
        places += [place for place in grid.named([name]) if place in spare]
    return max(places, key=lambda place: bool(grid.values(place) & (YES | NO)), default=None)


def _unheaded_layout(grid: Grid, term: int, others: list[int]) -> Layout:
    rows = grid.rows
    # Most rows and not all, since SemEval's own terms files have a stray field on a few lines.
    is_terms_file = 2 * sum(_is_term_and_kind(row) for row in rows) > len(rows)
    if not others or is_terms_file:
        raise KindofError(
            f"{grid.table.name} holds terms but no hypernyms. "
            "Give its gold file too (--validation-gold, --test-gold or --split-gold), "
            'or a table with the columns "term" and "hypernym".'
        )

    kind = _column_of_only_kinds(grid, others)
    if kind is not None and not all(row.cell(kind) for row in rows):
        kind = None  # "entity" is then just one term's last hypernym
    verdict = others[-1] if len(others) > 1 and grid.values(others[-1]) <= YES | NO else None
    hypernyms = [place for place in others if place not in (kind, verdict)]

    has_stray_verdicts = any(grid.values(place) <= YES | NO for place in hypernyms[1:])
    has_numbers = any(grid.holds_numbers(place) for place in hypernyms)
    if _starts_like_a_header(rows) or has_stray_verdicts or has_numbers:
        raise grid.fault(
            rows[0], 'it is unclear what the columns hold. Start with a header row that names "term" and "hypernym".'
        )
    return Layout(term, hypernyms, kind, verdict, splits_at_commas=False)


def _is_term_and_kind(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    return len(cells) == 2 and cells[-1].lower() in KINDS


def _starts_like_a_header(rows: list[Row]) -> bool:
    """Whether the first row has capitalised words that never recur, above rows that are mostly in lower case."""
    first, *below = rows
    top_cells = [cell for cell in first.cells if cell]
    if len(below) < 2 or not all(cell[0].isupper() for cell in top_cells):
        return False
    top_words = {cell.lower() for cell in top_cells}
    for row in below:
        if any(cell.lower() in top_words for cell in row.cells):
            return False
    lower_case_rows = sum("".join(row.cells).islower() for row in below)
    return 2 * lower_case_rows >= len(below)
