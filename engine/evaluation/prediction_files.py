"""Score a SemEval prediction file as the task's own scorer does."""

from pathlib import Path

from kindof.engine.datasets.gold_files import line_kinds, read_answer_lines
from kindof.engine.errors import KindofError
from kindof.engine.evaluation.metrics import score_answers
from kindof.engine.evaluation.results import KINDS, Subset


def score_files(gold: Path, predictions: Path, terms: Path | None, only: Subset, encoding: str) -> dict[str, float]:
    if only != "all" and terms is None:
        raise KindofError(f"To score only {only}, give the terms file too (--terms), since it says which they are.")
    truth, answers = read_answer_lines(gold, encoding), read_answer_lines(predictions, encoding)
    while truth and not truth[-1]:
        truth.pop()
    asked = read_answer_lines(terms, encoding) if terms else [[] for _ in truth]
    for lines in (answers, asked):
        while len(lines) > len(truth) and not lines[-1]:
            lines.pop()
    kinds = line_kinds(asked, terms.name if terms else "")
    for path, lines in ((predictions, answers), (terms, asked)):
        if len(lines) != len(truth):
            raise KindofError(
                f"{path} has {len(lines)} lines but {gold} has {len(truth)}. "
                "Each needs one line a term, in the same order; leave a line empty for a term with no answer."
            )
    chosen = [line for line, kind in enumerate(kinds) if kind in KINDS[only]]
    if not chosen:
        raise KindofError(f"There are no {'terms' if only == 'all' else only} to score in {terms or gold}.")
    return score_answers([truth[line] for line in chosen], [answers[line] for line in chosen]) | {"terms": len(chosen)}
