"""What the verdicts amount to: a layer over one version of a list. `ruling` builds it up, verdict by verdict.

It holds only what differs from the list, and every question costs as much as the concepts that it is about. Its
tables hold immutable values, so that a copy is shallow, and a reader's copy never changes under them.
"""

from bisect import insort
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import replace
from itertools import filterfalse
from typing import Any, NamedTuple

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.term_lists import TermList
from kindof.engine.taxonomy.verdicts import Batch, Verdict, ancestors

Links = dict[str, tuple[str, ...]]
Overwritten = list[tuple[str, Any, Any]]  # a table's name, a key, and its earlier value or None
_SHARED = ("ever_below", "_listed_children")


class Step(NamedTuple):
    """An entry of the journal: a batch, or the undoing of one."""

    author: str
    batch: Batch
    overwritten: Overwritten


class Decisions:
    def __init__(self, listed: TermList) -> None:
        self.listed = listed
        self.listed_tops = tuple(key for key, concept in listed.concepts.items() if concept.is_top)
        self.parents: Links = {}  # as they were accepted, in order; `parents_of` gives those that stand
        self.below: dict[str, int] = {}  # how often `parents` names each
        self.cut: Links = {}  # imported parents that were taken away
        self.rejections: Links = {}
        self.top: dict[str, bool] = {}
        self.same: dict[str, str] = {}  # id -> the id that it is the same as
        self.merged: Links = {}  # the reverse of `same`
        self.added: dict[str, Verdict] = {}
        self.named: dict[str, str] = {}  # the labels of unlisted concepts, which exist only while a verdict needs them
        self.renamed: dict[str, str] = {}
        self.dropped: dict[str, bool] = {}

        self.waiting = {key: True for key, concept in listed.concepts.items() if _needs_parent(concept)}
        self.placed: dict[str, bool] = {}  # by a verdict

        self.steps: list[Step] = []  # a step's revision is its place, from 1
        self.batches: dict[int, Batch] = {}  # by revision, unless undone
        self.ids: dict[int, str] = {}  # revision -> the id that it came with, or else its number
        self.revisions: dict[str, int] = {}  # the reverse of `ids`

        # All copies share these. The first only grows, so what it offers is checked against `parents`.
        self.ever_below: dict[str, dict[str, None]] = {}
        self._listed_children: dict[str, list[str]] = {}  # by label

    def copy(self) -> "Decisions":
        twin = copy(self)
        for name, table in vars(self).items():
            if isinstance(table, dict | list) and name not in _SHARED:
                setattr(twin, name, table.copy())
        return twin

    @property
    def revision(self) -> int:
        return len(self.steps)

    @property
    def rejected(self) -> set[tuple[str, str]]:
        """Each rejected pair of a term and a parent."""
        return {(term, parent) for term, parents in self.rejections.items() for parent in parents}

    def has(self, term: str) -> bool:
        """Whether it is a concept's id now. One that is the same as another still is."""
        if term in self.dropped:
            return False
        if term in self.listed.concepts or term in self.added:
            return True
        return any(term in table for table in (self.parents, self.below, self.top, self.same, self.merged))

    def all_ids(self) -> list[str]:
        """The list's concepts, then those that verdicts have brought in."""
        return [term for term in (*self.listed.concepts, *self.named) if self.has(term)]

    def is_in_vocabulary(self, term: str) -> bool:
        """A term that was brought in belongs to the vocabulary once it is reviewed, or has something under it."""
        if not self.has(term) or term in self.same:
            return False
        return term in self.listed.concepts or term in self.placed or term in self.below or term in self.merged

    def label(self, term: str) -> str:
        if term in self.renamed:
            return self.renamed[term]
        if term in self.listed.concepts:
            return self.listed.concepts[term].label
        if term in self.listed.former:
            return self.listed.former[term].label
        return self.named.get(term, term)

    def named_concept(self, term: str) -> Concept:
        """The concept under its present label, but with the links that it came with."""
        concept = self.listed.concepts.get(term)
        if concept is None:
            added = self.added.get(term) or Verdict("add", term)
            return Concept(term, self.label(term), tuple(added.synonyms), added.definition)
        if term not in self.renamed:
            return concept
        label = self.renamed[term]
        texts = [text._replace(text=label) if self._is_own_label(concept, *text) else text for text in concept.texts]
        return replace(concept, label=label, texts=tuple(texts))

    def preferred(self, term: str) -> str:
        """The concept that stands for this one and all that are the same as it."""
        while term in self.same:
            term = self.same[term]
        return term

    def synonyms(self, term: str) -> list[str]:
        """The ids that are the same as this one, directly or not."""
        return ancestors(lambda other: self.merged.get(other, ()), term) if term in self.merged else []

    def imported_parents(self, term: str) -> tuple[str, ...]:
        """Those of the list that no verdict has taken away."""
        concept = self.listed.concepts.get(term)
        if concept is None:
            return ()
        if term not in self.cut:
            return concept.parents
        return tuple(parent for parent in concept.parents if parent not in self.cut[term])

    def parents_of(self, term: str) -> tuple[str, ...]:
        """The imported parents, then the accepted ones. A concept that is the same as another has none."""
        if term in self.same or term in self.dropped:
            return ()
        parents = dict.fromkeys(map(self.preferred, (*self.imported_parents(term), *self.parents.get(term, ()))))
        return tuple(parent for parent in parents if parent != term and parent not in self.dropped)

    def direct_parents(self, term: str) -> tuple[str, ...]:
        """As `parents_of`, without an accepted parent that lies above another. Imported links stand as given."""
        parents = self.parents_of(term)
        if len(parents) < 2 or term not in self.parents:
            return parents
        implied = set()
        for parent in parents:
            implied.update(self.ancestors(parent))
        implied.difference_update(map(self.preferred, self.imported_parents(term)))
        return tuple(parent for parent in parents if parent not in implied)

    def ancestors(self, term: str) -> list[str]:
        return ancestors(self.parents_of, term)

    def has_children(self, term: str) -> bool:
        """False only if nothing can lie below it."""
        return term in self.listed.children or term in self.below or term in self.merged

    def linked_to(self, term: str) -> list[str]:
        """The concepts with a link that names this very one. An imported link may have been cut."""
        return [*self.listed.children.get(term, ()), *self._accepted_below(term)]

    def children_of(self, term: str, proposed: Iterable[str] = ()) -> list[str]:
        """By label. Imported children are sorted once, and only those that a verdict names are looked at."""
        if term in self.same or term in self.dropped:
            return []
        if term not in self._listed_children:
            children = self.listed.children.get(term, ())
            self._listed_children[term] = sorted(children, key=lambda key: self.listed.concepts[key].label.casefold())
        imported = self._listed_children[term]

        changed = dict.fromkeys(self._accepted_below(term))
        for synonym in self.synonyms(term):
            changed.update(dict.fromkeys(self.linked_to(synonym)))
        tables: list[Collection[str]] = [self.cut, self.same, self.dropped, self.renamed]
        for table in filter(None, tables):
            changed.update(dict.fromkeys(filter(table.__contains__, imported)))

        children = list(filterfalse(changed.__contains__, imported) if changed else imported)
        others = [child for child in changed if term in self.direct_parents(child)]
        for child in sorted([*others, *proposed], key=self.sort_key):
            insort(children, child, key=self.sort_key)
        return children

    def sort_key(self, term: str) -> str:
        return self.label(term).casefold()

    def is_top(self, term: str) -> bool:
        concept = self.listed.concepts.get(term)
        if term in self.top:
            return not self.parents_of(term)
        return concept is not None and concept.is_top and term not in self.parents and term not in self.same

    def is_decided(self, term: str) -> bool:
        """Whether a verdict has given the concept its place."""
        return term in self.parents or term in self.top or term in self.same or term in self.cut

    def links(self) -> dict[str, list[str]]:
        """The parents of each concept that has an accepted one."""
        links = {term: list(self.parents_of(term)) for term in self.parents}
        return {term: parents for term, parents in links.items() if parents}

    def _accepted_below(self, term: str) -> list[str]:
        return [child for child in list(self.ever_below.get(term, ())) if term in self.parents.get(child, ())]

    def _is_own_label(self, concept: Concept, role: str, text: str, language: str) -> bool:
        """Other languages keep their labels, even one that is spelt the same."""
        if role != "label" or text != concept.label:
            return False
        twins = [other.language for other in concept.texts if other.role == role and other.text == text]
        return language == (self.listed.language if self.listed.language in twins else twins[0])


def _needs_parent(concept: Concept) -> bool:
    return not concept.parents and not concept.is_top
