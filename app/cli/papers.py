"""Commands for those who study the papers: their experiments, and the LM-Measure matrix."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from kindof.app.cli.options import Folder, Overwrite, open_workspace

Span = Annotated[str, Option(metavar="FIRST:END", help="By place, from 0; the most frequent come first.")]


def reproduce(
    recipe: Annotated[Path, Argument(help="A TOML file that names the data.")],
    data: Annotated[Path | None, Option(help="Where its paths start; by default the recipe's folder.")] = None,
    output: Annotated[Path, Option("--output", "-o", help="A folder for the tables.")] = Path("reproduction"),
    overwrite: Overwrite = False,
    workspace: Folder = None,
) -> None:
    """Run both papers' experiments, and write their tables beside the published figures."""
    written = open_workspace(workspace).reproduce(recipe, output, data=data, overwrite=overwrite)
    print(f"Wrote {' and '.join(map(str, written))}.")


def matrix(
    corpus: str,
    output: Annotated[Path, Argument(help="A .parquet or .npy file.")],
    method: Annotated[str, Option("--method", "-m", help="A method or a run's id.")] = "lm-measure",
    term: Annotated[list[str] | None, Option(help="In place of --rows; may be repeated.")] = None,
    candidate: Annotated[list[str] | None, Option(help="In place of --columns; may be repeated.")] = None,
    rows: Span = ":",
    columns: Span = ":",
    overwrite: Overwrite = False,
    workspace: Folder = None,
) -> None:
    """Export the LM-Measure matrix of terms by candidates, or a block of it."""
    opened = open_workspace(workspace)
    terms = term or _parse_span(rows)
    candidates = candidate or _parse_span(columns)
    term_count, candidate_count = opened.export_matrix(
        corpus, output, method, terms=terms, candidates=candidates, overwrite=overwrite
    )
    print(f"Wrote {output}: {term_count:,} terms by {candidate_count:,} candidates.")


def _parse_span(text: str) -> slice:
    """FIRST:END, where either may be left out."""
    ends = text.split(":")
    if len(ends) != 2 or not all(end.isdecimal() or not end for end in ends):
        raise BadParameter(f"write a range such as 0:1000, not {text!r}.")
    first, end = ends
    return slice(int(first) if first else None, int(end) if end else None)
