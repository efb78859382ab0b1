"""Documents in folders and archives, read by the parsers' own processes."""

import gzip
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from kindof.engine import limits
from kindof.engine.errors import KindofError
from kindof.engine.reading.documents import formats, parsers
from kindof.engine.reading.passages import Passages, ReadOptions
from kindof.engine.reading.preview import preview

SAMPLES = Path(__file__).parents[5] / "shared/data/documents"
LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def folder_of(tmp_path, files):
    folder = tmp_path / "texts"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(path):
    stream = Passages([path], ReadOptions())
    return [passage[:2] for passage in stream], stream


def test_what_cannot_be_read_is_left_out_of_a_folder_with_its_reason(tmp_path, make):
    page = [make.line(700, "Bees sting.")]
    unreadable = {
        "cut.docx": (make.docx("")[:90], "It is cut off"),
        "cut.xlsx": (b"PK\x03\x04", "It "),
        "cut.zip": (b"PK\x03\x04", "It is cut off"),
        "data.bin": (b"\xfe\x01\x00", "Line 1: binary data"),
        "empty.pdf": (b"", "It is empty"),
        "locked.pdf": (make.pdf(page, trailer=LOCK), "It is encrypted"),
        "old.md": ("café".encode("cp1252"), "Line 1: byte 0xE9"),
        "photo.png": (b"\x89PNG", "It is not text: it is an image"),
        "scan.pdf": (make.pdf([]), "It has no text, only pictures"),
        "site.css": ("p {}", "It is a script or a style sheet"),
    }
    files = {name: content for name, (content, _) in unreadable.items()}
    files |= {"a.pdf": make.pdf(page), "b.txt": "Plain.", "w.md.gz": gzip.compress(b"# Wax")}
    files["x.zip"] = make.zipped({"a.rtf": "no", "b.html": "<p>Honey", "c.zip": "PK"})
    passages, stream = read(folder_of(tmp_path, files))

    assert passages == [
        ("Bees sting.", "a.pdf, page 1"),
        ("Plain.", "b.txt"),
        ("Wax", "w.md.gz, Wax"),
        ("Honey", "x.zip/b.html"),
    ]
    assert [name for name, _ in stream.left_out] == [*unreadable, "x.zip/a.rtf", "x.zip/c.zip"]
    for (_, reason), (_, start) in zip(stream.left_out, unreadable.values(), strict=False):
        assert reason.startswith(start)
    assert stream.done == stream.total


def test_a_sole_files_reason_is_the_error_and_a_large_file_is_not_parsed(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "MARKUP_MEGABYTES", 1)
    with pytest.raises(KindofError, match=r"^big\.html: It is over 1 MB"):
        read(folder_of(tmp_path, {"big.html": "a" * 1_000_001}) / "big.html")


def test_a_question_about_a_table_still_stops_a_folder(tmp_path):
    table = "title,body\nThe printer jams again today,It jams and then it beeps\n"
    with pytest.raises(KindofError, match="which columns hold the text"):
        read(folder_of(tmp_path, {"a.txt": "Plain.", "b.csv": table}))


def test_a_parser_that_hangs_or_crashes_loses_only_its_document(tmp_path, monkeypatch):
    program = """
import os, re
from kindof.engine.reading.documents import parsing
def read(document):
    if document.content == b"hang":
        re.fullmatch("(a+)+b", "a" * 99)  # holds the interpreter's lock
    if document.content == b"crash":
        os._exit(139)
    return [parsing.Block(document.name)]
parsing.read_document = read
parsing.main()
"""
    monkeypatch.setattr(parsers, "_COMMAND", [sys.executable, "-c", program])
    monkeypatch.setattr(limits, "DOCUMENT_SECONDS", 0.5)
    monkeypatch.setattr(limits, "DOCUMENT_SECONDS_PER_MEGABYTE", 0)
    passages, stream = read(folder_of(tmp_path, {"a.pdf": "hang", "b.pdf": "x", "c.pdf": "crash", "d.pdf": "x"}))
    assert [text for text, _ in passages] == ["b.pdf", "d.pdf"]
    assert stream.left_out[0].reason.startswith("Reading it took over")
    assert stream.left_out[1].reason.startswith("It crashed")


def test_no_parser_opens_an_address_or_a_file_that_a_document_names(tmp_path, make):
    secret = tmp_path / "secret.txt"
    secret.write_text("Hidden words")
    with socket.create_server(("127.0.0.1", 0)) as server:
        files = {}
        for number, target in enumerate([secret.as_uri(), f"http://127.0.0.1:{server.getsockname()[1]}/a"]):
            entity = f'<!DOCTYPE d SYSTEM "{target}" [<!ENTITY e SYSTEM "{target}">]>'
            page = f'{entity}<p>Bees &e;<img src="{target}"><iframe src="{target}"></iframe>'
            link = f'<Relationship Id="x" Type="{RELATIONS}/aFChunk" Target="{target}" TargetMode="External"/>'
            body = '<w:p><w:r><w:t>Bees &e;</w:t></w:r></w:p><w:altChunk r:id="x"/>'
            section = f'<text:section><text:section-source xlink:href="{target}"/></text:section>'
            files |= {
                f"{number}.xhtml": page,
                f"{number}.md": f"Bees ![a]({target})\n\n{{% include {target} %}}",
                f"{number}.epub": make.epub({"a.xhtml": page}, entity),
                f"{number}.docx": make.docx(body, entity, [link]),
                f"{number}.odt": make.odt(f"<text:p>Bees &e;</text:p>{section}", entity),
                f"{number}.rtf": rf'{{\rtf1 Bees {{\field{{\*\fldinst INCLUDETEXT "{target}"}}}}\par}}',
                f"{number}.pdf": make.pdf([make.line(700, "Bees")]).replace(
                    b"/Length", f"/F({target})/Length".encode()
                ),
                f"{number}.pptx": make.zipped({"[Content_Types].xml": f"{entity}<Types>&e;</Types>"}),
            }
        passages, _ = read(folder_of(tmp_path, files))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert passages
    assert "Hidden" not in str(passages)


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    folder = folder_of(tmp_path, {"a.html": "Bees"})
    script = tmp_path / "script.py"
    script.write_text(
        "import pathlib, sys\nfrom kindof.engine.reading.passages import *\n"
        "print([passage.text for passage in Passages([pathlib.Path(sys.argv[1])], ReadOptions())])"
    )
    assert subprocess.check_output([sys.executable, script, folder], text=True) == "['Bees']\n"


def test_a_preview_shows_what_would_be_left_out(tmp_path):
    previewed = preview([folder_of(tmp_path, {"a.html": "<h1>Bees</h1>", "b.png": "x"})], ReadOptions())
    assert [passage.source for passage in previewed.first] == ["a.html, Bees"]
    assert [name for name, _ in previewed.left_out] == ["b.png"]


@pytest.mark.slow
@pytest.mark.skipif(not SAMPLES.exists(), reason="needs ../shared/data")
def test_real_documents():
    textbook = list(Passages([SAMPLES / "astronomy.zip"], ReadOptions()))
    assert sum(bool(passage.defines) for passage in textbook) >= 320
    text = " ".join(passage.text for passage in textbook)
    assert not [markup for markup in ("x201D", "data-align", "mrow", "{:", "</", "](", "http") if markup in text]

    pdf, word = (read(SAMPLES / f"dcat-ap-2.1.1.{suffix}")[0] for suffix in ("pdf", "docx"))
    assert sum(len(text.split()) for text, _ in pdf) == pytest.approx(sum(len(text.split()) for text, _ in word), 0.15)
