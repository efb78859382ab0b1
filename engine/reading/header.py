"""Which of a table's first rows is its header, and when that cannot be told without asking."""

import re
from collections.abc import Callable
from itertools import takewhile

from kindof.engine.reading.cells import BULLET, KINDS, is_code, is_label
from kindof.engine.reading.roles import (
    GOLD,
    IGNORE,
    LEVEL_HEADINGS,
    NO_HEADER,
    TEXT_HEADINGS,
    Choices,
    Schema,
    heading,
    stem,
)
from kindof.engine.reading.rows import Row

MOST_TITLES = 10  # rows above a header
_TOP_ROWS = 3  # where a header is likely
_LONGEST_LABEL = 5  # words
_LONGEST_ACRONYM = 4  # letters
_SHORTEST_TITLE = 3  # words
_TELLING_ROWS = 4  # so many in one case set off a row in the other
_NUMBER_OR_SENTENCE = re.compile(r"^[\d\W]+$|\w{4}[.!]$")

# Headings that make a header by themselves: beside other cells, and alone on their line.
_SURE = {"term", "hyponym", "hypernym", "preferred label", "definition", "synonym"}
_SURE_ALONE = {"term", "hyponym", "hypernym", "preferred label", "word", "candidate", "keyword"}
# These say too little of what their column holds, but a whole row of them is no data.
_VAGUE = {"group", "item", "level", "target", "type", "kind", "entity", "list", "glossary", "vocabulary", "title"}
_HEADING_WORDS = {*GOLD.headings, *IGNORE.headings, *_VAGUE, "subcategory"}


def find_header(head: list[Row], schema: Schema, choices: Choices) -> int | None:
    """The place of the row that the user has made the header, else of one that has known headings."""
    if choices.header is not None:
        numbers = [row.number for row in head]
        return numbers.index(choices.header) if choices.header in numbers else None

    def count_named(place: int) -> tuple[int, int]:
        row = head[place]
        return len(choices.named_headings.intersection(map(heading, row.cells))), row.filled

    best_named = max(_filled_places(head)[: MOST_TITLES + 1], key=count_named, default=None)
    if best_named is not None and count_named(best_named)[0]:
        return best_named
    return _header_place(head, lambda cells: is_header(cells, schema))


def find_labels(head: list[Row]) -> int | None:
    """The place of a row of short labels. Above prose, that is a header whatever it says."""
    place = _header_place(head, are_labels)
    if place is None:
        return None
    # So loose a test is no reason to drop the rows above a lone cell.
    return place if head[place].filled > 1 or place == _filled_places(head)[0] else None


def is_header(cells: list[str], schema: Schema) -> bool:
    """Whether a row's headings are so well known that it can be nothing but a header."""
    filled = [cell for cell in cells if cell]
    if schema.prose:
        return not TEXT_HEADINGS.isdisjoint(map(heading, filled))
    stems = [stem(cell) for cell in filled]
    if len(filled) == 1:
        is_path = schema.nested and stems[0] == "path"
        return is_path or stems[0] in _SURE_ALONE or filled[0] in ("Name", "Concept")
    if filled[-1].lower() in (*KINDS, "true", "false", "yes", "no"):  # a line of SemEval's or HypeNet's
        return False
    if not _SURE.isdisjoint(stems):
        return True
    if any(map(is_label, filled)):
        return False
    if schema.nested and sum(name in LEVEL_HEADINGS for name in stems) > 1:
        return True
    matched = {places[0] for role in schema.roles if (places := role.best_matches(stems))}
    return len(matched) > 1 or set(stems) <= _HEADING_WORDS


def are_labels(cells: list[str]) -> bool:
    """Whether the cells could all be headings: short, and neither numbers nor sentences."""
    if len(cells) == 1:
        words = heading(cells[0]).split()
        if len(words) > 1 and TEXT_HEADINGS.isdisjoint(words):
            return False  # the first of a column of short texts
    return all(len(cell.split()) <= _LONGEST_LABEL and not _NUMBER_OR_SENTENCE.search(cell) for cell in cells if cell)


def past_titles(head: list[Row], choices: Choices) -> int:
    """Where a table without a header starts. A lone cell is a title only if an empty row parts it from wider rows."""
    narrow = list(takewhile(lambda row: row.filled <= 1, head))
    are_titles = 0 < len(narrow) < min(len(head), MOST_TITLES) and not narrow[-1].filled
    return len(narrow) if are_titles and choices.header != NO_HEADER else 0


def possible_header(rows: list[Row], is_spreadsheet: bool) -> Row | None:
    """In a table of terms that has no known header, the row that may be a header or a title all the same."""
    for place, row in enumerate(rows[:MOST_TITLES]):
        stems = [stem(cell) for cell in row.cells if cell]
        at_top = place < _TOP_ROWS
        after_gap = place > 0 and row.number > rows[place - 1].number + 1
        is_likely_place = row.filled > 1 or at_top or after_gap  # elsewhere a lone "term" is just a word of the list
        names_terms = is_likely_place and stems[0] in ("term", "hyponym")
        has_only_headings = at_top and row.filled > 1 and set(stems) <= _HEADING_WORDS
        if (names_terms or has_only_headings) and not _has_values(row, rows[:place] + rows[place + 1 :]):
            return row

    first = rows[0]
    below = [row for row in rows[1:] if row.cells != first.cells]
    return first if below and _stands_out(first, below, is_spreadsheet) else None


def _stands_out(first: Row, below: list[Row], is_spreadsheet: bool) -> bool:
    columns = [(cell, _column(below, place)) for place, cell in enumerate(first.cells) if cell]
    for cell, column in columns:
        shapes = set(map(_shape, column))
        if len(column) > 1 and len(shapes) == 1 and shapes.isdisjoint({"", _shape(cell)}):
            return True  # such as a word above numbers
    if _has_values(first, below):
        return False
    if all(row.style != first.style for row in below):  # as a bold row is
        return True

    cells = [cell for cell, _ in columns]
    if len(cells) == 1:
        return _is_heading_or_title(first, cells[0], below, is_spreadsheet)
    if any(cell.lower() in map(str.lower, column) for cell, column in columns):
        return False  # a heading does not recur in its column
    if any(map(_ends_like_a_heading, cells)):
        return True
    is_capitalised = all(cell[0].isupper() for cell in cells) and any(map(_is_capitalised, cells))
    return are_labels(cells) and (is_capitalised or any(_is_above_capitals(*column) for column in columns))


def _is_above_capitals(cell: str, column: list[str]) -> bool:
    return cell.islower() and len(column) > 1 and all(other[0].isupper() for other in column)


def _is_heading_or_title(first: Row, text: str, below: list[Row], is_spreadsheet: bool) -> bool:
    """Whether a lone first cell differs from the terms below it as a heading or a title would."""
    if _ends_like_a_heading(text) or text.endswith(":"):
        return True
    texts_below = [next(filter(None, row.cells)) for row in below]
    is_set_off = below[0].number > first.number + 1
    words = len(text.split())
    if words >= _SHORTEST_TITLE and (is_set_off or all(len(other.split()) < words - 1 for other in texts_below)):
        return True

    if len(below) >= _TELLING_ROWS and _is_above_capitals(text, texts_below):
        return True
    capitals_below = sum(map(_is_capitalised, texts_below))
    is_above_lower_case = len(below) >= _TELLING_ROWS and _TELLING_ROWS * capitals_below < len(below)
    return _is_capitalised(text) and (is_spreadsheet or is_set_off or is_above_lower_case)


def _shape(cell: str) -> str:
    """What marks a cell as something other than plain words. Empty if nothing does."""
    if is_label(cell):
        return "label"
    if cell.lower() in KINDS:
        return "kind"
    if BULLET.match(cell):
        return "bullet"
    if cell.endswith("."):
        return "sentence"
    return "code" if is_code(cell) else ""


def _has_values(row: Row, others: list[Row]) -> bool:
    """Whether a row has a number, a verdict or a kind in a column where other rows do, which no header has."""
    for place, cell in enumerate(row.cells):
        column = _column(others, place)
        if _shape(cell) in ("label", "kind") and (not column or _shape(cell) in map(_shape, column)):
            return True
    return False


def _column(rows: list[Row], place: int) -> list[str]:
    return [row.cell(place) for row in rows if row.cell(place)]


def _ends_like_a_heading(cell: str) -> bool:
    last_word = stem(cell).rpartition(" ")[2]
    return last_word in _HEADING_WORDS and last_word not in ("gold", "entity")  # both are common in pairs


def _is_capitalised(cell: str) -> bool:
    """Whether a cell starts with a capital, other than as an acronym or a code does."""
    is_acronym = cell.isupper() and len(cell) <= _LONGEST_ACRONYM
    return cell[0].isupper() and not is_acronym and not is_code(cell)


def _header_place(head: list[Row], test: Callable[[list[str]], bool]) -> int | None:
    """The place of the widest row that passes the test and has nothing but titles above it."""
    filled = _filled_places(head)[: MOST_TITLES + 1]
    wide = [place for place in filled if head[place].filled > 1]
    after_gap = [place for place in filled[1:] if not head[place - 1].filled]

    possible = {*filled[:1], *wide[:1]}
    # Headings of groups of columns leave holes in their row, and the header comes under them.
    if len(wide) > 1 and _has_holes(head[wide[0]]):
        possible.add(wide[1])
    # A list's terms come in groups too, so only one title can stand above a lone heading.
    if after_gap and (after_gap[0] in wide or after_gap[0] == filled[1]):
        possible.add(after_gap[0])
    possible.update(place for place in wide if _is_under_titles(head, place))

    passing = [place for place in sorted(possible) if test(head[place].cells)]
    return max(passing, key=lambda place: head[place].filled, default=None)


def _has_holes(row: Row) -> bool:
    return not all(row.cells[: row.filled])


def _has_digit(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row.cells)


def _is_under_titles(head: list[Row], place: int) -> bool:
    """Whether a row holds labels, and every row above it could be a title.

    A title of several cells, as "Export, May 2024" is, has a date or a version, or is narrower than the table.
    """
    header = head[place]
    if _has_digit(header) or not are_labels(header.cells):
        return False
    is_even = all(len(row.cells) == len(header.cells) for row in head[place:] if row.filled)
    return all(row.filled <= 1 or _has_digit(row) or (is_even and row.filled < header.filled) for row in head[:place])


def _filled_places(head: list[Row]) -> list[int]:
    return [place for place, row in enumerate(head) if row.filled]
