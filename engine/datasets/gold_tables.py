"""The roles in a gold set's table that only its cells can tell, and which of its rows are true pairs.

A column that nothing is known of might say which pairs are true, so it is never passed over without asking.
"""

from kindof.engine import advice
from kindof.engine.datasets.columns import Grid, examples
from kindof.engine.errors import KindofError
from kindof.engine.reading.cells import KINDS, NO, YES, is_label
from kindof.engine.reading.roles import IGNORE, TableQuestion, column_option, heading, stem
from kindof.engine.reading.rows import Row

_PLURAL_ENDINGS = ("ms", "ts", "es", "(s)")  # of "hypernyms", "parents", "classes" and "parent(s)"
_TELLING_ROWS = 4
_TRUE = {*YES, "correct", "accepted"}  # with the words of an exported taxonomy
_FALSE = {*NO, "wrong", "rejected", "unreviewed"}


def settle_roles(grid: Grid) -> None:
    """Give every column of a gold set's table its role, or ask."""
    if not grid.table.header:
        _refuse_terms_alone(grid)
    grid.settle_term_column()
    if "kind" not in grid.roles:
        grid.roles["kind"] = _kind_columns(grid)[:1]

    if grid.table.header:
        grid.place("hypernyms")
        _add_unheaded_hypernyms(grid)
    elif "hypernyms" not in grid.roles:
        _take_the_rest_as_hypernyms(grid)

    for place in grid.roles["hypernyms"]:
        values = grid.values(place)
        are_labels = bool(values) and all(map(is_label, values))
        if not grid.is_chosen("hypernyms") and (are_labels or grid.holds_codes(place)):
            name = grid.table.column(place)
            raise grid.table.ask_for("hypernyms", f'"{name}" holds {grid.examples(place)}, which seem no hypernyms.')
    if not grid.is_chosen("verdict"):
        _ask_about_spare_columns(grid)


def splits_at_commas(grid: Grid) -> bool:
    """Whether the heading of the hypernyms is a plural, so that a cell may list several."""
    return any(heading(grid.table.column(place)).endswith(_PLURAL_ENDINGS) for place in grid.roles["hypernyms"])


def true_rows(grid: Grid) -> list[Row]:
    """The rows that no verdict marks as false."""
    chosen = {verdict.lower() for verdict in grid.table.choices.true}
    if "verdict" not in grid.roles and not chosen:
        return grid.rows
    column = grid.place("verdict")
    name = grid.table.column(column)
    options = advice.NAME_VERDICTS(column=column_option(IGNORE.name, name))

    rows = []
    for row in grid.rows:
        verdict = row.cell(column).lower()
        if not chosen and verdict not in _TRUE and verdict not in _FALSE:
            problem = f'{grid.where(row)}: "{verdict}" under "{name}" does not say whether the pair holds.'
            raise TableQuestion(problem, options, ["true", IGNORE.name])
        if verdict in (chosen or _TRUE):
            rows.append(row)
    if not rows:
        problem = f'{grid.table.name}: no pair is marked as true. "{name}" holds {grid.examples(column)}.'
        raise TableQuestion(problem, options, ["true", IGNORE.name])

    false_verdicts = sorted({row.cell(column).lower() for row in grid.rows} - (chosen or _TRUE))
    if false_verdicts:
        left_out = len(grid.rows) - len(rows)
        grid.notes.append(f"Left out {left_out:,} of {len(grid.rows):,} rows, marked {examples(false_verdicts)}.")
    return rows


def _refuse_terms_alone(grid: Grid) -> None:
    def is_term_and_kind(row: Row) -> bool:
        cells = [cell for cell in row.cells if cell]
        return len(cells) == 2 and cells[-1].lower() in KINDS

    # Most rows and not all, since SemEval's own terms files have a stray field on a few lines.
    is_terms_file = 2 * sum(map(is_term_and_kind, grid.rows)) > len(grid.rows)
    if len(grid.used) == 1 or (is_terms_file and not grid.is_chosen("hypernyms")):
        raise KindofError(
            f"{grid.table.name} holds terms but no hypernyms. "
            f'{advice.GIVE_GOLD_FILE()}, or a table with the columns "term" and "hypernym".'
        )


def _kind_columns(grid: Grid) -> list[int]:
    only_kinds = [place for place in grid.spare if grid.values(place) <= set(KINDS)]
    if not grid.table.header:  # in a column with gaps, "entity" is just one term's last hypernym
        return [place for place in only_kinds if all(row.cell(place) for row in grid.rows)]
    # One misspelt kind must be reported, not turn every entity into a concept.
    headed = [place for place in grid.spare if stem(grid.table.column(place)) in ("kind", "type")]
    return only_kinds + [place for place in headed if grid.values(place) & set(KINDS)]


def _add_unheaded_hypernyms(grid: Grid) -> None:
    """Under a plural heading, the hypernyms may run on into columns that have no heading."""
    header = grid.table.header
    last = max(grid.roles["hypernyms"])
    if splits_at_commas(grid):
        grid.roles["hypernyms"] += [
            place for place in grid.spare if place > last and not any(header[last + 1 : place + 1])
        ]

    beyond_header = [place for place in grid.spare if place >= len(header)]
    for row in grid.rows:
        if any(row.cell(place) for place in beyond_header):
            raise grid.fault(
                row,
                "a cell has no heading. "
                'Give it one, or head the last column "hypernyms" if the cells after it hold more of them.',
            )


def _take_the_rest_as_hypernyms(grid: Grid) -> None:
    """Without a header, all other columns are hypernyms, except a last one of verdicts."""
    if not grid.spare:
        raise grid.table.ask_for("hypernyms")
    first, *further = grid.spare
    if further and "verdict" not in grid.roles and grid.values(further[-1]) <= _TRUE | _FALSE:
        grid.roles["verdict"] = [further.pop()]

    # A column that every row fills may say what kind of pair it is: if a term has several rows, or it has few values.
    terms = grid.values(grid.place("term"))
    has_repeats = len(terms) < len(grid.rows)
    for place in further:
        values = grid.values(place)
        is_full = all(row.cell(place) for row in grid.rows)
        sorts_pairs = is_full and (has_repeats or 2 * len(values) <= len(grid.rows))
        has_verdicts = 2 * len(values & (_TRUE | _FALSE)) >= len(values)
        if sorts_pairs or has_verdicts or grid.holds_numbers(place):
            raise _question(grid, place)
    grid.roles["hypernyms"] = [first, *further]

    # Terms share their hypernyms, so it is the hypernyms that should recur.
    seems_reversed = len(grid.values(first)) == len(grid.rows) >= max(2 * len(terms), _TELLING_ROWS)
    if seems_reversed and not grid.is_chosen("term") and "verdict" not in grid.roles:
        raise grid.table.ask_for("term", "only the first column has repeats, so it may hold hypernyms and not terms.")


def _ask_about_spare_columns(grid: Grid) -> None:
    line_numbers = {str(number) for number in range(len(grid.rows) + 1)}
    for place in grid.spare:
        values = grid.values(place)
        numbers_rows = place < grid.place("term") and len(values) == len(grid.rows) and values <= line_numbers
        says_yes_or_no = any(not value[0].isdigit() for value in values & (_TRUE | _FALSE))
        if says_yes_or_no or not ("verdict" in grid.roles or grid.is_aside(place) or numbers_rows):
            raise _question(grid, place)


def _question(grid: Grid, place: int) -> TableQuestion:
    name = grid.table.column(place)
    return TableQuestion(
        f'{grid.table.name}: does "{name}" say which pairs are true? It holds {grid.examples(place)}.',
        advice.VERDICT_OR_NOT(verdict=column_option("verdict", name), ignore=column_option(IGNORE.name, name)),
        ["verdict", IGNORE.name, "hypernyms"],
    )
