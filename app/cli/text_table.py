"""Lays out a table as lines of plain text. rich's own tables take a millisecond a row, far longer than most queries."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells

_MARGIN = " "
_GAP = "   "  # between columns


def table_lines(headings: Sequence[str], rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """The headings, a rule and the rows, between empty lines. Cells are folded to keep within `width`."""
    columns = zip(headings, *rows, strict=True)
    spacing = len(_MARGIN) + len(_GAP) * (len(headings) - 1)
    widths = _narrowed([_widest_line(column) for column in columns], width - spacing)

    lines = ["", *_row_lines(headings, widths), _MARGIN + "─" * (sum(widths) + spacing - len(_MARGIN))]
    for row in rows:
        lines += _row_lines(row, widths)
    return [*lines, ""]


def _width(text: str) -> int:
    """On a terminal, where a Chinese character takes two places and an accent none."""
    return len(text) if text.isascii() else cell_len(text)


def _widest_line(cells: Sequence[str]) -> int:
    return max(map(_width, "\n".join(cells).split("\n")))


def _narrowed(widths: list[int], room: int) -> list[int]:
    """Narrow columns keep their widths, and the others share what room is left."""
    narrowed = list(widths)
    narrowest_first = sorted(range(len(widths)), key=widths.__getitem__)
    for done, column in enumerate(narrowest_first):
        share = room // (len(widths) - done)
        narrowed[column] = min(widths[column], max(share, 1))
        room -= narrowed[column]
    return narrowed


def _row_lines(row: Sequence[str], widths: list[int]) -> list[str]:
    cells = [_folded(cell, width) for cell, width in zip(row, widths, strict=True)]
    lines = []
    for parts in zip_longest(*cells, fillvalue=""):
        padded = [part + " " * (width - _width(part)) for part, width in zip(parts, widths, strict=True)]
        lines.append((_MARGIN + _GAP.join(padded)).rstrip())
    return lines


def _folded(cell: str, width: int) -> list[str]:
    """The cell's lines, each broken at the last space that fits, or else inside a word."""
    if "\n" not in cell and _width(cell) <= width:
        return [cell]

    lines = []
    for rest in cell.split("\n"):
        while _width(rest) > width and len(rest) > 1:
            end = _fitting_characters(rest, width)
            last_space = rest.rfind(" ", 0, end + 1)
            if last_space > 0 and not rest[:last_space].isspace():
                end = last_space
            lines.append(rest[:end])
            rest = rest[end:].lstrip(" ")
        lines.append(rest)
    return lines


def _fitting_characters(text: str, width: int) -> int:
    """At least one, even in a column that is narrower than it."""
    if text[: width + 1].isascii():
        return width
    first_piece = chop_cells(text[: 2 * width], width)[0]
    return max(len(first_piece), 1)
