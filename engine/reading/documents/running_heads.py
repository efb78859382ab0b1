"""Takes the running heads, footers and page numbers off the pages of a PDF."""

import re
from collections import Counter

from kindof.engine.reading.documents.pdf_lines import Line

_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"\W*(?:[Pp]age )?(?:\d+|[ivxlc]+)(?: ?(?:of|/) ?\d+)?\W*")
_OUTER_NUMBERS = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_MARGIN_LINES = 4
_SET_APART = 1.7  # ems between baselines
_RECURRING_PAGES = 3


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A line in a margin goes if its words recur at that height, or if it counts the pages."""
    margins = [_in_margins(lines) for lines in pages]
    marks = [[_marks(line, number) for line in lines] for number, lines in enumerate(margins)]
    pages_with = Counter(mark for page in marks for mark in set().union(*page))
    enough = max(2, min(_RECURRING_PAGES, len(pages) - 1))

    kept = []
    for lines, margin, page_marks in zip(pages, margins, marks, strict=True):
        running = {
            id(line)
            for line, line_marks in zip(margin, page_marks, strict=True)
            if _PAGE_NUMBER.fullmatch(line.text) or any(pages_with[mark] >= enough for mark in line_marks)
        }
        kept.append([line for line in lines if id(line) not in running])
    return kept


def _marks(line: Line, page_number: int) -> set[tuple[int, str | int]]:
    """What would be the same on other pages: its words, or how far its number is from that of the page."""
    height = round(line.baseline / 4)
    marks: set[tuple[int, str | int]] = {(height, int(n) - page_number) for n in _OUTER_NUMBERS.findall(line.text)}
    is_sentence = line.text.endswith(".") and _DIGITS.search(line.text)  # which differs by more than a page number
    marks.add((height, line.text if is_sentence else _DIGITS.sub("0", line.text)))
    return marks


def _in_margins(lines: list[Line]) -> list[Line]:
    upwards = sorted(lines, key=lambda line: line.baseline)
    if len(upwards) < 2:
        return []
    return _set_apart(upwards) + _set_apart(upwards[::-1])


def _set_apart(from_edge: list[Line]) -> list[Line]:
    """The few lines at an edge that a gap divides from the rest."""
    count = 0
    for number, line in enumerate(from_edge[1 : _MARGIN_LINES + 1], start=1):
        outer = from_edge[number - 1]
        if abs(outer.baseline - from_edge[0].baseline) > _MARGIN_LINES * outer.size:
            break
        if abs(line.baseline - outer.baseline) > _SET_APART * min(line.size, outer.size):
            count = number
    return from_edge[:count]
