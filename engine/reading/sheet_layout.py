"""What calamine does not tell of a sheet: what is hidden, and how far its cells reach before memory is spent on them.

Both come from one streaming pass over the XML of an .xlsx or .ods file. Rows and columns are counted from 0.
"""

import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

_TRUE = ("1", "true")
_LETTERS = 26
_LAST_COLUMN = 16_384  # of Excel and LibreOffice


@dataclass
class Layout:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    styles: dict[int, str] = field(default_factory=dict)  # of each row's first filled cell, in .xlsx files
    filled: int = 0  # cells
    height: int = 0
    width: int = 0
    lowest: tuple[int, int] = (0, 0)  # the row and column of a cell in the last row
    rightmost: tuple[int, int] = (0, 0)

    def add_cells(self, rows: range, columns: range) -> None:
        self.filled += len(rows) * len(columns)
        corner = (rows.stop - 1, columns.stop - 1)
        if rows.stop > self.height:
            self.height = rows.stop
            self.lowest = corner
        if columns.stop > self.width:
            self.width = columns.stop
            self.rightmost = corner


def column_letters(column: int) -> str:
    before, last = divmod(column, _LETTERS)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def read_layout(archive: zipfile.ZipFile, sheet: str) -> Layout | None:
    """None for a format that keeps its sheets in something other than XML."""
    parts = archive.namelist()
    scan: _ExcelScan | _OpenDocumentScan
    if "xl/workbook.xml" in parts:
        scan = _ExcelScan()
        part = _excel_part(archive, sheet)
    else:
        scan = _OpenDocumentScan(sheet)
        part = "content.xml"
    if part not in parts:
        return None

    parser = expat.ParserCreate()
    parser.StartElementHandler = scan.start
    with archive.open(part) as stream:
        parser.ParseFile(stream)
    return scan.layout


def _excel_part(archive: zipfile.ZipFile, sheet: str) -> str:
    """The member of the archive that holds the sheet."""
    relations = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target_by_id = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    for entry in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        for attribute, value in entry.items():
            if entry.get("name") == sheet and attribute.endswith("}id"):
                target = target_by_id[value]
                return target[1:] if target.startswith("/") else f"xl/{target}"
    return ""


class _ExcelScan:
    """A row or cell that does not say where it is follows the one before."""

    def __init__(self) -> None:
        self.layout = Layout()
        self._row = -1
        self._column = -1
        self._style = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "c":
                letters = attributes.get("r", "").rstrip("0123456789")
                self._column = _column_number(letters) if letters else self._column + 1
                self._style = attributes.get("s", "")
            case "v" | "is":
                self.layout.styles.setdefault(self._row, self._style)
                self.layout.add_cells(range(self._row, self._row + 1), range(self._column, self._column + 1))
            case "row":
                self._row = int(attributes["r"]) - 1 if "r" in attributes else self._row + 1
                self._column = -1
                if attributes.get("hidden") in _TRUE:
                    self.layout.hidden_rows.append(range(self._row, self._row + 1))
            case "col" if attributes.get("hidden") in _TRUE:
                last = min(int(attributes["max"]), _LAST_COLUMN)
                self.layout.hidden_columns.append(range(int(attributes["min"]) - 1, last))


class _OpenDocumentScan:
    """All sheets are in one file, and one element can stand for many rows or columns."""

    def __init__(self, sheet: str) -> None:
        self.layout = Layout()
        self._sheet = sheet
        self._is_in_sheet = False
        self._rows = range(0)
        self._columns = range(0)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._is_in_sheet = attributes.get("table:name") == self._sheet
        if not self._is_in_sheet:
            return

        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table-row":
            self._rows = _following(self._rows, attributes.get("table:number-rows-repeated", "1"))
            self._columns = range(0)
            if is_hidden:
                self.layout.hidden_rows.append(self._rows)
        elif tag in ("table:table-column", "table:table-cell", "table:covered-table-cell"):
            self._columns = _following(self._columns, attributes.get("table:number-columns-repeated", "1"))
            if is_hidden:
                self.layout.hidden_columns.append(self._columns)
            if "office:value-type" in attributes:
                self.layout.add_cells(self._rows, self._columns)


def _following(earlier: range, count: str) -> range:
    return range(earlier.stop, earlier.stop + int(count))


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = _LETTERS * number + ord(letter) - ord("A") + 1
    return number - 1
