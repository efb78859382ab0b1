"""How SemEval-2018 Task 9 reads a system's answers for one term."""

from collections.abc import Sequence

ANSWERS = 15  # only so many count


def tidy_answers(answers: Sequence[str]) -> list[str]:
    """Repeats are dropped after the cut, so they use up places."""
    return list(dict.fromkeys(answer.lower() for answer in answers[:ANSWERS]))
