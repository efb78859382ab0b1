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
from kindof.engine.reading.tables import heading


@dataclass(frozen=True)
class Layout:
    term: int
    hypernyms: list[int]
    kind: int | None
    verdict: int | None  # rows marked false are not pairs
    lists: bool  # the heading is a plural, so commas part hypernyms


def is_gold_header(cells: list[str]) -> bool:
    roles = set(map(role, cells))
    names_both = roles & set(TERM) and roles & set(HYPERNYM)
    return bool(roles & {"term", "hyponym", "hypernym"} or names_both) or only_headings(cells)


def layout(grid: Grid) -> Layout:
    header, term = grid.table.header, term_column(grid)
    others = [place for place in grid.used if place != term]
    named = [place for place in grid.named(HYPERNYM) or grid.named(["candidate"]) if place != term]
    spare = [place for place in others if place not in named]
    kind = next((place for place in spare if grid.values(place) <= set(KINDS)), None)
    if not header:
        return _unheaded_layout(grid, term, others, kind)
    if not named:
        raise grid.unheaded("hypernym")
    for place in grid.named(("kind", "type")):
        # One misspelt kind must be reported, not turn every entity into a concept.
        kind = place if kind is None and grid.values(place) & set(KINDS) else kind
    judging = (place for one in (*VERDICT, "gold") for place in grid.named([one]) if place in spare)
    # Even if none of its cells is understood: to pass it over would make the false pairs gold.
    verdict = max(judging, key=lambda place: bool(grid.values(place) & (YES | NO)), default=None)
    lists = heading(header[named[-1]]).endswith(("ms", "ts", "es", "(s)"))
    unheaded = [place for place in spare if place > named[-1] and not any(header[named[-1] + 1 : place + 1])]
    beyond = [place for place in spare if place >= len(header)]
    for row in grid.rows:
        if any(row.cell(place) for place in {*unheaded, *beyond} - set(unheaded if lists else ())):
            raise grid.fault(
                row,
                "a cell has no heading. "
                'Give it one, or head the last column "hypernyms" if the cells after it hold more of them.',
            )
    for place in named:
        if grid.holds_numbers(place) or (grid.values(place) or {""}) <= YES | NO:
            raise grid.unheaded("hypernym")
    return Layout(term, named + unheaded, kind, verdict, lists)


def _unheaded_layout(grid: Grid, term: int, others: list[int], kind: int | None) -> Layout:
    rows = grid.rows
    last = [next(cell for cell in reversed(row.cells) if cell).lower() for row in rows]
    # SemEval's own terms files have a stray field on a few lines.
    if not others or 2 * sum(row.filled == 2 and end in KINDS for row, end in zip(rows, last, strict=True)) > len(rows):
        raise KindofError(
            f"{grid.table.name} holds terms but no hypernyms. "
            "Give its gold file too (--validation-gold, --test-gold or --split-gold), "
            'or a table with the columns "term" and "hypernym".'
        )
    if kind is not None and not all(row.cell(kind) for row in rows):
        kind = None  # "entity" is then just one term's last hypernym
    verdict = others[-1] if len(others) > 1 and grid.values(others[-1]) <= YES | NO else None
    hypernyms = [place for place in others if place not in (kind, verdict)]
    capitals = all(cell[0].isupper() for cell in rows[0].cells if cell)
    recurs = {cell.lower() for cell in rows[0].cells if cell} & {cell.lower() for row in rows[1:] for cell in row.cells}
    lower = sum("".join(row.cells).islower() for row in rows[1:])
    headed = len(rows) > 2 and capitals and not recurs and 2 * lower >= len(rows) - 1
    judged = any(grid.values(place) <= YES | NO for place in hypernyms[1:])
    if headed or judged or any(map(grid.holds_numbers, hypernyms)):
        raise grid.fault(
            rows[0], 'it is unclear what the columns hold. Start with a header row that names "term" and "hypernym".'
        )
    return Layout(term, hypernyms, kind, verdict, lists=False)
