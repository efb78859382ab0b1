"""Applies verdicts to `Decisions`. A later verdict overrides whatever contradicts it.

Each write records what it overwrote, so a batch is refused, or undone, without replaying those before it.
"""

from collections.abc import Iterable
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.decisions import Decisions, Overwritten
from kindof.engine.taxonomy.verdicts import Batch, Verdict, ancestors


def apply(decisions: Decisions, batch: Batch) -> Overwritten:
    """Apply all of the batch, or raise a KindofError and change nothing. It overwrites nothing if it holds already."""
    ruling = _Ruling(decisions)
    try:
        for verdict in batch:
            ruling.apply(verdict)
        for verdict in batch:
            _check_no_cycle(decisions, verdict)
    except KindofError:
        restore(decisions, ruling.overwritten)
        raise
    return ruling.overwritten


def replay(decisions: Decisions, batch: Batch) -> Overwritten:
    """Apply the stored verdicts that fit this version of the list. The others lie dormant."""
    try:
        return apply(decisions, batch)
    except KindofError:
        if len(batch) == 1:
            return []
    return [write for verdict in batch for write in replay(decisions, [verdict])]


def restore(decisions: Decisions, overwritten: Overwritten) -> None:
    for name, key, value in reversed(overwritten):
        _write(getattr(decisions, name), key, value)


class _Ruling:
    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self.overwritten: Overwritten = []

    def apply(self, verdict: Verdict) -> None:
        decisions = self.decisions
        start = len(self.overwritten)
        if verdict.action == "drop" and verdict.term in decisions.dropped:
            return
        if verdict.action not in ("add", "reject", "unreject"):  # a rejected parent need not be a concept
            self._bring_in(verdict)
        if verdict.action in ("accept", "move", "same"):
            _check_not_synonyms(decisions, verdict)
        getattr(self, f"_{verdict.action}")(verdict)

        writes = self.overwritten[start:]
        affected = dict.fromkeys(key for _, key, _ in writes)
        for name, key, earlier in writes:
            if name == "same":  # a link between the two has become a loop, or is one no longer
                affected.update(dict.fromkeys(map(decisions.preferred, (key, earlier or key))))
            if name == "dropped":
                affected.update(dict.fromkeys(decisions.linked_to(key)))
        for term in affected:
            self._update_queue(term)

    def _accept(self, verdict: Verdict) -> None:
        self._link(verdict.term, verdict.other)

    def _reject(self, verdict: Verdict) -> None:
        term = self.decisions.preferred(verdict.term)
        self._unlink(term, verdict.other, verdict.cuts)
        self._include("rejections", term, verdict.other)

    def _unreject(self, verdict: Verdict) -> None:
        """A rejected imported link comes back. One that had been accepted is only a possible parent again."""
        decisions = self.decisions
        term = verdict.term
        if verdict.other in decisions.rejections.get(term, ()):
            self._exclude("rejections", term, verdict.other)
            self._uncut(term, verdict.other)

    def _move(self, verdict: Verdict) -> None:
        if verdict.instead_of:
            self._unlink(verdict.term, verdict.instead_of, verdict.cuts)
        else:
            self._unlink_all(verdict.term, verdict.cuts, but=verdict.other)
        self._link(verdict.term, verdict.other)

    def _top(self, verdict: Verdict) -> None:
        decisions = self.decisions
        self._unlink_all(verdict.term, verdict.cuts)
        self._set_same(verdict.term, None)
        if not decisions.is_top(verdict.term) and not decisions.imported_parents(verdict.term):
            self._set("top", verdict.term, True)

    def _same(self, verdict: Verdict) -> None:
        decisions = self.decisions
        term = verdict.term
        preferred = decisions.preferred(verdict.other)
        listed = decisions.listed.concepts.get(term)
        if listed and (listed.parents or listed.is_top) and term not in decisions.same:
            is_only_parent = decisions.parents_of(preferred) == (term,)
            if is_only_parent or preferred in decisions.waiting:  # or an imported place would be lost
                self._inherit(preferred, term)
        self._unlink_all(term, ())
        self._exclude("rejections", term, verdict.other)
        self._set("top", term, None)
        self._set_same(term, verdict.other)

    def _reopen(self, verdict: Verdict) -> None:
        """An imported concept goes back to where the list has it."""
        self._unlink_all(verdict.term, ())
        self._set_same(verdict.term, None)
        self._set("top", verdict.term, None)
        self._set("rejections", verdict.term, None)
        for parent in self.decisions.cut.get(verdict.term, ()):
            self._uncut(verdict.term, parent)

    def _add(self, verdict: Verdict) -> None:
        decisions = self.decisions
        if verdict.term in decisions.listed.former:  # a version took it in, and a later one removed it
            return
        self._set("dropped", verdict.term, None)
        if verdict.term not in decisions.listed.concepts and verdict.term not in decisions.added:
            self._set("named", verdict.term, verdict.spelling)
            self._set("added", verdict.term, verdict)

    def _rename(self, verdict: Verdict) -> None:
        concept = self.decisions.listed.concepts.get(verdict.term)
        if verdict.other != self.decisions.label(verdict.term):
            is_as_listed = concept is not None and concept.label == verdict.other
            self._set("renamed", verdict.term, None if is_as_listed else verdict.other)

    def _drop(self, verdict: Verdict) -> None:
        """Its children move up to its parents, and what is the same as it goes with it."""
        decisions = self.decisions
        term = verdict.term
        gone = [term, *decisions.synonyms(term)]
        for child in [child for name in gone for child in decisions.linked_to(name)]:
            links = (*decisions.imported_parents(child), *decisions.parents.get(child, ()))
            lost = [parent for parent in links if parent in gone]
            if child in gone or not lost:
                continue
            for parent in lost:
                self._remove_link(child, parent)
            if child not in decisions.same:
                self._inherit(child, term)
        for name in gone:
            self._unlink_all(name, ())
            self._set("top", name, None)
            self._set("added", name, None)
            self._set("dropped", name, True)
        for name in gone:
            self._set_same(name, None)

    def _inherit(self, heir: str, term: str) -> None:
        """Give `heir` the place that `term` has."""
        decisions = self.decisions
        parents = [decisions.preferred(term)] if term in decisions.same else decisions.parents_of(term)
        for parent in parents:
            if parent != heir and heir not in decisions.ancestors(parent):
                self._link(heir, parent)
        if decisions.is_top(term) and set(decisions.parents_of(heir)) <= {term}:
            self._set("top", heir, True)

    def _bring_in(self, verdict: Verdict) -> None:
        """Name the verdict's new concepts. It cannot hold if any other of its concepts is gone."""
        decisions = self.decisions
        for term in verdict.concepts:
            if decisions.has(term):
                continue
            label = _new_label(decisions, verdict, term)
            if not label or term in decisions.dropped or verdict.action in ("rename", "drop"):
                raise KindofError(f"“{decisions.label(term)}” is no longer on the list. Add it again first.")
            if verdict.action != "reopen":
                self._set("named", term, label)

    def _link(self, term: str, parent: str) -> None:
        decisions = self.decisions
        self._set_same(term, None)
        self._set("top", term, None)
        self._exclude("rejections", term, parent)
        self._uncut(term, parent)
        is_linked = parent in decisions.parents.get(term, ()) or decisions.preferred(parent) in decisions.parents_of(
            term
        )
        if not is_linked:
            self._include("parents", term, parent)
            self._set("below", parent, decisions.below.get(parent, 0) + 1)
            decisions.ever_below.setdefault(parent, {})[term] = None

    def _unlink(self, term: str, unwanted: str, cuts: Iterable[str]) -> None:
        decisions = self.decisions
        for parent in decisions.parents.get(term, ()):
            if decisions.preferred(parent) == decisions.preferred(unwanted):
                self._remove_link(term, parent)
        for parent in cuts:
            self._remove_link(term, parent)

    def _unlink_all(self, term: str, cuts: Iterable[str], but: str = "") -> None:
        for parent in (*self.decisions.parents.get(term, ()), *cuts):
            if parent != but:
                self._remove_link(term, parent)

    def _remove_link(self, term: str, parent: str) -> None:
        if parent in self.decisions.parents.get(term, ()):
            self._exclude("parents", term, parent)
            self._set("below", parent, self.decisions.below[parent] - 1)
        if parent in self.decisions.imported_parents(term):
            self._include("cut", term, parent)

    def _uncut(self, term: str, parent: str) -> None:
        decisions = self.decisions
        for imported in decisions.cut.get(term, ()):
            if decisions.preferred(imported) == decisions.preferred(parent) and imported not in decisions.dropped:
                self._exclude("cut", term, imported)

    def _set_same(self, term: str, other: str | None) -> None:
        earlier = self.decisions.same.get(term)
        if earlier == other:
            return
        self._set("same", term, other)
        if earlier:
            self._exclude("merged", earlier, term)
        if other:
            self._include("merged", other, term)

    def _update_queue(self, term: str) -> None:
        decisions = self.decisions
        exists = decisions.has(term)
        has_place = term in decisions.same or bool(decisions.parents_of(term)) or decisions.is_top(term)
        self._set("waiting", term, exists and not has_place)
        self._set("placed", term, exists and has_place and decisions.is_decided(term))

    def _include(self, name: str, key: str, member: str) -> None:
        members = getattr(self.decisions, name).get(key, ())
        if member not in members:
            self._set(name, key, (*members, member))

    def _exclude(self, name: str, key: str, member: str) -> None:
        members = getattr(self.decisions, name).get(key, ())
        if member in members:
            self._set(name, key, tuple(other for other in members if other != member))

    def _set(self, name: str, key: str, value: Any) -> None:
        """An empty value removes the key."""
        table = getattr(self.decisions, name)
        earlier = table.get(key)
        if earlier != (value or None):
            self.overwritten.append((name, key, earlier))
            _write(table, key, value)


def _write(table: dict[str, Any], key: str, value: Any) -> None:
    if value:
        table[key] = value
    else:
        del table[key]


def _new_label(decisions: Decisions, verdict: Verdict, term: str) -> str:
    """The label under which the verdict brings a concept in. Empty if a later version of the list has removed it."""
    if term in decisions.listed.former:
        return ""
    if verdict.new is not None:
        return verdict.new.get(term, "")
    # An earlier release recorded only how `other` was typed.
    return verdict.spelling if verdict.spelling and term == verdict.other else term


def _check_not_synonyms(decisions: Decisions, verdict: Verdict) -> None:
    """Refuse to link a term to one of its own synonyms. A loop of synonyms would have no preferred term."""
    same = decisions.same
    if verdict.term == verdict.other:
        raise KindofError(f"That needs two different terms, but both are “{decisions.label(verdict.term)}”.")
    if verdict.term in ancestors(lambda term: [same[term]] if term in same else [], verdict.other):
        term, other = map(decisions.label, verdict.concepts)
        raise KindofError(f"“{other}” is already marked as the same as “{term}”.")


def _check_no_cycle(decisions: Decisions, verdict: Verdict) -> None:
    """`decisions` has the verdict applied already."""
    term = decisions.preferred(verdict.term)
    if decisions.has_children(term) and term in decisions.ancestors(term):
        way = verdict.other or decisions.parents_of(term)[0]
        raise KindofError(
            f"“{decisions.label(verdict.term)}” would lie below itself, by way of “{decisions.label(way)}”. "
            "Change that link first."
        )
