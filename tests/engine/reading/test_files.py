import bz2
import gzip
import lzma
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.engine.errors import KindofError
from kindof.engine.reading.files import lines, open_file, pieces

TEXT = "café\n\nα-synuclein\n"


def read_lines(path, encoding="utf-8"):
    with open_file(path) as file:
        yield from lines(file, encoding, cut_at=100_000)


def read(folder, name, data, encoding="utf-8"):
    (folder / name).write_bytes(data)
    return list(read_lines(folder / name, encoding))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("plain.txt", TEXT.encode()),
        ("no-last-newline.txt", TEXT.strip().encode()),
        ("windows.txt", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("old-mac.txt", TEXT.replace("\n", "\r").encode()),
        ("unicode.txt", TEXT.encode("utf-16")),
        ("packed.TXT.GZ", gzip.compress(TEXT.encode())),
        ("packed.bz2", bz2.compress(TEXT.encode())),
        ("packed.xz", lzma.compress(TEXT.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_of_saving_gives_the_same_lines(tmp_path, name, data):
    assert read(tmp_path, name, data) == ["café", "", "α-synuclein"]


def test_an_undecodable_byte_is_refused_by_its_line_far_into_the_file(tmp_path):
    data = b"plain\r\n" * 100_000 + "café au lait".encode("cp1252")
    with pytest.raises(KindofError, match=r"old\.txt, line 100001: byte 0xE9 .*--encoding"):
        read(tmp_path, "old.txt", data)
    assert read(tmp_path, "old.txt", data, "windows-1252")[-1] == "café au lait"


def test_characters_and_line_ends_survive_the_edges_of_chunks(tmp_path):
    assert read(tmp_path, "long.txt", "€\r\n".encode() * 300_000) == ["€"] * 300_000


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("paper.txt", b"%PDF-1.4\n1 0 obj", "a PDF"),
        ("texts.7z", b"7z\xbc\xaf\x27\x1c", "Unpack it first"),
        ("photo.txt", b"\x01\x00\x02\xff", "binary data"),
        ("no-bom.txt", "dog".encode("utf-16-le"), "--encoding utf-16le"),
        ("short.gz", gzip.compress(TEXT.encode())[:-9], "cut off"),
        ("short.bz2", bz2.compress(TEXT.encode())[:-9], "cut off"),
        ("short.xz", lzma.compress(TEXT.encode())[:-9], "cut off"),
        ("plain.gz", TEXT.encode(), "misnamed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_whole_text_is_refused_by_name(tmp_path, name, data, message):
    with pytest.raises(KindofError, match=f"{name}.*{message}"):
        read(tmp_path, name, data)


def test_an_unknown_encoding_is_refused(tmp_path):
    with pytest.raises(KindofError, match="--encoding ansi is not known"):
        read(tmp_path, "a.txt", b"dog", "ansi")


def test_a_url_is_only_a_path_that_does_not_exist(tmp_path):
    (tmp_path / "a.txt").write_text("dog")
    with pytest.raises(KindofError, match="does not exist"):
        list(read_lines(Path((tmp_path / "a.txt").as_uri())))


def test_a_corpus_on_one_line_is_never_held_whole(tmp_path):
    read(tmp_path, "imports.txt", b"first")
    (tmp_path / "line.txt").write_text("Otters swim. " * 1_500_000)
    tracemalloc.start()
    otters = sum(line.count("Otters") for line in read_lines(tmp_path / "line.txt"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert otters == 1_500_000
    assert peak < 10_000_000


def test_pieces_end_at_a_sentence_else_at_a_space_else_anywhere():
    assert pieces("Go on. We are all here abcdefghijklmn", 12) == [
        "Go on. ",
        "We are all ",
        "here ",
        "abcdefghijkl",
        "mn",
    ]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("ab. \t"), st.integers(1, 9))
def test_pieces_lose_nothing_and_keep_within_the_limit(text, longest):
    parts = pieces(text, longest)
    assert "".join(parts) == text
    assert max(map(len, parts)) <= longest
