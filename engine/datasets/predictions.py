"""The one reader of prediction files: a line of tab-separated answers for each term, best first.

Answers are spelt as terms are everywhere, so quotes and underscores do no harm. A file with anything else on its lines
would score too low without a word, so it is refused.
"""

import re
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

from kindof.engine.datasets.gold_files import read_semeval_lines
from kindof.engine.errors import KindofError
from kindof.engine.text.tokens import normalise

Lines = list[list[str]]  # the fields on each line of a file
Hypernyms = Sequence[Sequence[str]]  # those of each line's term

_NEARLY_ALL = 0.9  # of the lines; a real system may well offer the term itself, or a number, on some
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:e[-+]?\d+)?%?")
# What may cling to an answer: a rank, a bullet or a bracket before it, and a score or a sense's number after it.
_MARKS = re.compile(r"^[\W\d]+|(?:\.n)?[\W\d]+$")
_OTHER_SEPARATOR = re.compile(r"\s*[|,;]\s*|\s+")
_FORM = "Each line must hold only a term's answers, best first, with tabs between them."


class SuspectFileWarning(UserWarning):
    """A file was scored as it stands, but may not be what its author meant."""


def read_predictions(path: Path, encoding: str, gold: Hypernyms, terms: Sequence[str], gold_name: str) -> Lines:
    """Each term's answers. A right one is spelt as in `gold`. `terms` is empty if they are not known."""
    written = without_spare_lines(read_semeval_lines(path, encoding), needed=len(gold))
    if len(written) != len(gold):
        raise KindofError(
            f"{path.name} has {len(written):,} lines but {gold_name} has {len(gold):,} terms. It needs one line a "
            "term, in the same order, and no heading; leave a line empty for a term with no answer."
        )
    answers = [_spelt_as_gold(fields, hypernyms) for fields, hypernyms in zip(written, gold, strict=True)]
    right = [{hypernym.lower() for hypernym in hypernyms} for hypernyms in gold]

    if terms:
        _refuse_terms(path, answers, terms)
    _refuse_numbers(path, answers)
    _refuse_other_separators(path, written, answers, right)
    _refuse_marks(path, answers, right)
    if not terms:
        _warn_of_terms(path, answers, right)
    return answers


def without_spare_lines(lines: Lines, needed: int = 0) -> Lines:
    """A file's lines, without empty ones at its end. Up to `needed` lines, an empty one is a term's and is kept."""
    end = len(lines)
    while end > needed and not lines[end - 1]:
        end -= 1
    return lines[:end]


def _spelt_as_gold(fields: list[str], hypernyms: Sequence[str]) -> list[str]:
    spellings = {normalise(hypernym): hypernym.lower() for hypernym in hypernyms}
    as_written = {hypernym.lower() for hypernym in hypernyms}
    answers = []
    for field in fields:
        plain = normalise(field)
        answers.append(field.lower() if field.lower() in as_written else spellings.get(plain, plain))
    return answers


def _first_of_nearly_all(answers: Lines, is_suspect: Callable[[int], bool]) -> int | None:
    """The index of the first suspect line, if nearly all lines that have answers are suspect."""
    answered = [line for line, fields in enumerate(answers) if fields]
    suspects = [line for line in answered if is_suspect(line)]
    if suspects and len(suspects) >= _NEARLY_ALL * len(answered):
        return suspects[0]
    return None


def _refuse_terms(path: Path, answers: Lines, terms: Sequence[str]) -> None:
    # Any of the terms will do, since a file that names its terms need not keep their order.
    known = set(map(normalise, terms))
    first_fields = [re.split(r"\s*(?::|->|=)", fields[0])[0] if fields else "" for fields in answers]
    is_varied = len(set(first_fields)) >= _NEARLY_ALL * len(known)  # a hypernym of many terms may be a term too

    def starts_with_term(line: int) -> bool:
        own_term = normalise(terms[line])
        return own_term in (answers[line][0], first_fields[line]) or (is_varied and first_fields[line] in known)

    line = _first_of_nearly_all(answers, starts_with_term)
    if line is not None:
        raise KindofError(
            f'{path.name}, line {line + 1}: the lines start with the term itself, such as "{first_fields[line]}". '
            f"Delete that column, and keep the lines in the terms' order. {_FORM}"
        )


def _refuse_numbers(path: Path, answers: Lines) -> None:
    line = _first_of_nearly_all(answers, lambda line: any(map(_NUMBER.fullmatch, answers[line])))
    if line is not None:
        number = next(filter(_NUMBER.fullmatch, answers[line]))
        raise KindofError(
            f"{path.name}, line {line + 1}: there are numbers among the answers, such as {number}. "
            f"Delete the scores, ranks or line numbers. {_FORM}"
        )


def _refuse_other_separators(path: Path, written: Lines, answers: Lines, right: list[set[str]]) -> None:
    """A file without tabs may have one answer a term. It has not, if only pieces of its lines are ever right."""
    if any(len(fields) > 1 for fields in written) or _right_count(answers, right):
        return
    pieces = [[normalise(piece) for field in fields for piece in _OTHER_SEPARATOR.split(field)] for fields in written]
    line = _first_of_nearly_all(answers, lambda line: len(pieces[line]) > 2 or "|" in written[line][0])
    if line is not None and _right_count(pieces, right):
        raise KindofError(f"{path.name}, line {line + 1}: spaces or other marks part the answers. {_FORM}")


def _refuse_marks(path: Path, answers: Lines, right: list[set[str]]) -> None:
    """Refuse a file in which many answers are wrong only because of what clings to them."""
    spoilt = []
    for line, (fields, hypernyms) in enumerate(zip(answers, right, strict=True)):
        missed = hypernyms.difference(fields)
        spoilt += [(line, field) for field in fields if field not in hypernyms and _MARKS.sub("", field) in missed]
    if len(spoilt) > 1 and 4 * len(spoilt) > _right_count(answers, right):
        line, field = spoilt[0]
        raise KindofError(
            f"{path.name}, line {line + 1}: {field} has marks or numbers beside the answer "
            f'"{_MARKS.sub("", field)}". Delete them. {_FORM}'
        )


def _warn_of_terms(path: Path, answers: Lines, right: list[set[str]]) -> None:
    """Without the terms, a column of them cannot be told from first answers that are all wrong."""
    first_fields = [fields[:1] for fields in answers]
    distinct = {fields[0] for fields in first_fields if fields}
    is_varied = len(distinct) > 2 and len(distinct) >= _NEARLY_ALL * len(answers)
    if is_varied and not _right_count(first_fields, right) and _right_count(answers, right):
        message = (
            f"{path.name}: no first answer is right and hardly two are alike, as if each line started with the term "
            "itself. If so, these figures are too low: delete that column. Give the terms file to have this checked."
        )
        warnings.warn(message, SuspectFileWarning, stacklevel=1)


def _right_count(answers: Lines, right: list[set[str]]) -> int:
    return sum(len(hypernyms.intersection(fields)) for fields, hypernyms in zip(answers, right, strict=True))
