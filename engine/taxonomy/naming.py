"""Turns verdicts that name concepts as someone typed them into verdicts on ids."""

from dataclasses import replace
from itertools import count

from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.matching import Matcher
from kindof.engine.taxonomy.spellings import likeness
from kindof.engine.taxonomy.verdicts import ON_TWO_CONCEPTS, Batch, Verdict, check_action, checked_label
from kindof.engine.text.tokens import normalise

_NEED_A_CONCEPT = ("rename", "drop", "move")  # any other verdict may bring its term in
_MOST_LISTED = 10


class Naming:
    """Serves one batch, in which a new name always stands for the same concept."""

    def __init__(self, hierarchy: Hierarchy, matcher: Matcher) -> None:
        self._hierarchy = hierarchy
        self._decisions = hierarchy.decisions
        self._matcher = matcher
        self._new_ids: dict[str, str] = {}  # by label
        self._labels: dict[str, str] = {}  # of the new concepts, by id

    def id_of(self, typed: str) -> str:
        """The concept with that id, label, synonym or plural, or else the id that a new concept would get."""
        typed = self._decisions.listed.aliases.get(typed, typed)
        if self._decisions.has(typed) or typed in self._decisions.dropped:
            return typed
        label = checked_label(typed)
        terms = self._matcher.named(label)
        if len(set(map(self._decisions.preferred, terms))) > 1:
            raise KindofError(self._ambiguity(label, terms))
        return terms[0] if terms else self._new_id(label)

    def existing_id(self, typed: str, consequence: str = "", but: str = "") -> str:
        """As `id_of`, for a name that must be a concept's."""
        is_added_now = normalise(typed) in self._labels
        term = self.id_of(typed)
        if is_added_now or self._decisions.has(term) or term in self._decisions.dropped:
            return term
        close = [other for other in self._hierarchy.close_to(typed) if other != but]
        advice = f"Did you mean “{self._hierarchy.label(close[0])}”?" if close else "Choose one that is."
        raise KindofError(f"“{typed}” is not on the list{consequence}. {advice}")

    def claim_id(self, label: str, wanted: str = "") -> str:
        """An id for a new concept: the wanted one or the normalised label, with a number if that is taken."""
        plain = wanted or checked_label(normalise(label))
        numbered = (f"{plain} ({number})" for number in count(2))
        term = plain if self._is_free(plain) else next(filter(self._is_free, numbered))
        self._labels[term] = label
        return term

    def resolve(self, verdict: Verdict) -> Batch:
        check_action(verdict)
        if verdict.action == "add":
            return self._add(verdict)
        if verdict.action in ON_TWO_CONCEPTS and not verdict.other.strip():
            raise KindofError(f"That needs two different terms: “{self._hierarchy.label(verdict.term)}” and another.")

        term = self.existing_id(verdict.term) if verdict.action in _NEED_A_CONCEPT else self.id_of(verdict.term)
        other = ""
        if verdict.action == "rename":
            other = checked_label(verdict.other)
        elif verdict.action == "same":  # a mistyped synonym would take the term's place
            other = self.existing_id(verdict.other, ", so nothing can be the same as it", but=term)
        elif verdict.action in ("reject", "unreject"):
            other = self._rejected_id(term, verdict.other)
        elif verdict.action in ON_TWO_CONCEPTS:
            other = self.id_of(verdict.other)
        if verdict.action in ON_TWO_CONCEPTS and term == other:
            raise KindofError(f"That needs two different terms, but both are “{self._hierarchy.label(term)}”.")

        instead_of = self.existing_id(verdict.instead_of) if verdict.instead_of else ""
        resolved = Verdict(verdict.action, term, other, instead_of=instead_of)
        revived = (
            [self.adding(other, Verdict("add", self._labels.get(other, other)))] if self._revives(resolved) else []
        )
        return [*revived, replace(resolved, cuts=self._cuts(resolved), new=self._new(resolved))]

    def adding(self, term: str, verdict: Verdict) -> Verdict:
        """The verdict that adds a concept under this id. `verdict.term` is its label."""
        return Verdict(
            "add",
            term,
            spelling=checked_label(verdict.term),
            definition=verdict.definition.strip(),
            synonyms=[synonym.strip() for synonym in verdict.synonyms if synonym.strip()],
            cells=dict(verdict.cells),
        )

    def _add(self, verdict: Verdict) -> Batch:
        """With a parent in `other`, the new concept is accepted under it. Adding a dropped concept brings it back."""
        decisions = self._decisions
        label = checked_label(verdict.term)
        there = [term for term in self._matcher.named(label) if normalise(decisions.label(term)) == normalise(label)]
        own = [term for term in there if term not in decisions.listed.concepts]
        if there and not own:
            raise KindofError(
                f"“{label}” is on the list already, as {self._described(there[0])}. "
                f"If yours is another concept, tell them apart, as in “{label} (other sense)”."
            )
        term = next(iter(own or self._matcher.dropped(label)), None) or self._new_id(label)
        self._labels[term] = label
        batch = [self.adding(term, verdict)]
        if verdict.other:
            accepting = Verdict("accept", term, self.id_of(verdict.other))
            batch.append(replace(accepting, new=self._new(accepting)))
        return batch

    def _new_id(self, label: str) -> str:
        plain = normalise(label)
        if plain in self._labels and likeness(label, self._labels[plain]):
            return plain
        if label not in self._new_ids:
            self._new_ids[label] = self.claim_id(label)
        return self._new_ids[label]

    def _rejected_id(self, term: str, typed: str) -> str:
        """A rejected parent may be a proposed group, which has only its name."""
        if typed in self._decisions.rejections.get(term, ()):
            return typed
        parent = self.id_of(typed)
        return normalise(typed) if parent in self._labels else parent

    def _revives(self, verdict: Verdict) -> bool:
        """A parent that the analyst once brought in and dropped may be brought in again."""
        decisions = self._decisions
        is_own = verdict.other in decisions.dropped and verdict.other not in decisions.listed.concepts
        return is_own and verdict.action in ("accept", "move")

    def _cuts(self, verdict: Verdict) -> list[str]:
        """The imported parents that the verdict takes away."""
        decisions = self._decisions
        term = decisions.preferred(verdict.term) if verdict.action == "reject" else verdict.term
        imported = decisions.imported_parents(term)
        if verdict.action == "reject" or verdict.instead_of:
            unwanted = decisions.preferred(verdict.instead_of or verdict.other)
            return [parent for parent in imported if decisions.preferred(parent) == unwanted]
        return list(imported) if verdict.action in ("top", "move") else []

    def _new(self, verdict: Verdict) -> dict[str, str]:
        new = {}
        for term in verdict.concepts:
            if term not in self._decisions.listed.concepts:
                typed = self._labels.get(term, term)
                new[term] = self._hierarchy.label(term) if typed == term else typed
        return new

    def _is_free(self, term: str) -> bool:
        decisions = self._decisions
        is_listed = term in decisions.listed.concepts or term in decisions.listed.former
        return not (is_listed or decisions.has(term) or term in self._labels)

    def _ambiguity(self, typed: str, terms: list[str]) -> str:
        described = "; ".join(map(self._described, terms[:_MOST_LISTED]))
        return f"“{typed}” names {len(terms)} concepts: {described}. Give the id of the one that you mean."

    def _described(self, term: str) -> str:
        decisions = self._decisions
        parents = " and ".join(f"“{decisions.label(parent)}”" for parent in decisions.parents_of(term))
        place = f"under {parents}" if parents else "with no parent"
        return f"“{decisions.label(term)}” {place} (id {term})"
