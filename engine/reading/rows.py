"""Each table format as numbered rows of strings. "null", "NA" and "nan" stay words."""

import csv
import io
import json
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_LINE, SHEET_CELLS
from kindof.engine.reading.files import File, lines, reading

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

_RECORDS_FOR_KEYS = 1000
_BATCH = 256  # records of Parquet, whose size is known only once they are unpacked


class Row(NamedTuple):
    number: int  # the line or sheet row where it starts, for messages
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def delimited_rows(name: str, text: Iterable[str], delimiter: str, strict: bool = True) -> Iterator[Row]:
    csv.field_size_limit(LONGEST_LINE)
    # Unless it is strict, csv lets one stray quotation mark swallow the rows after it.
    reader = csv.reader((line + "\n" for line in text), delimiter=delimiter, skipinitialspace=True, strict=strict)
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
    with _workbook(file) as workbook:
        return workbook.sheet_names


def sheet_rows(file: File, sheet: str | None) -> Iterator[Row]:
    """The named sheet, else the only visible one with anything in it."""
    from python_calamine import SheetVisibleEnum

    with _workbook(file) as workbook:
        load = cache(lambda name: workbook.get_sheet_by_name(name, load_merged_cells=False))
        if sheet is None:
            visible = [each.name for each in workbook.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
            names = [name for name in visible if load(name).height]
            if len(names) > 1:
                raise KindofError(f"{file.name} has several sheets. Choose one with --sheet: {listed(names)}.")
        else:
            names = [name for name in workbook.sheet_names if name.strip().lower() == sheet.strip().lower()]
            if not names:
                raise KindofError(f'{file.name} has no sheet "{sheet}". --sheet takes {listed(workbook.sheet_names)}.')
        last_row, last_column = (names and load(names[0]).end) or (0, 0)
        if (last_row + 1) * (last_column + 1) > SHEET_CELLS:
            raise KindofError(
                f"{file.name} reaches row {last_row + 1:,} and column {last_column + 1:,}, which makes over "
                f"{SHEET_CELLS:,} cells. Delete the stray ones, or save the sheet as CSV."
            )
        values = load(names[0]).to_python(skip_empty_area=False) if names else []
    # A repeated text is stored once.
    characters = sum(len(value) for row in values for value in row if isinstance(value, str))
    file.require_proportion(characters, file.raw.seek(0, io.SEEK_END))
    return (Row(number, [_text(value) for value in row]) for number, row in enumerate(values, 1))


def json_rows(file: File, encoding: str) -> Iterator[Row]:
    """The keys, then the records."""
    records = _json_records(file, encoding)
    head = list(islice(records, _RECORDS_FOR_KEYS))
    keys = list(dict.fromkeys(key for _, record in head for key in record))
    yield Row(1, keys)
    for number, record in chain(head, records):
        # JSON can spell half an emoji, which could never be stored as UTF-8.
        yield Row(number, [_text(record.get(key)).encode(errors="ignore").decode() for key in keys])


def parquet_rows(file: File) -> Iterator[Row]:
    """The column names, then the records."""
    import pyarrow
    from pyarrow import parquet

    try:
        with reading(file.name):
            stream = file.unpacked()
            packed = stream.seek(0, io.SEEK_END)
            table = parquet.ParquetFile(stream)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            # A repeated value is stored once, so the declared size is only a first check.
            declared = sum(group.total_byte_size + group.num_rows * group.num_columns for group in groups)
            file.require_proportion(declared, packed)
            yield Row(1, table.schema_arrow.names)
            records = (record for batch in table.iter_batches(_BATCH) for record in batch.to_pylist())
            size = 0
            for number, record in enumerate(records, 1):
                cells = [_text(value) for value in record.values()]
                file.require_proportion(size := size + sum(map(len, cells)), packed)
                yield Row(number, cells)
    except pyarrow.ArrowException as error:
        raise KindofError(f"{file.name} cannot be read as Parquet ({error}). Export it again.") from None


def listed(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


@contextmanager
def _workbook(file: File) -> Iterator["CalamineWorkbook"]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with reading(file.name):
            stream = file.unpacked()
            if zipfile.is_zipfile(stream):  # all but .xls
                file.as_zip(stream).close()
            stream.seek(0)
            with CalamineWorkbook.from_filelike(stream) as workbook:
                yield workbook
    except CalamineError as error:
        raise KindofError(f"{file.name} cannot be read as a workbook ({error}). Save it again as .xlsx.") from None


def _json_records(file: File, encoding: str) -> Iterator[tuple[int, dict[str, object]]]:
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


def _text(value: object) -> str:
    match value:
        case str():
            return unicodedata.normalize("NFC", value).replace("\0", " ").strip()  # NUL parts passages on import
        case None | bytes():
            return ""
        case float() if value != value:  # pandas writes a missing cell as NaN
            return ""
        case float() if value.is_integer():  # Excel holds the id 17 as 17.0
            return str(int(value))
        case list():
            text = "\n".join(map(_text, value)).strip()
            return text + "\n" * (len(value) == 1 and "," in text)  # shows that its commas part nothing
        case dict():
            return _text(list(value.values()))
    return str(value)
