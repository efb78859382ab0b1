"""The limits are scaled down here, so that the files stay small."""

import bz2
import gzip
import lzma
import random
import zipfile
from dataclasses import replace

import pyarrow
import pytest
import xlsxwriter
from pyarrow import parquet

from kindof.engine.datasets import columns
from kindof.engine.datasets.gold_files import read_split
from kindof.engine.datasets.pair_files import read_pairs
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file
from kindof.engine.reading.folders import members
from kindof.engine.reading.rows import parquet_rows
from kindof.engine.reading.workbooks import read_sheet

ALLOWANCE = 1_000_000
ENDLESS = b"a\n" * ALLOWANCE
ORDINARY = "\n".join(map(str, random.Random(0).choices(range(10**9), k=ALLOWANCE // 5))).encode()


def read(path, reader):
    with open_file(path) as file:
        return list(reader(replace(file, allowance=ALLOWANCE)))


def text(file):
    return lines(file, "utf-8")


def archive(file):
    all_lines = []
    for member in members(file):
        all_lines += text(member.file)
    return all_lines


def zipped(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=6) as packed:
        for name, content in contents.items():
            packed.writestr(name, content)
    return path


@pytest.mark.parametrize(("name", "module"), [("a.gz", gzip), ("a.bz2", bz2), ("a.xz", lzma)])
def test_a_small_file_that_unpacks_hugely_is_refused(tmp_path, name, module):
    (tmp_path / name).write_bytes(module.compress(b"a" * 2 * ALLOWANCE))
    with pytest.raises(KindofError, match=f"{name} unpacks to more than 200 times"):
        read(tmp_path / name, text)


def test_ordinary_text_may_be_any_size_and_a_small_text_may_repeat_itself(tmp_path):
    for content in (ORDINARY, ENDLESS[: ALLOWANCE // 2].strip()):
        packed = gzip.compress(content, 1)
        (tmp_path / "a.gz").write_bytes(packed)
        expected = content.decode().split("\n")
        assert read(tmp_path / "a.gz", text) == expected
        assert read(zipped(tmp_path / "a.zip", {"a.gz": packed, "b.txt": "end"}), archive) == [*expected, "end"]


@pytest.mark.parametrize(
    "contents",
    [
        lambda: {f"{number}.txt": ENDLESS[: ALLOWANCE // 2] for number in range(4)},
        lambda: {f"{number}.gz": gzip.compress(ENDLESS[: ALLOWANCE // 2]) for number in range(4)},
    ],
    ids=["members", "packed members"],
)
def test_the_members_of_a_zip_count_together(tmp_path, contents):
    with pytest.raises(KindofError, match="unpacks to more than"):
        read(zipped(tmp_path / "a.zip", contents()), archive)


def test_workbooks_and_parquet_that_unpack_hugely_are_refused(tmp_path):
    cells = ["word " * 6000] * 100
    parquet.write_table(pyarrow.table({"text": cells}), tmp_path / "a.parquet", compression="zstd")
    with xlsxwriter.Workbook(tmp_path / "repeats.xlsx") as book:
        book.add_worksheet().write_column(0, 0, cells)
    with pytest.raises(KindofError, match="unpacks to more than"):
        read(tmp_path / "a.parquet", parquet_rows)
    for path in (tmp_path / "repeats.xlsx", zipped(tmp_path / "a.xlsx", {"xl/workbook.xml": ENDLESS})):
        with pytest.raises(KindofError, match="unpacks to more than"):
            read(path, lambda file: read_sheet(file, None))


@pytest.mark.parametrize("reader", [read_term_table, read_split, read_pairs, lambda path: read_split(path, path)])
def test_a_file_of_too_many_rows_is_refused(tmp_path, monkeypatch, reader):
    monkeypatch.setattr(columns, "TABLE_ROWS", 3)
    (tmp_path / "a.txt").write_text("dog\tanimal\n" * 4)
    with pytest.raises(KindofError, match=r"a\.txt has over 3 rows"):
        reader(tmp_path / "a.txt")
