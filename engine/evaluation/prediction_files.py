"""Scores a SemEval prediction file as the task's own scorer does."""

from pathlib import Path

from kindof.engine.datasets.gold_files import line_kinds, read_semeval_lines
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.metrics import score_answers
from kindof.engine.evaluation.results import KINDS, Subset

Lines = list[list[str]]  # the fields on each line of a file


def score_files(gold: Path, predictions: Path, terms: Path | None, only: Subset, encoding: str) -> dict[str, float]:
    """Each metric in percent, and under "terms" how many terms were scored.

    The files are matched by line number. The terms file is needed only to tell concepts from entities.
    """
    if only != "all" and terms is None:
        raise KindofError(f"To score only {only}, give the terms file too (--terms), since it says which they are.")

    gold_lines = _read_lines(gold, encoding)
    answer_lines = _read_lines(predictions, encoding, expected=len(gold_lines))
    if terms is None:
        kinds = ["concept"] * len(gold_lines)
    else:
        term_lines = _read_lines(terms, encoding, expected=len(gold_lines))
        kinds = line_kinds(term_lines, terms.name)

    for path, line_count in ((predictions, len(answer_lines)), (terms, len(kinds))):
        if line_count != len(gold_lines):
            raise KindofError(
                f"{path} has {line_count} lines but {gold} has {len(gold_lines)}. "
                "Each needs one line a term, in the same order; leave a line empty for a term with no answer."
            )

    chosen = [line for line, kind in enumerate(kinds) if kind in KINDS[only]]
    if not chosen:
        wanted = "terms" if only == "all" else only
        raise KindofError(f"There are no {wanted} to score in {terms or gold}.")

    figures = score_answers([gold_lines[line] for line in chosen], [answer_lines[line] for line in chosen])
    figures["terms"] = len(chosen)
    return figures


def _read_lines(path: Path, encoding: str, expected: int = 0) -> Lines:
    """A file's lines, without empty ones at its end. Up to `expected` lines, an empty one is a term's and is kept."""
    lines = read_semeval_lines(path, encoding)
    while len(lines) > expected and not lines[-1]:
        lines.pop()
    return lines
