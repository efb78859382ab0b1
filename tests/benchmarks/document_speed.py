"""Times reading documents against their libraries alone, and measures memory from 100 to 10,000 files.

    python tests/benchmarks/document_speed.py DATA/documents [speed|memory]

The bare library extracts each file in turn, in a process of its own. Both sides pay for starting Python.
"""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

COPIES = 20
READ = """
import resource, sys
from pathlib import Path
from kindof.engine.reading.passages import Passages, ReadOptions
for passage in Passages([Path(sys.argv[1])], ReadOptions()):
    pass
print(*(resource.getrusage(who).ru_maxrss // 1024 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
"""
BARE = {
    "pdf": ("import pypdfium2", "[page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)]"),
    "docx": ("import anydoc", "anydoc.to_markdown_bytes(path.read_bytes())"),
    "md": (
        "from markdown_it import MarkdownIt; from selectolax.lexbor import LexborHTMLParser as Page;"
        "markdown = MarkdownIt().enable('table')",
        "Page(markdown.render(path.read_text())).text()",
    ),
    "html": ("from selectolax.lexbor import LexborHTMLParser as Page", "Page(path.read_bytes()).text()"),
}


def run(program, folder):
    """Seconds on the clock, seconds of all processors, and what the program printed."""
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", program, folder], text=True)
    return time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used, printed


def contents(samples, kind):
    if kind in ("pdf", "docx"):
        return [(samples / f"dcat-ap-2.1.1.{kind}").read_bytes()] * COPIES
    with zipfile.ZipFile(samples / "astronomy.zip") as book:
        chapters = [book.read(name) for name in book.namelist() if name.endswith(".md")]
    if kind == "md":
        return chapters
    from markdown_it import MarkdownIt

    return [MarkdownIt().render(chapter.decode()).encode() for chapter in chapters]


def speed(samples):
    for kind, (setup, extract) in BARE.items():
        bare = f"import sys, pathlib; {setup}\nfor path in pathlib.Path(sys.argv[1]).iterdir(): {extract}"
        with tempfile.TemporaryDirectory() as folder:
            for number, content in enumerate(contents(samples, kind)):
                Path(folder, f"{number}.{kind}").write_bytes(content)
            bare_clock, bare_used, _ = run(bare, folder)
            clock, used, _ = run(READ, folder)
        print(
            f"{kind}: clock {clock:.2f} s against {bare_clock:.2f} s ({clock / bare_clock:.2f}x), "
            f"processors {used:.2f} s against {bare_used:.2f} s ({used / bare_used:.2f}x)"
        )


def memory():
    for count in (100, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                paragraphs = (f"<p>Hive {number} has frame {frame}. " + "Bees build comb. " * 20 for frame in range(10))
                Path(folder, f"{number}.html").write_text("".join(paragraphs))
            clock, _, printed = run(READ, folder)
        reader, parser = printed.split()
        print(f"{count:,} files: {clock:.1f} s, {reader} MB in the reader, at most {parser} MB in a parser")


if __name__ == "__main__":
    if "memory" not in sys.argv[2:]:
        speed(Path(sys.argv[1]))
    if "speed" not in sys.argv[2:]:
        memory()
