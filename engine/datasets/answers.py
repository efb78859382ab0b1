"""How SemEval-2018 Task 9 reads a system's answers for one term."""

from collections.abc import Sequence

SCORED_ANSWERS = 15  # only the first so many answers count


def tidy_answers(answers: Sequence[str]) -> list[str]:
    """The first 15 answers, in lower case and without repeats. A repeat uses up one of the 15 places."""
    lower_case = [answer.lower() for answer in answers[:SCORED_ANSWERS]]
    return list(dict.fromkeys(lower_case))
