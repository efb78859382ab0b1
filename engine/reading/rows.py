"""CSV, JSON and Parquet as numbered rows of strings. "null", "NA" and "nan" stay words."""

import csv
import io
import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_LINE, TABLE_ROWS
from kindof.engine.reading.files import File, UnreadableError, decoded_chunks, reading, split_lines
from kindof.engine.reading.roles import heading, listed

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

_RECORDS_FOR_KEYS = 1000  # the keys of so many JSON records become the table's columns
_TAB_WIDTH = 4
_PARQUET_BATCH = 256  # records; few, as their size is known only once they are unpacked


class Row(NamedTuple):
    number: int  # the line or sheet row where it starts, for messages
    cells: list[str]
    numbers: frozenset[int] = frozenset()  # the columns in which a workbook has a number, and not text
    style: str = ""  # in a workbook, which format its first cell has
    indent: int = 0  # the spaces before its first text

    def cell(self, column: int) -> str:
        """The cell in a column; empty if the row ends before it."""
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return len(self.cells) - self.cells.count("")

    @property
    def start(self) -> tuple[int, int]:
        """Where its text starts: in which column, and after how many spaces."""
        return next((place for place, cell in enumerate(self.cells) if cell), 0), self.indent


def indent_of(text: str) -> int:
    """The width of the white space before a text."""
    return len(text[: len(text) - len(text.lstrip())].expandtabs(_TAB_WIDTH))


def delimited_rows(name: str, text: Iterable[str], delimiter: str, strict: bool = True) -> Iterator[Row]:
    """The rows in lines of CSV or TSV. Unless `strict`, one stray quotation mark swallows the rows after it."""
    csv.field_size_limit(LONGEST_LINE)
    row_lines: list[str] = []  # the reader drops the spaces that start a row

    def ended_lines() -> Iterator[str]:
        for line in _requoted(text, delimiter):
            row_lines.append(line)
            yield line + "\n"

    reader = csv.reader(ended_lines(), delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            indent = indent_of(row_lines[0].lstrip(delimiter).removeprefix('"'))
            row_lines.clear()
            yield Row(number, [cell.strip() for cell in cells], indent=indent)
            number = reader.line_num + 1
    except csv.Error:
        raise KindofError(
            f"{name}, line {number}: a cell opens with a quotation mark and does not end with one. "
            'Put the whole cell in quotation marks, and double those inside it ("").'
        ) from None


def _requoted(text: Iterable[str], delimiter: str) -> Iterator[str]:
    """The lines, in which a cell that only starts with a quotation, as `"big" data` does, is quoted whole."""
    starts_with_quotation = re.compile(
        rf'"(?<![^{delimiter}]")[^"{delimiter}]+"(?![,;]")[^"{delimiter}][^{delimiter}]*'
    )
    for line in text:
        if '"' in line:
            line = starts_with_quotation.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', line)
        yield line


def json_rows(file: File, encoding: str, wanted: Sequence[str], streamed: bool) -> Iterator[Row]:
    """A row of keys, then a row for each record.

    The keys of a `streamed` file are those of its first records, and the `wanted` ones, wherever they first appear.
    """
    records = _json_records(file, encoding)
    first_records = list(islice(records, _RECORDS_FOR_KEYS if streamed else TABLE_ROWS + 1))
    keys = list(dict.fromkeys(chain.from_iterable(record for _, record in first_records)))
    late_keys = []
    if len(first_records) == _RECORDS_FOR_KEYS and streamed:
        late_keys = [name for name in wanted if heading(name) not in map(heading, keys)]
    yield Row(1, keys + late_keys)

    unseen = list(late_keys)
    for number, record in chain(first_records, records):
        values = [record.get(key) for key in keys]
        if late_keys:
            by_heading = {heading(key): value for key, value in record.items()}
            values += [by_heading.get(heading(key)) for key in late_keys]
            unseen = [key for key in unseen if heading(key) not in by_heading]
        try:
            cells = _cells(values)
        except RecursionError:
            raise _too_deep(f"{file.name}, line {number}") from None
        # JSON can spell half an emoji, which could never be stored as UTF-8.
        yield Row(number, [cell.encode(errors="ignore").decode() for cell in cells])
    if unseen:
        raise KindofError(f'No record of {file.name} has the key "{unseen[0]}". The first have {listed(keys)}.')


def _json_records(file: File, encoding: str) -> Iterator[tuple[int, dict[str, object]]]:
    """Each record of an array or of JSON Lines, with its number in the one or its line in the other."""
    chunks = decoded_chunks(file, encoding)
    first_chunk = next(chunks)
    chunks = chain([first_chunk], chunks)
    if first_chunk.text.lstrip().startswith("["):
        items = _parsed("".join(chunk.text for chunk in chunks), file.name, first_line=1)
        for number, item in enumerate(items, 1):
            yield number, item if isinstance(item, dict) else {"text": item}
        return

    for number, line in enumerate(split_lines(file, chunks), 1):
        if line.strip():
            record = _parsed(line, file.name, number)
            if not isinstance(record, dict):
                raise _not_records(file.name, number)
            yield number, record


def _parsed(text: str, name: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise _too_deep(f"{name}, line {first_line}") from None
    except ValueError as error:
        raise _not_records(name, first_line + getattr(error, "lineno", 1) - 1) from None


def _not_records(name: str, line: int) -> KindofError:
    return KindofError(f"{name}, line {line}: not a JSON object. Write one whole {{...}} on each line, or one array.")


def _too_deep(where: str) -> KindofError:
    return KindofError(f"{where}: the JSON is nested too deeply to be read. Give records whose values are text.")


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
        raise UnreadableError(f"{file.name} cannot be read as Parquet ({error}). Export it again.") from None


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
    return [cell_text(value) for value in values]


def cell_text(value: object) -> str:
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
            return cell_text(list(value.values()))
    return str(value)
