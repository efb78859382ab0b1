"""A workbook's sheet as rows, as its user sees it: without hidden rows and columns."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.limits import SHEET_CELLS, SPARSE_SHEET_CELLS, SPARSE_SHEET_RATIO
from kindof.engine.reading.files import File, UnreadableError, reading, refuse_image
from kindof.engine.reading.roles import listed
from kindof.engine.reading.rows import Row, cell_text, indent_of
from kindof.engine.reading.sheet_layout import Layout, column_letters, read_layout

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_NAMED = 10  # hidden rows or columns, in a note


class _Workbook(NamedTuple):
    file: File
    cells: "CalamineWorkbook"
    archive: zipfile.ZipFile | None  # every format but .xls is one


class _Sheet(NamedTuple):
    cells: "CalamineSheet"
    layout: Layout | None


def sheets(file: File) -> list[str]:
    """The names of a workbook's sheets."""
    with _open_workbook(file) as workbook:
        return workbook.cells.sheet_names


def read_sheet(file: File, name: str | None) -> tuple[Iterator[Row], list[str]]:
    """The rows of the named sheet, else of the only visible one with anything in it; and notes on what is hidden."""
    with _open_workbook(file) as workbook:
        sheet = _only_sheet(workbook) if name is None else _named_sheet(workbook, name)
        if sheet is None:
            return iter(()), []
        grid = sheet.cells.to_python(skip_empty_area=False)

    # A workbook stores a repeated text once, so the sizes that its archive declares are only a first check.
    characters = 0
    for values in grid:
        characters += sum(len(value) for value in values if isinstance(value, str))
    file.require_proportion(characters, file.raw.seek(0, io.SEEK_END))

    if sheet.layout is None:
        rows = (_row(number, values) for number, values in enumerate(grid, 1))
        return rows, ["Any hidden rows and columns are read too. To leave them out, save the workbook as .xlsx."]
    return _visible_rows(grid, sheet.layout)


def _visible_rows(grid: Sequence[Sequence[object]], layout: Layout) -> tuple[Iterator[Row], list[str]]:
    hidden_rows = _places(layout.hidden_rows, len(grid))
    hidden_columns = _places(layout.hidden_columns, len(grid[0]) if grid else 0)

    def visible(values: Sequence[object]) -> list[object]:
        return [value for column, value in enumerate(values) if column not in hidden_columns]

    lost_rows = [str(row + 1) for row in sorted(hidden_rows) if any(value != "" for value in grid[row])]
    lost_columns = [column for column in sorted(hidden_columns) if any(values[column] != "" for values in grid)]
    notes = []
    for noun, names in (("row", lost_rows), ("column", [column_letters(column) for column in lost_columns])):
        if names:
            plural = "s" if len(names) > 1 else ""
            more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
            notes.append(f"Left out the hidden {noun}{plural} {', '.join(names[:_NAMED])}{more}.")

    shown = (place for place in range(len(grid)) if place not in hidden_rows)
    rows = (_row(place + 1, visible(grid[place]), layout.styles.get(place, "")) for place in shown)
    return rows, notes


def _places(ranges: list[range], size: int) -> set[int]:
    return {place for places in ranges for place in range(max(places.start, 0), min(places.stop, size))}


def _row(number: int, values: Sequence[object], style: str = "") -> Row:
    numbers = frozenset(place for place, value in enumerate(values) if type(value) in (int, float))
    first_text = next((value for value in values if isinstance(value, str) and value.strip()), "")
    return Row(number, [cell_text(value) for value in values], numbers, style, indent_of(first_text))


@contextmanager
def _open_workbook(file: File) -> Iterator[_Workbook]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(file.name):
            stream = file.unpacked()
            refuse_image(file.name, stream.read(16))
            archive = file.as_zip(stream) if zipfile.is_zipfile(stream) else None
            stream.seek(0)
            with CalamineWorkbook.from_filelike(stream) as cells:
                yield _Workbook(file, cells, archive)
    except (CalamineError, ExpatError, ParseError, KeyError, ValueError) as error:
        raise UnreadableError(f"{file.name} cannot be read as a workbook ({error}). Save it again as .xlsx.") from None


def _only_sheet(workbook: _Workbook) -> _Sheet | None:
    """The only visible sheet with anything in it, or None if all are empty."""
    from python_calamine import SheetVisibleEnum

    filled = {}
    for metadata in workbook.cells.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            sheet = _load(workbook, metadata.name)
            if sheet.cells.height:
                filled[metadata.name] = sheet
    if len(filled) > 1:
        raise KindofError(f"{workbook.file.name} has several sheets. {advice.CHOOSE_SHEET()} {listed(filled)}.")
    return next(iter(filled.values()), None)


def _named_sheet(workbook: _Workbook, wanted: str) -> _Sheet:
    names = workbook.cells.sheet_names
    for name in names:
        if name.strip().lower() == wanted.strip().lower():
            return _load(workbook, name)
    raise KindofError(f'{workbook.file.name} has no sheet "{wanted}". {advice.SHEETS_OFFERED()} {listed(names)}.')


def _load(workbook: _Workbook, name: str) -> _Sheet:
    """Every cell from A1 to the last filled one takes memory, so one stray cell far away could use it all."""
    where = f'{workbook.file.name}, sheet "{name}"'
    layout = read_layout(workbook.archive, name) if workbook.archive else None
    if layout and layout.height * layout.width > max(SPARSE_SHEET_CELLS, SPARSE_SHEET_RATIO * layout.filled):
        strays = [layout.lowest] if layout.height > layout.width else [layout.rightmost]
        if min(layout.height, layout.width) > layout.filled:  # it reaches too far both ways
            strays = [layout.lowest, layout.rightmost]
        names = " and ".join(map(_cell_name, dict.fromkeys(strays)))
        raise KindofError(f"{where}: there is a stray cell at {names}, far from the rest. Delete it.")

    cells = workbook.cells.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = cells.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > SHEET_CELLS:
        raise KindofError(
            f"{where} reaches {_cell_name((last_row, last_column))}, which makes over {SHEET_CELLS:,} cells. "
            "Delete the stray ones, or save the sheet as CSV."
        )
    return _Sheet(cells, layout)


def _cell_name(cell: tuple[int, int]) -> str:
    row, column = cell
    return f"{column_letters(column)}{row + 1}"
