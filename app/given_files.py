"""Small files that a visitor uploads for use at once. The engine's readers take paths, so each is written out."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import Protocol

from kindof.engine.datasets.gold_files import read_terms
from kindof.engine.errors import KindofError
from kindof.engine.text.tables import sheet_names

MAX_TERMS = 10_000


class Upload(Protocol):
    name: str

    def getvalue(self) -> bytes: ...


@contextmanager
def on_disk(upload: Upload) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, PureWindowsPath(upload.name).name.strip(".") or "upload")
        path.write_bytes(upload.getvalue())
        yield path


def sheets(upload: Upload) -> list[str]:
    with on_disk(upload) as path:
        return sheet_names(path)


def terms(upload: Upload, encoding: str, sheet: str | None) -> list[str]:
    with on_disk(upload) as path:
        return _limited(read_terms(path, encoding, sheet))


def pasted_terms(text: str) -> list[str]:
    """Cells pasted from a spreadsheet come with tabs between them. The first of each row is the term."""
    return _limited([term for line in text.splitlines() if (term := line.strip().partition("\t")[0].strip())])


def _limited(listed: list[str]) -> list[str]:
    if len(listed) > MAX_TERMS:
        raise KindofError(f"The list has {len(listed):,} terms. Split it into lists of at most {MAX_TERMS:,}.")
    return listed
