"""Whether a list's first informative answer is right.

MAP rewards "tax" for "estate tax", and "object" for anything. Neither tells an analyst what they did not know.
"""

from collections.abc import Callable, Iterable

from kindof.engine.text.vagueness import is_informative


def first_informative(term: str, answers: Iterable[str], singular: Callable[[str], str]) -> str | None:
    """The first informative one of the answers, in lower case and in the singular."""
    term = term.lower()
    term_words = f"{term} {singular(term)}"
    for answer in answers:
        candidate = singular(answer.lower())
        if is_informative(term_words, candidate):
            return candidate
    return None


def is_right(answer: str | None, hypernyms: Iterable[str]) -> bool:
    """Whether the answer, or its last word, is among the hypernyms. No answer counts as wrong."""
    if answer is None:
        return False
    return not {answer, answer.rpartition(" ")[2]}.isdisjoint(hypernyms)
