import zipfile

import pytest
import xlsxwriter

from kindof.engine.datasets.gold_files import read_split
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.errors import KindofError
from kindof.engine.store.store import Store
from kindof.engine.taxonomy.lists.reading import read_list
from kindof.engine.taxonomy.term_lists import TermList, import_list

ROWS = [["term", "remark", "parent"], ["wren", "ask Bo", "bird"], ["dodo", "gone", "bird"], ["teal", "", "duck"]]


def excel(path):
    with xlsxwriter.Workbook(path / "birds.xlsx") as book:
        book.add_worksheet("empty").set_row(1, options={"hidden": True})
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
        sheet.set_row(2, options={"hidden": True})
        sheet.set_column("B:B", options={"hidden": True})
        sheet.set_column("H:XFD", options={"hidden": True})
    return path / "birds.xlsx"


def open_document(path):
    table = '<table:table-column/><table:table-column table:visibility="collapse"/><table:table-column/>'
    for row in ROWS:
        cells = [
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>' for cell in row
        ]
        visibility = "filter" if "dodo" in row else "visible"
        table += f'<table:table-row table:visibility="{visibility}">{"".join(cells)}</table:table-row>'
    with zipfile.ZipFile(path / "birds.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<document><table:table table:name="birds">{table}</table:table></document>')
    return path / "birds.ods"


@pytest.mark.parametrize("save", [excel, open_document])
def test_hidden_rows_and_columns_stay_out_and_the_import_says_so(tmp_path, save):
    path = save(tmp_path)
    table = read_term_table(path)
    assert [table.headings, *table.rows] == [["term", "parent"], ["wren", "bird"], ["teal", "duck"]]
    assert table.reading["notes"] == ["Left out the hidden row 3.", "Left out the hidden column B."]
    assert [entry.term for entry in read_split(path).entries] == ["wren", "teal"]


@pytest.mark.parametrize("cell", ["XFD1048576", "AB900000", "A500000", "ZZ400"])
def test_a_stray_cell_is_refused_by_name(tmp_path, cell):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["term", "wren", "teal"])
        sheet.write(cell, "oops")
    with pytest.raises(KindofError, match=f"a stray cell at {cell},"):
        read_term_table(tmp_path / "a.xlsx")


def test_a_bold_first_row_is_asked_about(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "species", book.add_format({"bold": True}))
        sheet.write_column("A2", ["wren", "teal"])
    with pytest.raises(KindofError, match='"species" could be a header'):
        read_term_table(tmp_path / "a.xlsx")


def test_a_list_knows_which_cells_were_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["term", "code"], ["wren", "250.1"], ["teal", 410]]):
            sheet.write_row(number, 0, row)
    stored = import_list(Store(tmp_path / "store"), read_list(tmp_path / "a.xlsx"))
    assert TermList(stored).numbers == {(1, 1)}
