import gzip
import json
import stat
import zipfile
from collections import namedtuple

import pyarrow
import pytest
import xlsxwriter
from pyarrow import parquet

from kindof.engine.errors import KindofError
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.reading.preview import offer
from kindof.engine.reading.roles import CORPUS
from kindof.engine.reading.tables import sheet_names

JAM = "The printer jams, then beeps."
DARK = "My screen went dark at noon."
RECORDS = [{"id": 17, "notes": JAM}, {"id": 18, "notes": None}, {"id": 19, "notes": DARK}]
BY_ID = [(JAM, "17"), (DARK, "19")]
Read = namedtuple("Read", "text source")


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return write


def read(*paths, **options):
    return [Read(passage.text, passage.source) for passage in Passages(paths, ReadOptions(**options))]


def texts(*paths, **options):
    return [passage.text for passage in read(*paths, **options)]


def table_columns(path):
    return list(offer([path], CORPUS, "utf-8", None, None).columns)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


def test_a_folder_is_read_in_order_without_its_litter(write, tmp_path):
    for name in ["b.txt", "a/deep.txt", ".git/config", ".DS_Store", "Thumbs.db", "~$open.xlsx"]:
        write(f"texts/{name}", f"in {name}")
    assert read(tmp_path / "texts") == [("in a/deep.txt", "a/deep.txt"), ("in b.txt", "b.txt")]


def test_a_zip_is_read_like_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("b.txt.gz", gzip.compress(b"second"))
        archive.writestr("a/one.csv", "id,text\n1,first")
        archive.writestr("__MACOSX/._b.txt", b"\0\5")
        archive.write(workbook(tmp_path / "c.xlsx", only=[["text"], ["third"]]), "c.xlsx")
    assert read(tmp_path / "all.zip") == [
        ("first", "all.zip/a/one.csv"),
        ("second", "all.zip/b.txt.gz"),
        ("third", "all.zip/c.xlsx"),
    ]


def test_members_of_a_zip_reach_nothing_outside_it(write, tmp_path):
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    path = write("deep/er/all.zip", b"")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("../../up.txt", "inside")
        archive.writestr(link, str(write("private.txt", "outside")))
    before = set(tmp_path.rglob("*"))
    assert texts(path) == ["inside"]
    assert set(tmp_path.rglob("*")) == before


def test_escaped_json_is_read_like_plain_text(write):
    assert texts(write("t.jsonl", r'{"text": "cafe\u0301 \u0000 noir"}')) == ["caf\u00e9 noir"]


def test_repeats_count_once_across_files_unless_kept(write):
    paths = [write("a.txt", "Hello\nSent from my phone"), write("b.csv", 'text\n"Goodbye\n\nSent from  my phone"')]
    passages = Passages(paths, ReadOptions())
    assert [passage.text for passage in passages] == ["Hello", "Sent from my phone", "Goodbye"]
    assert passages.repeats == 1
    assert len(read(*paths, keep_repeats=True)) == 4


def test_progress_rises_to_the_bytes_on_disk(write):
    paths = [write(f"{name}.txt", "".join(f"{name} {n} {'word ' * 60}\n" for n in range(3000))) for name in "ab"]
    passages = Passages(paths, ReadOptions())
    steps = [passages.done for _ in passages]
    assert steps == sorted(steps)
    assert 0 < steps[0] < passages.total / 2
    assert passages.done == passages.total == sum(path.stat().st_size for path in paths)


def test_a_corpus_on_one_line_comes_in_whole_sentences(write):
    line = " ".join(f"Otter {number} swims." for number in range(30_000))
    passages = texts(write("line.txt", line))
    assert " ".join(passages) == line
    assert all(len(text) <= 10_000 and text.endswith("swims.") for text in passages)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("comma.csv", f'id,notes\n17,"{JAM}"\n18,\n19,{DARK}\n'),
        ("semicolon.csv", f"Tickets, May\n\n ID ; Notes\n17;{JAM}\n;\n19;{DARK}\n"),
        ("grouped.csv", f'Ticket,,Details\nid,day,notes\n17,1,"{JAM}"\n19,2,{DARK}\n'),
        ("joined.tsv", f"id\tnotes\n17\t{JAM}\nid\tnotes\n19\t{DARK}\n"),
        ("records.jsonl", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_the_evident_text_column_is_read_with_its_ids(write, name, text):
    assert read(write(name, text), id_column="id") == BY_ID


def test_parquet_and_excel_give_the_same_passages(tmp_path):
    parquet.write_table(pyarrow.Table.from_pylist(RECORDS), tmp_path / "t.parquet")
    rows = [["Tickets"], [], ["id", "notes"], *(record.values() for record in RECORDS)]
    book = workbook(tmp_path / "t.xlsx", empty=[], tickets=rows)
    assert read(tmp_path / "t.parquet", id_column="id") == read(book, id_column="id") == BY_ID


def test_one_of_several_sheets_must_be_chosen(tmp_path):
    book = workbook(tmp_path / "t.xlsx", May=[["text"], [JAM]], June=[["text"], [DARK]])
    assert sheet_names(book) == ["May", "June"]
    assert texts(book, sheet="june") == [DARK]
    with pytest.raises(KindofError, match='--sheet: "May", "June"'):
        read(book)
    with pytest.raises(KindofError, match='no sheet "July"'):
        read(book, sheet="July")


def test_two_text_columns_must_be_chosen(write):
    path = write("t.tsv", f"Export\nid\tproblem\tanswer\n1\t{JAM}\t{DARK}")
    assert table_columns(path) == ["id", "problem", "answer"]
    assert texts(path, columns=("Answer", "problem")) == [DARK, JAM]
    with pytest.raises(KindofError, match=r'--column text=HEADING. It has "id", "problem", "answer"'):
        read(path)


def test_plain_text_has_no_columns_or_sheets(write):
    path = write("t.txt", "id,text\n1,dog")
    assert table_columns(path) == sheet_names(path) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"text\n{JAM}\n{JAM[4:]}\nnull\n", [JAM, JAM[4:], "null"]),
        (f'1,"{JAM}"\n2,{DARK}\n', [JAM, DARK]),
        (f"{DARK}\n\nThanks\n", [DARK, "Thanks"]),
    ],
    ids=["one column with commas", "no header", "a short row is no header"],
)
def test_no_row_or_part_of_one_is_lost(write, text, expected):
    assert texts(write("t.csv", text)) == expected


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("t.csv", f"id,text\n1,{DARK}\n2,{JAM}", {}, "line 3: 3 cells, but the first row has 2"),
        ("t.csv", f'id,text\n1,"{DARK}\n2,{DARK}', {}, "line 2: a cell opens with a quotation mark"),
        ("t.csv", "id,text\n1,dog", {"columns": ("body",)}, 'no column "body"'),
        ("t.csv", "text,text\ncat,dog", {"columns": ("text",)}, '2 columns named "text"'),
        ("t.txt", "dog", {"columns": ("body",)}, "need a table"),
        ("t.json", '[\n{"text": "dog"}\n{"text": "cat"}]', {}, "line 3: not a JSON object"),
        pytest.param("t.jsonl", '{"text": ' + "[" * 900 + "]" * 900 + "}", {}, "line 1: .* too deeply", id="deep"),
        pytest.param("t.json", "[" * 200_000, {}, "too deeply", id="deeper"),
        ("t.png", b"\x89PNG\r\n\x1a\n\0", {}, "it is an image"),
        ("t.csv", b"\xff\xd8\xff\xe0", {"encoding": "windows-1252"}, "it is an image"),
        ("t.xlsx", b"GIF89a\0", {}, "it is an image"),
        ("t.txt", "A title\nMénière's disease", {"encoding": "windows-1252"}, 'line 2: this file is UTF-8.*"é"'),
        ("t.txt", " \n\n", {}, "no text"),
        ("t.zip", "PK", {}, "cut off"),
        ("t.xlsx", "PK", {}, "cannot be read as a workbook"),
        ("t.parquet", "PAR1", {}, "cannot be read as Parquet"),
    ],
)
def test_what_cannot_be_read_faithfully_is_refused(write, name, text, options, message):
    with pytest.raises(KindofError, match=message):
        read(write(name, text), **options)


def test_a_missing_file_is_refused_before_any_reading(write, tmp_path):
    with pytest.raises(KindofError, match=r"gone\.txt does not exist"):
        Passages([write("a.txt", "dog"), tmp_path / "gone.txt"], ReadOptions())


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("Export, May 2024\nid,author,text\n1,Ann,The printer is broken.\n", ["The printer is broken."]),
        ("Printer broken\nCannot log in\n", ["Printer broken", "Cannot log in"]),
        (
            'Nr;Inhalt\n1;"Hallo Ann,\nes geht, wie es soll.\nDanke, Bo"\n',
            ["Hallo Ann,", "es geht, wie es soll.", "Danke, Bo"],
        ),
    ],
)
def test_titles_short_texts_and_commas_in_quoted_cells_mislead_no_table(tmp_path, table, expected):
    (tmp_path / "tickets.csv").write_text(table)
    assert [passage.text for passage in Passages([tmp_path / "tickets.csv"], ReadOptions())] == expected


def test_a_table_saved_as_unicode_text_is_not_read_as_prose(tmp_path):
    (tmp_path / "tickets.txt").write_text("Owner\tText\nAnn\tThe printer is broken.\n", "utf-16")
    with pytest.raises(KindofError, match=r"line 1: .* \.tsv"):
        list(Passages([tmp_path / "tickets.txt"], ReadOptions()))


@pytest.mark.parametrize("items", [[{"text": JAM}, {"text": DARK}], [JAM, DARK]])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_gives_a_passage_for_each_item(write, items, indent):
    assert texts(write("t.json", json.dumps(items, indent=indent))) == [JAM, DARK]


def test_a_key_that_was_asked_for_is_read_however_late_it_first_appears(write):
    records = [{"text": f"Line {number}."} for number in range(1500)] + [{"text": JAM, "Reply": DARK}]
    path = write("t.jsonl", "\n".join(map(json.dumps, records)))
    assert texts(path, columns=("text", "reply"))[-2:] == [JAM, DARK]
    with pytest.raises(KindofError, match='has the key "answer"'):
        texts(path, columns=("text", "answer"))


@pytest.mark.parametrize(("name", "separator"), [("t.tsv", "\t"), ("t.csv", ",")])
def test_a_cell_may_start_with_a_quotation(write, name, separator):
    table = 'id;text\n1;"Jammed" is all it "says"\n2;"He wrote ""no""\n""yes"" later"'.replace(";", separator)
    assert texts(write(name, table)) == ['"Jammed" is all it "says"', 'He wrote "no"', '"yes" later']


@pytest.mark.parametrize("cell", ["TCK-{}", "{}.5", "2024-05-01 10:{}", "https://example.org/page{}"])
def test_a_column_of_ids_or_numbers_is_no_text(write, cell):
    path = write("t.csv", "key,text\n" + "".join(f"{cell.format(number)},{DARK}\n" for number in range(30)))
    with pytest.raises(KindofError, match='"key" holds ids or numbers'):
        read(path, columns=("key",))


def test_columns_are_chosen_by_role_and_the_header_by_its_line(write):
    path = write("t.csv", f"Ann,Paper jam\nBo,{DARK}")
    assert texts(path) == [DARK]
    assert read(path, columns=("text=column 2", "id=column 1"), header=0) == [("Paper jam", "Ann"), (DARK, "Bo")]
