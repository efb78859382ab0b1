"""Tables as files: CSV, Excel, SemEval, Markdown and LaTeX.

In each format, users' text stays text. It never becomes a formula or markup.
"""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from kindof.engine import advice
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.errors import KindofError
from kindof.engine.reading.formula_guard import guard
from kindof.engine.store import disk

Rows = Sequence[Sequence[str]]

_SHEET = "kindof"
_LONGEST_NAME = 80  # characters; file systems allow 255 bytes
_MARKDOWN_MARK = re.compile(r"[\\`*_\[\]<>|&~$!]")
_LATEX_ESCAPES = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these two would be read as options of the \\ before them.
        "[": "{[}",
        "*": "{*}",
        "α": r"$\alpha$",
        "–": "--",
        "−": "$-$",
        "⚠": "!",
    }
)


def check_free(paths: Iterable[Path], overwrite: bool) -> None:
    """Refuses paths that exist already, unless they may be overwritten."""
    if overwrite:
        return
    for path in paths:
        if path.exists():
            raise KindofError(f"{path} exists. {advice.OVERWRITE()}")


def file_name(name: str, suffix: str) -> str:
    """From what a file is, in words. assets/dom.js names the files that the browser makes in the same way."""
    words = re.findall(r"[^\W_]+", name.lower())
    return "-".join(["kindof", *words])[:_LONGEST_NAME] + suffix


def write(path: Path, content: bytes) -> None:
    """Writes the whole file or none of it."""
    with disk.replacing(path) as draft:
        draft.write_bytes(content)


def to_csv(frame: pd.DataFrame) -> str:
    """A heading or cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    escaped = frame.map(_escape_formula).astype(frame.dtypes)  # `map` turns whole numbers with gaps into floats
    escaped = escaped.rename(columns=_escape_formula)
    return str(escaped.to_csv(index=False, lineterminator="\n"))


def to_excel(frame: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="xlsxwriter") as writer:
        sheet = writer.book.add_worksheet(_SHEET)
        # XlsxWriter has an option to keep strings as text, but takes "{=...}" for an array formula in spite of it.
        sheet.add_write_handler(str, _write_as_text)
        frame.to_excel(writer, sheet_name=_SHEET, index=False, freeze_panes=(1, 0))
        sheet.autofit()
    return buffer.getvalue()


def to_semeval(frame: pd.DataFrame, terms: Sequence[str]) -> str:
    """A run's candidates as a prediction file: a line for each of `terms`, which is empty if it went unanswered."""
    top = frame[frame["rank"] <= SCORED_ANSWERS].drop_duplicates(["term", "rank"])  # a term may have been asked twice
    line_by_term = top.groupby("term")["candidate"].agg("\t".join)
    return "".join(f"{line_by_term.get(term, '').lower()}\n" for term in terms)


def plain_markdown(text: str) -> str:
    """Escapes all that Markdown would read as markup."""
    return _MARKDOWN_MARK.sub(r"\\\g<0>", text)


def to_markdown(headings: Sequence[str], rows: Rows, caption: str) -> str:
    rule = "|---" * len(headings) + "|"
    lines = [_markdown_row(headings), rule, *map(_markdown_row, rows), "", plain_markdown(caption)]
    return "\n".join(lines) + "\n"


def to_latex(headings: Sequence[str], rows: Rows, caption: str) -> str:
    alignments = "".join("r" if _is_numeric(rows, column) else "l" for column in range(len(headings)))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\hline",
        _latex_row(headings),
        r"\hline",
        *map(_latex_row, rows),
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{caption.translate(_LATEX_ESCAPES)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escape_formula(cell: object) -> object:
    return guard(cell) if isinstance(cell, str) else cell


def _write_as_text(sheet: Any, row: int, column: int, text: str, *style: object) -> Any:
    if text:
        return sheet.write_string(row, column, text, *style)
    return sheet.write_blank(row, column, None)


def _markdown_row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(map(plain_markdown, cells)) + " |"


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cell.translate(_LATEX_ESCAPES) for cell in cells) + r" \\"


def _is_numeric(rows: Rows, column: int) -> bool:
    """Whether all the column's cells that are not empty start as a number does."""
    return all(row[column][0] in "0123456789−-" for row in rows if row[column])
