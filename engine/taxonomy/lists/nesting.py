"""Tables whose layout tells the parents: an indented outline, a column for each level, or a column of paths."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kindof.engine import advice
from kindof.engine.datasets.columns import Grid, checked_term
from kindof.engine.reading.cells import number
from kindof.engine.reading.roles import LISTS, TableQuestion, column_option, stem
from kindof.engine.reading.rows import Row
from kindof.engine.taxonomy.lists.records import Record, role_cell, split
from kindof.engine.text.tokens import normalise

_ARROWS = (r"\s[-=]?>+\s", r"\s*[›»→]\s*", r"[-=]?>+")
_OTHER_SEPARATORS = (r"::", r"\s/\s", r"\\", r"\|", r"/")
_BULLET = re.compile(r"[-*+•◦▪▫‣·–—]+\s+|[│|\s]*[├└][─ ]+")
_NUMBERING = re.compile(r"(\d+(?:\.\d+)+)\.\s+|(?:\d+|[a-z]|[ivx]+|[IVX]+)[.)]\s+")
_SECTION_NUMBER = re.compile(r"(\d+(?:\.\d+)*)\.?\s+")
_CAPITAL_NUMBERING = re.compile(r"[A-Z][.)]\s+(?=[A-Z])")  # not the start of "E. coli"
_HEADING = re.compile(r"(#+)\s+")
_TEXT_DEPTH = 100  # lies below every heading
_SUBCATEGORY = re.compile(r"(sub ?)*category")


def nested_records(grid: Grid) -> list[Record] | None:
    """None if the table has one column of terms, whose layout says nothing. Settles the grid's roles."""
    _settle_levels(grid)
    separator = _settle_path(grid)
    if "levels" in grid.roles or separator:
        grid.require_headings()
        grid.roles.pop("parent", None)
        return _records_of_paths(grid, _paths(grid, separator) if separator else _levels(grid))
    if _is_outline(grid):
        return _records_of_outline(grid)
    if "term" not in grid.roles and not grid.table.header:
        _ask_about_gaps(grid)
    return None


def _has_clear_parents(grid: Grid, rival: str) -> bool:
    places = grid.roles.get("parent", [])
    is_clear = any(stem(grid.table.column(place)) not in ("category", "class") for place in places)
    return grid.is_chosen("parent") or (is_clear and "term" in grid.roles and not grid.is_chosen(rival))


def _settle_levels(grid: Grid) -> None:
    if grid.is_chosen("levels"):
        return
    levels = grid.roles.pop("levels", [])
    categories = [place for place in grid.used if _SUBCATEGORY.fullmatch(stem(grid.table.column(place)))]
    levels = max(levels, categories, key=len)
    levels = [place for place in levels if not grid.holds_numbers(place)]
    is_term_chosen = (
        grid.is_chosen("term") and stem(grid.table.column(grid.place("term"))) in LISTS.role("levels").headings
    )
    if len(levels) > 1 and not (is_term_chosen or grid.is_chosen("path") or _has_clear_parents(grid, "levels")):
        grid.roles["levels"] = sorted(levels, key=lambda place: _level_of(grid.table.column(place)))


def _level_of(heading: str) -> tuple[int, int]:
    """The heading tells a level's depth, wherever its column stands."""
    digits = re.search(r"\d+", heading)
    return heading.lower().count("sub"), int(digits[0]) if digits else 0


def _settle_path(grid: Grid) -> str:
    """The pattern that parts the steps of the paths; empty if there are none."""
    if "levels" in grid.roles or _has_clear_parents(grid, "path"):
        grid.roles.pop("path", None)
        return ""
    if "path" not in grid.roles:
        return _find_unheaded_path(grid)

    cells = [role_cell(grid, row, "path") for row in grid.rows]
    is_sure = grid.is_chosen("path") or "term" not in grid.roles
    for separator in (*_ARROWS, *_OTHER_SEPARATORS):
        parted = [(row, split(cell, separator)) for row, cell in zip(grid.rows, cells, strict=True)]
        parted = [(row, steps) for row, steps in parted if len(steps) > 1]
        # A path with slashes may be a file's, unless it ends in the row's term.
        ends_in_term = any(steps[-1] == role_cell(grid, row, "term") for row, steps in parted)
        if parted and (is_sure or ends_in_term or separator in _ARROWS):
            return separator
    if not is_sure:
        del grid.roles["path"]
    return _ARROWS[0] if is_sure else ""


def _find_unheaded_path(grid: Grid) -> str:
    """The terms' own column may hold paths."""
    column = grid.roles.get("term", grid.used)[0]
    for separator in _ARROWS[:2]:
        paths = [split(row.cell(column), separator) for row in grid.rows]
        longer = [steps for steps in paths if len(steps) > 1 and number(steps[-1]) is None]  # not "age > 65"
        if 2 * len(longer) >= len(paths) and not grid.is_chosen("term"):
            if not grid.table.header and stem(grid.rows[0].cell(column)) in LISTS.role("path").headings:
                del grid.rows[0]
            grid.roles.pop("term", None)
            grid.roles["path"] = [column]
            return separator
    return ""


def _paths(grid: Grid, separator: str) -> Iterator[tuple[Row, list[str]]]:
    for row in grid.rows:
        cell = role_cell(grid, row, "path")
        paths = split(cell, "\n" if separator == r"\|" else "[|\n]")
        at_semicolons = split(cell, ";")
        if len(at_semicolons) > 1 and all(re.search(separator, path) for path in at_semicolons):
            paths = at_semicolons
        for path in paths or [""]:
            yield row, split(path, separator)


def _levels(grid: Grid) -> Iterator[tuple[Row, list[str]]]:
    """The empty cells that start a row stand for those above them."""
    above: list[str] = []
    for row in grid.rows:
        cells = [row.cell(place) for place in grid.roles["levels"]]
        first = next((level for level, cell in enumerate(cells) if cell), 0)
        above = above[:first] + cells[first:] if above else cells
        yield row, [cell for cell in above if cell]


def _records_of_paths(grid: Grid, paths: Iterator[tuple[Row, list[str]]]) -> list[Record]:
    """A record for each place in the tree, and another for each further row that ends there."""
    records = []
    by_place: dict[tuple[Record | None, str], Record] = {}
    for row, labels in paths:
        own_label = role_cell(grid, row, "term")
        if own_label and [normalise(own_label)] != [normalise(label) for label in labels[-1:]]:
            labels = [*labels, own_label]

        record = None
        for label in labels:
            place = (record, label)
            if place not in by_place:
                by_place[place] = Record(label, checked_term(label, grid.table.name, row.number), above=record)
                records.append(by_place[place])
            record = by_place[place]
        if record and record.row:
            records.append(Record(record.label, record.term, row, record.above))
        elif record:
            record.row = row
    return [record for record in records if record.term]


def _is_outline(grid: Grid) -> bool:
    """Whether some line is deeper than the one before it, by more than a stray space."""
    rows = grid.rows
    is_staggered = any(row.start[0] != rows[0].start[0] for row in rows)
    if "parent" in grid.roles or grid.roles.get("term", grid.used)[0] != grid.used[0]:
        return False
    if is_staggered:
        is_text = not grid.table.header and grid.table.name.lower().endswith((".txt", ".md"))
        has_other_columns = len(grid.roles) > 1 or grid.is_chosen("term")
        if has_other_columns or not (is_text or all(row.filled == 1 for row in rows)):
            return False

    depths = [depth for depth, _ in _outline_lines(rows)]
    steps = [(upper, lower) for upper, lower in pairwise(depths) if lower > upper]
    single_spaces = [upper for upper, lower in steps if lower == (*upper[:2], upper[2] + 1, *upper[3:])]
    is_spaced = any(depth[2] > 1 for depth in depths) or 2 * sum(depth[2] for depth in depths) > len(depths)
    return len(steps) > len(single_spaces) or bool(steps and is_spaced)


def _outline_lines(rows: Sequence[Row]) -> Iterator[tuple[tuple[int, ...], str]]:
    """Each row's depth, which only serves to compare, and its text without any mark before it."""
    texts = [row.cells[row.start[0]] for row in rows]
    are_sections = _are_sections(texts)
    for row, text in zip(rows, texts, strict=True):
        column, indent = row.start
        heading = _HEADING.match(text)
        bullet = _BULLET.match(text)
        numbering = (
            _SECTION_NUMBER.match(text) if are_sections else _NUMBERING.match(text) or _CAPITAL_NUMBERING.match(text)
        )
        if heading:
            yield (len(heading[1]), 0, 0, 0), text[heading.end() :]
        elif bullet:
            yield (_TEXT_DEPTH, column, indent, len(bullet[0].rstrip()) + 1), text[bullet.end() :]
        elif numbering:
            digits = numbering[1] if numbering.lastindex else ""
            yield (_TEXT_DEPTH, column, indent, digits.count(".")), text[numbering.end() :]
        else:
            yield (_TEXT_DEPTH, column, indent, 0), text


def _are_sections(texts: Sequence[str]) -> bool:
    """Whether "2.5" is always a part of some "2". Otherwise it belongs to its term, as in "2.5 micron dust"."""
    numbers = [found[1] for found in map(_SECTION_NUMBER.match, texts) if found]
    wholes = {digits.rpartition(".")[0] for digits in numbers} - {""}
    return len(numbers) == len(texts) and bool(wholes) and wholes <= set(numbers)


def _records_of_outline(grid: Grid) -> list[Record]:
    lines = list(zip(grid.rows, _outline_lines(grid.rows), strict=True))
    titles = [row for row, (depth, _) in lines if depth[0] == 1]
    if titles == grid.rows[:1]:
        grid.notes.append(f'Skipped line {titles[0].number} as a title: "{titles[0].cells[0]}".')
        del lines[0]

    first_column = grid.used[0]
    records = []
    path: list[tuple[tuple[int, ...], Record]] = []
    for row, (depth, text) in lines:
        label = text.removesuffix(":").rstrip()
        term = checked_term(label, grid.table.name, row.number)
        if not term:
            continue
        while path and path[-1][0] >= depth:
            path.pop()
        row.cells[:] = row.cells[:first_column] + row.cells[row.start[0] :]  # so that what follows a term lines up
        records.append(Record(label, term, row, path[-1][1] if path else None))
        path.append((depth, records[-1]))
    grid.roles["term"] = [first_column]
    grid.notes.append("Read it as an outline: a term lies under the nearest one above it that is less deep.")
    return records


def _ask_about_gaps(grid: Grid) -> None:
    """Without a header, a row that starts further right is either a lower level or a row without a term."""
    first = grid.used[0]
    for row in grid.rows:
        if not row.cell(first):
            levels = " ".join(column_option("levels", grid.table.column(place)) for place in grid.used[:2])
            raise TableQuestion(
                f"{grid.where(row)}: the columns could be the levels of an outline, or this row could lack its term.",
                advice.LEVELS_OR_TERM(levels=levels, column=column_option("term", grid.table.column(first))),
                ["levels", "term"],
            )
