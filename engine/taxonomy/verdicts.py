"""An analyst's verdicts on one term list, kept in the catalog's journal.

The journal is only ever appended to: an undo is an entry too, so it loses nothing. An entry's revision is its place
in the journal, from 1. Several people may review a list at once, so each says which revision they were looking at,
and nobody overwrites a verdict that they have not seen. A batch that is given twice is stored once.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from typing import Any, Literal, get_args

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.store.catalog import Catalog

Action = Literal["accept", "reject", "same", "top", "reopen"]
Journal = Sequence[dict[str, Any]]  # an entry is {"verdicts": rows} or {"undo": revision}, maybe with "author" and "id"
Links = dict[str, list[str]]  # term -> its parents


@dataclass(frozen=True)
class Verdict:
    action: Action
    term: str
    other: str = ""  # the parent, or what the term is the same as
    spelling: str = ""  # of `other`, as it was typed


Batch = list[Verdict]  # verdicts that are given, and undone, together


@dataclass(frozen=True)
class Origin:
    """Where a batch comes from."""

    seen: int | None = None  # the revision that its author was looking at; without one, it overrides any verdict
    author: str = ""  # authors know of their own verdicts, whatever they have seen
    id: str = ""  # stays the same when the batch is sent again


class _NothingNewError(Exception):
    """Ends a write that would only repeat what the journal has."""


@dataclass
class Decisions:
    """What the verdicts amount to. A term that is the same as another has no links of its own."""

    parents: Links = field(default_factory=dict)  # as they were accepted; `links` resolves the synonyms
    rejected: set[tuple[str, str]] = field(default_factory=set)  # (term, parent)
    same: dict[str, str] = field(default_factory=dict)  # term -> the term that it is the same as
    spellings: dict[str, str] = field(default_factory=dict)  # term -> how it was first typed
    top: set[str] = field(default_factory=set)  # terms that have no parent
    batches: dict[int, Batch] = field(default_factory=dict)  # revision -> its batch, unless that was undone
    changed: dict[str, list[int]] = field(default_factory=dict)  # term -> the revisions that touched it
    authors: dict[int, str] = field(default_factory=dict)  # revision -> its author, or ""
    ids: dict[int, str] = field(default_factory=dict)  # revision -> the id that it came with, or else its number
    revision: int = 0

    @classmethod
    def of(cls, journal: Journal) -> "Decisions":
        """Replay the batches that have not been undone."""
        decisions = cls(revision=len(journal))
        for revision, entry in enumerate(journal, 1):
            decisions.authors[revision] = entry.get("author", "")
            decisions.ids[revision] = entry.get("id") or str(revision)
            if "undo" in entry:
                batch = decisions.batches.pop(entry["undo"])
            else:
                batch = [Verdict(*row) for row in entry["verdicts"]]
                decisions.batches[revision] = batch
            for verdict in batch:
                decisions.changed.setdefault(verdict.term, []).append(revision)

        for batch in decisions.batches.values():
            for verdict in batch:
                decisions.apply(verdict)
        return decisions

    def is_placed(self, term: str) -> bool:
        """Whether the term is at the top level, is a synonym, or has a parent other than its own synonyms."""
        if term in self.top or term in self.same:
            return True
        return any(self.preferred(parent) != term for parent in self.parents.get(term, ()))

    def has(self, verdict: Verdict) -> bool:
        """Whether the verdict holds already, so that giving it would change nothing."""
        term = verdict.term
        if verdict.action == "accept":
            return verdict.other in self.parents.get(term, ())
        if verdict.action == "reject":
            term = self.preferred(term)
            is_parent = self._parents_except(term, verdict.other) != self.parents.get(term, [])
            return (term, verdict.other) in self.rejected and not is_parent
        if verdict.action == "same":
            return self.same.get(term) == verdict.other
        if verdict.action == "top":
            return term in self.top
        has_rejections = any(child == term for child, _ in self.rejected)
        return not (self.is_placed(term) or self.parents.get(term) or has_rejections)

    def mentioned(self) -> list[str]:
        """The terms that belong in the taxonomy because of a verdict."""
        terms = []
        for term, parents in self.parents.items():
            if parents:
                terms += [term, *parents]
        for term, other in self.same.items():
            terms += [term, other]
        terms += sorted(self.top)
        return list(dict.fromkeys(terms))

    def preferred(self, term: str) -> str:
        """The term that stands for this one and all its synonyms."""
        while term in self.same:
            term = self.same[term]
        return term

    def links(self) -> Links:
        """The accepted parents, with preferred terms on both sides. Terms without a parent are left out."""
        links: Links = {}
        for term, parents in self.parents.items():
            child = self.preferred(term)
            merged = links.setdefault(child, [])
            for parent in map(self.preferred, parents):
                if parent != child and parent not in merged:
                    merged.append(parent)
        return {child: parents for child, parents in links.items() if parents}

    def apply(self, verdict: Verdict) -> None:
        """Change the decisions by one more verdict, which overrides whatever contradicts it."""
        term = verdict.term
        other = verdict.other
        self.spellings.setdefault(other, verdict.spelling)

        if verdict.action == "reject":
            term = self.preferred(term)
            self.parents[term] = self._parents_except(term, other)
            self.rejected.add((term, other))
            return

        if verdict.action == "accept":
            self.parents[term] = [*self._parents_except(term, other), other]
        else:
            self.parents[term] = []

        if verdict.action == "reopen":
            self.rejected = {(child, parent) for child, parent in self.rejected if child != term}
        else:
            self.rejected.discard((term, other))

        self.top.discard(term)
        self.same.pop(term, None)
        if verdict.action == "top":
            self.top.add(term)
        elif verdict.action == "same":
            self.same[term] = other

    def _parents_except(self, term: str, unwanted: str) -> list[str]:
        """The term's parents, without `unwanted` and its synonyms."""
        unwanted = self.preferred(unwanted)
        return [parent for parent in self.parents.get(term, ()) if self.preferred(parent) != unwanted]


def ancestors(links: Links, term: str) -> list[str]:
    """Everything above the term, nearest first. The term itself is among them only if it lies on a cycle."""
    above = list(links.get(term, ()))
    seen = set(above)
    for ancestor in above:  # breadth first: the list grows as it is walked
        for parent in links.get(ancestor, ()):
            if parent not in seen:
                seen.add(parent)
                above.append(parent)
    return above


def direct_parents(links: Links, term: str) -> tuple[str, ...]:
    """The term's parents, without any that lies above another of them."""
    parents = links[term]
    if len(parents) == 1:
        return tuple(parents)
    implied = set()
    for parent in parents:
        implied.update(ancestors(links, parent))
    return tuple(parent for parent in parents if parent not in implied)


def read(catalog: Catalog, list_id: str) -> Decisions:
    return Decisions.of(catalog.journal(list_id))


def give(catalog: Catalog, list_id: str, batch: Batch, origin: Origin | None = None) -> None:
    """Save the batch, unless it holds already, or refuse all of it with a KindofError."""
    origin = origin or Origin()
    for verdict in batch:
        _check_form(verdict)

    def check(journal: Journal) -> None:
        decisions = Decisions.of(journal)
        if origin.id in decisions.ids.values() or all(map(decisions.has, batch)):
            raise _NothingNewError
        _check_seen(decisions, batch, origin)
        for verdict in batch:
            _check_not_synonyms(decisions, verdict)
            decisions.apply(verdict)
        _check_no_cycle(decisions, batch)

    rows = [astuple(verdict) for verdict in batch]
    with suppress(_NothingNewError):
        catalog.append(list_id, {"verdicts": rows, "author": origin.author, "id": origin.id}, check)


def undo(catalog: Catalog, list_id: str, batch_id: str = "", author: str = "") -> None:
    """Take back the latest batch. Given its id, it takes back no other, and does nothing if that one is gone."""
    decisions = read(catalog, list_id)
    standing = [revision for revision in decisions.batches if batch_id in ("", decisions.ids[revision])]
    if batch_id and not standing:
        return
    if not standing:
        raise KindofError("There is no verdict to undo.")
    revision = max(standing)

    def check(journal: Journal) -> None:
        batches = Decisions.of(journal).batches
        if revision not in batches:
            raise _NothingNewError
        if revision != max(batches):
            raise KindofError("Someone else has given a verdict meanwhile. Look at what Undo would take back now.")

    with suppress(_NothingNewError):
        catalog.append(list_id, {"undo": revision, "author": author}, check)


def _check_seen(decisions: Decisions, batch: Batch, origin: Origin) -> None:
    """Refuse a verdict on a term that someone else has decided on since the revision that its author saw.

    Synonyms share their links, so a verdict on one of them is a verdict on all. "Same as" is a verdict on both terms.
    """
    if origin.seen is None:
        return
    later = range(origin.seen + 1, decisions.revision + 1)
    unseen = {revision for revision in later if not origin.author or decisions.authors[revision] != origin.author}
    decided_meanwhile = {}  # preferred term -> the term that the other person named
    for term, revisions in decisions.changed.items():
        if unseen.intersection(revisions):
            decided_meanwhile[decisions.preferred(term)] = term

    for verdict in batch:
        affected = [verdict.term, verdict.other] if verdict.action == "same" else [verdict.term]
        for term in affected:
            their_term = decided_meanwhile.get(decisions.preferred(term))
            if their_term:
                raise KindofError(
                    f"Someone else has just decided on “{their_term}”, so yours was not saved. Look at theirs first."
                )


def _check_form(verdict: Verdict) -> None:
    if verdict.action not in get_args(Action):
        raise KindofError(f"A verdict is one of: {', '.join(get_args(Action))}.")
    terms = [verdict.term] if verdict.action in ("top", "reopen") else [verdict.term, verdict.other]
    if not all(0 < len(term) <= LONGEST_TERM for term in terms) or verdict.term == verdict.other:
        raise KindofError(f"That needs two different terms, of at most {LONGEST_TERM} characters.")


def _check_not_synonyms(decisions: Decisions, verdict: Verdict) -> None:
    """Refuse to link a term to one of its own synonyms. A loop of synonyms would have no preferred term."""
    synonym_links = {term: [other] for term, other in decisions.same.items()}
    if verdict.term in ancestors(synonym_links, verdict.other):
        raise KindofError(f"“{verdict.other}” is already marked as the same as “{verdict.term}”.")


def _check_no_cycle(decisions: Decisions, batch: Batch) -> None:
    """`decisions` has the batch applied already."""
    links = decisions.links()
    for verdict in batch:
        term = decisions.preferred(verdict.term)
        if term in ancestors(links, term):
            raise KindofError(
                f"“{verdict.term}” would lie below itself, by way of “{verdict.other}”. Change that link first."
            )
