"""Tables as files. In each format, users' text stays text."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.engine.datasets.answers import ANSWERS
from kindof.engine.errors import KindofError
from kindof.engine.store import disk

Rows = Sequence[Sequence[str]]
_FORMULA = re.compile(r"[=+@\t\r]|-(?![0-9]+(?:\.[0-9]+)?\Z)")
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "α": r"$\alpha$"}
_LATEX |= {
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "⚠": "!",
}
_LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"}


def check_free(paths: Iterable[Path], overwrite: bool) -> None:
    if not overwrite and (taken := next((path for path in paths if path.exists()), None)):
        raise KindofError(f"{taken} exists. Choose another name, or pass --overwrite.")


def write(path: Path, content: bytes) -> None:
    with disk.replacing(path) as draft:
        draft.write_bytes(content)


def to_csv(frame: pd.DataFrame) -> str:
    """A text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def inert(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    return str(frame.map(inert).astype(frame.dtypes).rename(columns=inert).to_csv(index=False, lineterminator="\n"))


def to_excel(frame: pd.DataFrame) -> bytes:
    def as_text(sheet: Any, row: int, column: int, text: str, *style: object) -> Any:
        return sheet.write_string(row, column, text, *style) if text else sheet.write_blank(row, column, None)

    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        # XlsxWriter's options would do, but that it takes "{=...}" for an array formula whatever they say.
        sheet = writer.book.add_worksheet("kindof")
        sheet.add_write_handler(str, as_text)
        frame.to_excel(writer, sheet_name="kindof", index=False, freeze_panes=(1, 0))
        sheet.autofit()
    return buffer.getvalue()


def to_semeval(frame: pd.DataFrame, terms: Sequence[str]) -> str:
    """One run's candidates: a line for each of `terms`, empty if it went unanswered."""
    top = frame[frame["rank"] <= ANSWERS].drop_duplicates(["term", "rank"])
    lines = top.groupby("term")["candidate"].agg("\t".join)
    return "".join(f"{lines.get(term, '').lower()}\n" for term in terms)


def plain_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$!]", r"\\\g<0>", text)


def to_markdown(headings: Sequence[str], rows: Rows, caption: str) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(map(plain_markdown, cells)) + " |\n"

    return line(headings) + "|---" * len(headings) + "|\n" + "".join(map(line, rows)) + f"\n{plain_markdown(caption)}\n"


def to_latex(headings: Sequence[str], rows: Rows, caption: str) -> str:
    def escaped(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    def line(cells: Sequence[str]) -> str:
        return " & ".join(map(escaped, cells)) + r" \\"

    columns = "".join(
        "r" if all(row[place][:1] in "0123456789−" for row in rows) else "l" for place in range(len(headings))
    )
    opening = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\hline",
        line(headings),
        r"\hline",
    ]
    closing = [r"\hline", r"\end{tabular}", rf"\caption{{{escaped(caption)}}}", r"\end{table}", ""]
    return "\n".join([*opening, *map(line, rows), *closing])
