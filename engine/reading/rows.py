"""Each table format as numbered rows of strings. "null", "NA" and "nan" stay words."""

import csv
import io
import json
import math
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_LINE, SHEET_CELLS
from kindof.engine.reading.files import File, lines, reading

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile
    from python_calamine import CalamineSheet, CalamineWorkbook

_RECORDS_FOR_KEYS = 1000  # the keys of so many JSON records become the table's columns
_PARQUET_BATCH = 256  # records; few, as their size is known only once they are unpacked


class Row(NamedTuple):
    number: int  # the line or sheet row where it starts, for messages
    cells: list[str]

    def cell(self, column: int) -> str:
        """The cell in a column; empty if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.cells.count("")


def listed(names: Iterable[str]) -> str:
    """Names as a message lists them: quoted, with commas between."""
    return ", ".join(f'"{name}"' for name in names)


def delimited_rows(name: str, text: Iterable[str], delimiter: str, strict: bool = True) -> Iterator[Row]:
    """The rows in lines of CSV or TSV. Unless `strict`, one stray quotation mark swallows the rows after it."""
    csv.field_size_limit(LONGEST_LINE)
    ended_lines = (line + "\n" for line in text)
    reader = csv.reader(ended_lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            yield Row(number, [cell.strip() for cell in cells])
            number = reader.line_num + 1
    except csv.Error:
        raise KindofError(
            f"{name}, line {number}: a cell opens with a quotation mark and does not end with one. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from None


def sheets(file: File) -> list[str]:
    """The names of a workbook's sheets."""
    with _open_workbook(file) as workbook:
        return workbook.sheet_names


def sheet_rows(file: File, sheet: str | None) -> Iterator[Row]:
    """The rows of the named sheet, else of the only visible sheet with anything in it."""
    with _open_workbook(file) as workbook:
        chosen = _only_sheet(file, workbook) if sheet is None else _named_sheet(file, workbook, sheet)
        if chosen is None:
            return iter(())
        _refuse_huge_sheet(file, chosen)
        rows = chosen.to_python(skip_empty_area=False)

    # A workbook stores a repeated text once, so the sizes that its archive declares are only a first check.
    characters = 0
    for values in rows:
        characters += sum(len(value) for value in values if isinstance(value, str))
    file.require_proportion(characters, file.raw.seek(0, io.SEEK_END))
    return (Row(number, _cells(values)) for number, values in enumerate(rows, 1))


@contextmanager
def _open_workbook(file: File) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(file.name):
            stream = file.unpacked()
            if zipfile.is_zipfile(stream):  # as every format but .xls is
                file.as_zip(stream).close()  # opened only to have its size checked
            stream.seek(0)
            with CalamineWorkbook.from_filelike(stream) as workbook:
                yield workbook
    except CalamineError as error:
        raise KindofError(f"{file.name} cannot be read as a workbook ({error}). Save it again as .xlsx.") from None


def _only_sheet(file: File, workbook: "CalamineWorkbook") -> "CalamineSheet | None":
    """The only visible sheet with anything in it, or None if all are empty."""
    from python_calamine import SheetVisibleEnum

    filled = {}
    for metadata in workbook.sheets_metadata:
        if metadata.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            if sheet.height:
                filled[metadata.name] = sheet
    if len(filled) > 1:
        raise KindofError(f"{file.name} has several sheets. Choose one with --sheet: {listed(filled)}.")
    return next(iter(filled.values()), None)


def _named_sheet(file: File, workbook: "CalamineWorkbook", wanted: str) -> "CalamineSheet":
    for name in workbook.sheet_names:
        if name.strip().lower() == wanted.strip().lower():
            return workbook.get_sheet_by_name(name, load_merged_cells=False)
    raise KindofError(f'{file.name} has no sheet "{wanted}". --sheet takes {listed(workbook.sheet_names)}.')


def _refuse_huge_sheet(file: File, sheet: "CalamineSheet") -> None:
    """Every cell from A1 to the last filled one takes memory, so one stray cell far away could use it all."""
    last_row, last_column = sheet.end or (0, 0)
    height = last_row + 1
    width = last_column + 1
    if height * width > SHEET_CELLS:
        raise KindofError(
            f"{file.name} reaches row {height:,} and column {width:,}, which makes over "
            f"{SHEET_CELLS:,} cells. Delete the stray ones, or save the sheet as CSV."
        )


def json_rows(file: File, encoding: str) -> Iterator[Row]:
    """A row of keys, then a row for each record of a JSON Lines file."""
    records = _json_records(file, encoding)
    first_records = list(islice(records, _RECORDS_FOR_KEYS))
    keys = list(dict.fromkeys(chain.from_iterable(record for _, record in first_records)))
    yield Row(1, keys)

    for number, record in chain(first_records, records):
        cells = [_cell_text(record.get(key)) for key in keys]
        # JSON can spell half an emoji, which could never be stored as UTF-8.
        yield Row(number, [cell.encode(errors="ignore").decode() for cell in cells])


def _json_records(file: File, encoding: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each record, with the number of its line."""
    for number, line in enumerate(lines(file, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise KindofError(f"{file.name}, line {number}: not a JSON object. Write one whole {{...}} on each line.")
        yield number, record


def parquet_rows(file: File) -> Iterator[Row]:
    """A row of column names, then a row for each record."""
    import pyarrow
    from pyarrow import parquet

    try:
        with reading(file.name):
            stream = file.unpacked()
            packed_size = stream.seek(0, io.SEEK_END)
            table = parquet.ParquetFile(stream)
            file.require_proportion(_declared_size(table), packed_size)
            yield Row(1, table.schema_arrow.names)

            # Parquet stores a repeated value once, so the size that it declares is only a first check.
            characters = 0
            for number, record in enumerate(_parquet_records(table), 1):
                cells = _cells(record.values())
                characters += sum(map(len, cells))
                file.require_proportion(characters, packed_size)
                yield Row(number, cells)
    except pyarrow.ArrowException as error:
        raise KindofError(f"{file.name} cannot be read as Parquet ({error}). Export it again.") from None


def _declared_size(table: "ParquetFile") -> int:
    """The unpacked bytes that the file's metadata declares, and one more for each cell."""
    size = 0
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        size += group.total_byte_size + group.num_rows * group.num_columns
    return size


def _parquet_records(table: "ParquetFile") -> Iterator[dict[str, object]]:
    for batch in table.iter_batches(_PARQUET_BATCH):
        yield from batch.to_pylist()


def _cells(values: Iterable[object]) -> list[str]:
    return [_cell_text(value) for value in values]


def _cell_text(value: object) -> str:
    """A value of a workbook, JSON or Parquet as text. The items of a list come one to a line."""
    match value:
        case str():
            # The importer puts NUL between passages, so no text may hold one.
            return unicodedata.normalize("NFC", value).replace("\0", " ").strip()
        case None | bytes():
            return ""
        case float() if math.isnan(value):  # pandas writes a missing cell as NaN
            return ""
        case float() if value.is_integer():  # Excel holds the id 17 as 17.0
            return str(int(value))
        case list():
            text = "\n".join(_cells(value)).strip()
            if len(value) == 1 and "," in text:
                # A cell with a line end is split at line ends alone, so "carcinoma, basal" stays one item.
                return text + "\n"
            return text
        case dict():
            return _cell_text(list(value.values()))
    return str(value)
