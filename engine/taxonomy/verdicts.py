"""An analyst's verdicts on one term list. They are only ever appended, so undoing loses nothing either."""

from collections.abc import Container, Sequence
from dataclasses import astuple, dataclass, field
from typing import Literal, get_args

from kindof.engine.errors import KindofError
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.store.catalog import Catalog

Action = Literal["accept", "reject", "same", "top", "reopen"]


@dataclass(frozen=True)
class Verdict:
    action: Action
    term: str
    other: str = ""  # the parent, or what the term is the same as
    spelling: str = ""  # of `other`, as it was typed


Batch = list[Verdict]  # given, and undone, together


@dataclass
class Decisions:
    """What the verdicts amount to. A term that is the same as another has no links of its own."""

    parents: dict[str, list[str]] = field(default_factory=dict)
    rejected: set[tuple[str, str]] = field(default_factory=set)
    same: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    top: set[str] = field(default_factory=set)
    batches: dict[int, Batch] = field(default_factory=dict)  # those not undone, by revision
    changed: dict[str, list[int]] = field(default_factory=dict)  # term -> the revisions that touched it
    revision: int = 0

    @classmethod
    def of(cls, journal: Sequence[dict[str, object]]) -> "Decisions":
        found = cls(revision=len(journal))
        for revision, entry in enumerate(journal, 1):
            if isinstance(undone := entry.get("undo"), int):
                batch = found.batches.pop(undone)
            else:
                batch = found.batches[revision] = [Verdict(*row) for row in entry["verdicts"]]  # type: ignore[attr-defined]
            for verdict in batch:
                found.changed.setdefault(verdict.term, []).append(revision)
        for verdict in (verdict for batch in found.batches.values() for verdict in batch):
            found.apply(verdict)
        return found

    def is_placed(self, term: str) -> bool:
        return (
            term in self.top or term in self.same or any(self.preferred(p) != term for p in self.parents.get(term, ()))
        )

    def mentioned(self) -> list[str]:
        """The terms that belong in the taxonomy because of a verdict."""
        links = [*((term, parent) for term, parents in self.parents.items() for parent in parents), *self.same.items()]
        return list(dict.fromkeys([*(term for link in links for term in link), *sorted(self.top)]))

    def preferred(self, term: str) -> str:
        while term in self.same:
            term = self.same[term]
        return term

    def links(self) -> dict[str, list[str]]:
        """Accepted parents between preferred terms."""
        found: dict[str, dict[str, None]] = {}
        for term, parents in self.parents.items():
            found.setdefault(self.preferred(term), {}).update(dict.fromkeys(map(self.preferred, parents)))
        return {term: kept for term, parents in found.items() if (kept := [one for one in parents if one != term])}

    def apply(self, verdict: Verdict) -> None:
        action, term, other, spelling = astuple(verdict)
        self.spellings.setdefault(other, spelling)
        term = self.preferred(term) if action == "reject" else term
        kept = [parent for parent in self.parents.get(term, ()) if self.preferred(parent) != self.preferred(other)]
        self.parents[term] = {"accept": [*kept, other], "reject": kept}.get(action, [])
        if action == "reject":
            self.rejected.add((term, other))
            return
        self.rejected = (
            self.rejected - {(term, other)} if action != "reopen" else {p for p in self.rejected if p[0] != term}
        )
        self.top.discard(term)
        self.same.pop(term, None)
        if action == "top":
            self.top.add(term)
        elif action == "same":
            self.same[term] = other


def ancestors(links: dict[str, list[str]], term: str) -> list[str]:
    """Nearest first. It holds the term itself only if that lies on a cycle."""
    found = list(links.get(term, ()))
    seen = set(found)
    for one in found:
        found += (new := [parent for parent in links.get(one, ()) if parent not in seen])
        seen.update(new)
    return found


def read(catalog: Catalog, list_id: str) -> Decisions:
    return Decisions.of(catalog.journal(list_id))


def give(catalog: Catalog, list_id: str, batch: Batch, seen: int | None = None, own: Container[int] = ()) -> int:
    """Save the batch and return its revision. `seen` is the revision that its author was looking at."""

    def check(journal: Sequence[dict[str, object]]) -> None:
        decisions = Decisions.of(journal)
        if seen is not None:
            _check_seen(decisions, batch, seen, own)
        for verdict in batch:
            _check_form(verdict)
            if verdict.term in ancestors({term: [other] for term, other in decisions.same.items()}, verdict.other):
                raise KindofError(f"“{verdict.other}” is already marked as the same as “{verdict.term}”.")
            decisions.apply(verdict)
        links = decisions.links()
        for verdict in batch:
            if (term := decisions.preferred(verdict.term)) in ancestors(links, term):
                raise KindofError(
                    f"“{verdict.term}” would lie below itself, by way of “{verdict.other}”. Change that link first."
                )

    return catalog.append(list_id, {"verdicts": list(map(astuple, batch))}, check)


def undo(catalog: Catalog, list_id: str, seen: int | None = None, own: Container[int] = ()) -> int:
    """Take back the latest batch."""
    decisions = read(catalog, list_id)
    if not decisions.batches:
        raise KindofError("There is no verdict to undo.")
    last = max(decisions.batches)

    def check(journal: Sequence[dict[str, object]]) -> None:
        unseen = (revision for revision in range(1 + (len(journal) if seen is None else seen), len(journal) + 1))
        if len(journal) != decisions.revision or any(revision not in own for revision in unseen):
            raise KindofError("Someone else has given a verdict meanwhile. Look at what Undo would take back now.")

    return catalog.append(list_id, {"undo": last}, check)


def _check_seen(decisions: Decisions, batch: Batch, seen: int, own: Container[int]) -> None:
    """Synonyms share their links, so a verdict on one is a verdict on all, and "same as" is one on both terms."""
    unseen = {
        decisions.preferred(term): term
        for term, revisions in decisions.changed.items()
        if any(revision > seen and revision not in own for revision in revisions)
    }
    for verdict in batch:
        for name in (verdict.term, verdict.other) if verdict.action == "same" else (verdict.term,):
            if term := unseen.get(decisions.preferred(name)):
                raise KindofError(
                    f"Someone else has just decided on “{term}”, so yours was not saved. Look at theirs first."
                )


def _check_form(verdict: Verdict) -> None:
    if verdict.action not in get_args(Action):
        raise KindofError(f"A verdict is one of: {', '.join(get_args(Action))}.")
    named = [verdict.term] if verdict.action in ("top", "reopen") else [verdict.term, verdict.other]
    if not all(0 < len(name) <= LONGEST_TERM for name in named) or verdict.term == verdict.other:
        raise KindofError(f"That needs two different terms, of at most {LONGEST_TERM} characters.")
