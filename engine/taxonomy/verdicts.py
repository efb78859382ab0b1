"""What an analyst can decide about a concept, and how that is written in a list's journal."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM

Action = Literal["accept", "reject", "same", "top", "reopen", "add", "rename", "drop", "move", "unreject"]
ON_TWO_CONCEPTS = ("accept", "reject", "same", "move", "unreject")  # `other` is a concept too
_DETAILS = ("instead_of", "definition", "synonyms", "cells", "cuts", "new")


@dataclass(frozen=True)
class Verdict:
    """`Taxonomy.give` takes ids or typed names, and fills in `spelling`, `cuts` and `new`. The journal has ids."""

    action: Action
    term: str
    other: str = ""  # the parent, what the term is the same as, or its new label
    spelling: str = ""  # the label of a new `other`; for "add", that of the term
    instead_of: str = ""  # for "move": the parent that `other` replaces. Without one, it replaces all
    definition: str = ""  # for "add", as are the next two
    synonyms: Sequence[str] = ()
    cells: Mapping[str, str] = field(default_factory=dict, hash=False)  # the user's other columns, by heading
    cuts: Sequence[str] = ()  # the imported parents that it takes away. Those that a later version gives stand
    new: Mapping[str, str] | None = field(default=None, hash=False)  # id -> label, for its concepts that are not listed

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "Verdict":
        details = row[4] if len(row) > 4 else {}
        action, term, other, spelling = row[:4]
        return cls(action, term, other, spelling, **details)

    def row(self) -> list[Any]:
        details = {name: getattr(self, name) for name in _DETAILS if getattr(self, name)}
        if self.new is not None:
            details["new"] = self.new
        return [self.action, self.term, self.other, self.spelling, details]

    @property
    def concepts(self) -> list[str]:
        """The ids that it is about."""
        return [self.term, self.other] if self.action in ON_TWO_CONCEPTS else [self.term]

    def under(self, aliases: Mapping[str, str]) -> "Verdict":
        """The same verdict, with the ids that its concepts have in a later version of the list."""
        if not aliases:
            return self
        other = aliases.get(self.other, self.other) if self.action in ON_TWO_CONCEPTS else self.other
        return replace(
            self,
            term=aliases.get(self.term, self.term),
            other=other,
            instead_of=aliases.get(self.instead_of, self.instead_of),
            cuts=[aliases.get(parent, parent) for parent in self.cuts],
        )


Batch = list[Verdict]  # verdicts that are given, and undone, together


@dataclass(frozen=True)
class Origin:
    """Where a batch comes from."""

    seen: int | None = None  # the revision that its author was looking at; without one, it overrides any verdict
    author: str = ""  # authors know of their own verdicts, whatever they have seen
    id: str = ""  # stays the same when the batch is sent again


def check_action(verdict: Verdict) -> None:
    if verdict.action not in get_args(Action):
        raise KindofError(f"A verdict is one of: {', '.join(get_args(Action))}.")


def checked_label(typed: str) -> str:
    """A typed name with single spaces."""
    label = " ".join(typed.split())
    if not 0 < len(label) <= LONGEST_TERM:
        raise KindofError(f"A term has 1 to {LONGEST_TERM} characters. This one has {len(label):,}.")
    return label


def ancestors(parents_of: Callable[[str], Iterable[str]], term: str) -> list[str]:
    """Everything above the term, nearest first. The term itself is among them only if it lies on a cycle."""
    above = list(parents_of(term))
    seen = set(above)
    for ancestor in above:  # breadth first: the list grows as it is walked
        for parent in parents_of(ancestor):
            if parent not in seen:
                seen.add(parent)
                above.append(parent)
    return above
