"""A list's hierarchy as it stands: its imported links, the verdicts on top, and a proposal for each term that waits.

Everything is keyed by id and worked out on demand. Only `ids`, `queue` and `concepts` walk the whole list.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy import changes
from kindof.engine.taxonomy.changes import Change
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.matching import Matcher
from kindof.engine.taxonomy.placement.proposer import Option, Proposer
from kindof.engine.taxonomy.proposals import Proposed

__all__ = ["ALREADY_THERE", "OPTIONS", "Change", "Hierarchy", "Placement", "Status"]

Status = Literal["imported", "accepted", "top level", "same as", "unreviewed"]
OPTIONS = 5  # possible parents offered for each term
ALREADY_THERE = "already there"
_CLOSE_NAMES = 3


@dataclass(frozen=True)
class Placement:
    term: str
    status: Status
    parents: tuple[str, ...] = ()  # without an accepted one that another implies; for "same as", the preferred concept
    confidence: float | None = None  # the chance that an unreviewed parent is right
    same_as: tuple[str, ...] = ()  # the concepts that an unreviewed term seems to be

    @property
    def shown_status(self) -> str:
        """The status as tables give it."""
        return ALREADY_THERE if self.same_as else self.status


class Hierarchy:
    """Where each concept stands at one revision of the verdicts."""

    def __init__(
        self, decisions: Decisions, matcher: Matcher, corpus: Corpus | None, proposer: Proposer | None, anywhere: bool
    ) -> None:
        """Terms that `proposer` lacks get no proposal. With `anywhere`, a proposed parent need not be on the list."""
        self.listed = decisions.listed
        self.decisions = decisions
        self.corpus = corpus
        self._matcher = matcher
        self._proposer = proposer
        self._proposed = Proposed(decisions, matcher, proposer, anywhere)

    # Concepts

    def has(self, term: str) -> bool:
        """False for a proposed group."""
        return self.decisions.has(term)

    def label(self, term: str) -> str:
        """As the list writes it, else as the analyst typed it, else as the corpus spells it."""
        label = self.decisions.label(term)
        is_unspelt = label == term and term not in self.listed.concepts and term not in self.decisions.added
        return self.corpus.spelling(term) if is_unspelt and self.corpus else label

    def concept(self, term: str) -> Concept:
        """As it stands, without any proposal. For a proposed group it has only a label."""
        return changes.standing(self.decisions, term) if self.has(term) else Concept(term, self.label(term))

    def other_cells(self, term: str) -> Mapping[str, str]:
        """The user's other columns, by heading."""
        added = self.decisions.added.get(term)
        return added.cells if added else self.listed.other_cells(term)

    def count(self, term: str) -> int | None:
        """How often the corpus has the term. None without a corpus, and while the term is still being looked up."""
        return self._proposer.count(term) if self._proposer else None

    @cached_property
    def ids(self) -> list[str]:
        """The list's concepts, then those that verdicts brought in. Asking for them makes every proposal."""
        self._proposed.include(self.decisions.waiting)
        return self.decisions.all_ids()

    def concepts(self) -> Iterator[Concept]:
        """The vocabulary as it has been reviewed: without merged concepts, and without added terms that wait."""
        return (self.concept(term) for term in self.decisions.all_ids() if self.decisions.is_in_vocabulary(term))

    def search(self, text: str, limit: int = 20) -> list[str]:
        """The concepts that have the text in a label or a synonym, the best first; else those that come close."""
        return self._matcher.search(text, limit)

    def named(self, typed: str) -> list[str]:
        """The concepts that a typed name stands for: none if it would become a new one, several if it is ambiguous."""
        return [typed] if self.has(typed) else self._matcher.named(typed)

    def close_to(self, typed: str) -> list[str]:
        """The concepts to offer as "did you mean". Empty if the name is a concept's."""
        return [] if self.named(typed) else self._matcher.close_to(typed, _CLOSE_NAMES)

    # Places

    def placement(self, term: str) -> Placement:
        """A proposed group is an unreviewed root."""
        decisions = self.decisions
        if term in decisions.same:
            return Placement(term, "same as", (decisions.preferred(term),))
        if term in decisions.waiting or not self.has(term):
            return self._proposal(term)
        parents = decisions.direct_parents(term)
        if term not in decisions.placed:
            return Placement(term, "imported", parents)
        return Placement(term, "accepted" if parents else "top level", parents)

    def propose(self, terms: Iterable[str]) -> None:
        """Make the proposals for many terms at once, which is quicker than asking for each one's placement."""
        self._proposed.include(terms)

    def options(self, term: str) -> list[Option]:
        """The proposal for a term that waits, then its next best parents."""
        return self._proposed.options(term)[:OPTIONS]

    def path(self, term: str) -> list[Placement]:
        """The placements from the top down to the term, by first parents."""
        step = self.placement(self.decisions.preferred(term))
        upwards = [step]
        while step.parents:
            step = self.placement(step.parents[0])
            upwards.append(step)
        return upwards[::-1]

    def children(self, term: str) -> list[str]:
        """By label. Those that are only proposed come from the front of the queue, until `ids` or `queue` is read."""
        proposed = self._proposed.below.get(term, []) if self._proposed.window else []
        return self.decisions.children_of(term, proposed)

    def roots(self) -> list[str]:
        """The top concepts and proposed groups, by label, then the terms that are left unplaced, as for `children`."""
        decisions = self.decisions
        proposed = self._proposed
        unplaced = [term for term in proposed.terms if term not in proposed.chosen]
        tops = [term for term in dict.fromkeys([*decisions.listed_tops, *decisions.top]) if self._is_root(term)]
        parents = dict.fromkeys([*proposed.below, *decisions.below])
        loose = [term for term in parents if term in decisions.waiting and term not in proposed.chosen]
        heads = self._by_label(list(dict.fromkeys([*tops, *self.groups(), *loose])))
        return list(dict.fromkeys([*heads, *self._by_label(unplaced)]))

    def groups(self) -> dict[str, list[str]]:
        """The proposed parents that the list lacks, each with the terms that it would gather. The largest is first."""
        below = self._proposed.below if self._proposed.window else {}
        groups = [(group, terms) for group, terms in below.items() if not self.has(group)]
        groups.sort(key=lambda pair: (-len(pair[1]), pair[0]))
        return {group: list(terms) for group, terms in groups}

    # The review

    @property
    def waiting(self) -> int:
        """How many terms are still to review."""
        return len(self.decisions.waiting)

    @property
    def placed(self) -> int:
        """How many concepts owe their place to a verdict."""
        return len(self.decisions.placed)

    @property
    def notes(self) -> list[str]:
        """What the proposals had to do without."""
        return self._proposer.notes if self._proposer else []

    def next_up(self, size: int) -> list[Placement]:
        """The front of the queue."""
        return self._surest_first(self._proposed.window)[:size]

    @cached_property
    def queue(self) -> list[Placement]:
        """All terms that are still to review: those that seem to be there already, then the most confident."""
        self._proposed.include(self.decisions.waiting)
        return self._surest_first(self._proposed.terms)

    def rejections(self) -> list[tuple[str, str]]:
        """Each term with a parent that was rejected for it, the latest terms first."""
        decisions = self.decisions
        pairs = [(term, parent) for term, parents in decisions.rejections.items() for parent in parents]
        standing = [pair for pair in pairs if self.has(pair[0]) and pair[1] not in decisions.dropped]
        return [(term, parent) for term, parent in reversed(standing) if parent not in decisions.parents_of(term)]

    def changes(self) -> list[Change]:
        """What the verdicts have made differ from the imported list."""
        return changes.changes(self.decisions)

    @property
    def merged_into(self) -> dict[str, str]:
        """For each concept that is the same as another, the preferred one."""
        return {term: self.decisions.preferred(term) for term in self.decisions.same}

    def _proposal(self, term: str) -> Placement:
        self._proposed.include([term])
        option = self._proposed.chosen.get(term)
        if option:
            return Placement(term, "unreviewed", (option.parent,), option.chance)
        return Placement(term, "unreviewed", same_as=self._proposed.same_as.get(term, ()))

    def _surest_first(self, terms: list[str]) -> list[Placement]:
        placements = map(self._proposal, terms)
        return sorted(placements, key=lambda placement: (not placement.same_as, -(placement.confidence or 0)))

    def _is_root(self, term: str) -> bool:
        return self.has(term) and self.decisions.is_top(term)

    def _by_label(self, terms: list[str]) -> list[str]:
        return sorted(terms, key=self.decisions.sort_key)
