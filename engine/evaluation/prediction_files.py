"""Scores a SemEval prediction file as the task's own scorer does."""

from pathlib import Path

from kindof.engine import advice
from kindof.engine.datasets.gold_files import line_kinds, read_semeval_lines
from kindof.engine.datasets.predictions import Lines, read_predictions, without_spare_lines
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.metrics import score_answers
from kindof.engine.evaluation.results import KINDS, Subset


def score_files(gold: Path, predictions: Path, terms: Path | None, only: Subset, encoding: str) -> dict[str, float]:
    """Each metric in percent, and under "terms" how many terms were scored.

    The files are matched by line number. The terms file tells concepts from entities, and terms from answers.
    """
    if only != "all" and terms is None:
        raise KindofError(f"To score only {only}, {advice.GIVE_TERMS_FILE()}, since it says which they are.")

    # An empty line at the end of the gold file is a term without hypernyms if another file has a line for it.
    other_lines = without_spare_lines(read_semeval_lines(terms or predictions, encoding))
    gold_lines = without_spare_lines(read_semeval_lines(gold, encoding), needed=len(other_lines))
    term_lines = _term_lines(terms, gold, len(gold_lines), encoding) if terms else []
    term_names = [fields[0] if fields else "" for fields in term_lines]
    answer_lines = read_predictions(predictions, encoding, gold_lines, term_names, gold.name)

    kinds = line_kinds(term_lines, terms.name) if terms else ["concept"] * len(gold_lines)
    chosen = [line for line, kind in enumerate(kinds) if kind in KINDS[only]]
    if not chosen:
        wanted = "terms" if only == "all" else only
        raise KindofError(f"There are no {wanted} to score in {terms or gold}.")

    figures = score_answers([gold_lines[line] for line in chosen], [answer_lines[line] for line in chosen])
    figures["terms"] = len(chosen)
    return figures


def _term_lines(terms: Path, gold: Path, line_count: int, encoding: str) -> Lines:
    lines = without_spare_lines(read_semeval_lines(terms, encoding), needed=line_count)
    if len(lines) != line_count:
        raise KindofError(
            f"{terms} has {len(lines)} lines but {gold} has {line_count}. "
            "Each needs one line a term, in the same order."
        )
    return lines
