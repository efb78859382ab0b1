"""The verdicts that one of our own exports carries."""

from typing import NamedTuple

from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.structure import Structure


class CarriedVerdict(NamedTuple):
    action: str  # accept, reject, same or top
    id: str
    other: str  # the parent's or the preferred concept's id; empty for top


class OwnMarks:
    """A mark counts only while its link stands, since the file may have been edited after we wrote it."""

    def __init__(self, structure: Structure) -> None:
        self._structure = structure
        self._graph = structure.graph
        self._concepts = set(structure.concepts)
        scheme = structure.own_scheme
        # Version 0.1 marked no verdicts, and wrote no link or synonym that was not one.
        self._all_are_verdicts = scheme is not None and uris.OWN_FORMAT not in self._graph.about(scheme)

    def accepted_parents(self, node: Node) -> list[Node]:
        marked = self._graph.nodes(node, uris.ACCEPTED)
        parents = dict.fromkeys(self._structure.parents.get(node, ()))
        return [
            parent for parent in parents if parent in self._concepts and (self._all_are_verdicts or parent in marked)
        ]

    def is_accepted_top(self, node: Node) -> bool:
        if self._structure.parents.get(node):
            return False
        if self._all_are_verdicts:
            return node in self._structure.tops
        return uris.THING in [marked.value for marked in self._graph.nodes(node, uris.ACCEPTED)]

    def is_ours(self, node: Node) -> bool:
        """Whether one of our exports gave the concept its URI."""
        return node.value.startswith(uris.OWN_SCHEME) or uris.OWN_ID in self._graph.about(node)

    def is_unreviewed(self, node: Node) -> bool:
        notes = self._graph.literals(node, uris.EDITORIAL_NOTE)
        return any(is_unreviewed_note(note.value) for note in notes)

    def merged_terms(self) -> list[tuple[str, str, Node]]:
        """The id and label of each term that a verdict made a synonym, and its preferred concept."""
        merged = []
        for term, preferred in self._graph.links(uris.SAME_AS):
            if preferred in self._concepts and term not in self._concepts:
                for label in self._graph.literals(term, uris.OWN_LABEL)[:1]:
                    merged.append((self._structure.id_of(term), label.value, preferred))
        if self._all_are_verdicts:
            for preferred in self._structure.concepts:
                for label in self._graph.literals(preferred, uris.ALTERNATIVE_LABEL):
                    merged.append((" ".join(label.value.lower().split()), label.value, preferred))
        return merged

    def verdicts(self) -> list[CarriedVerdict]:
        id_of = self._structure.id_of
        verdicts = []
        for node in self._structure.concepts:
            parents = self._structure.parents.get(node, ())
            for parent in self._graph.nodes(node, uris.REJECTED):
                if parent not in parents:
                    verdicts.append(CarriedVerdict("reject", id_of(node), id_of(parent)))
            for parent in self.accepted_parents(node):
                verdicts.append(CarriedVerdict("accept", id_of(node), id_of(parent)))
            if self.is_accepted_top(node):
                verdicts.append(CarriedVerdict("top", id_of(node), ""))
        for term_id, _, preferred in self.merged_terms():
            verdicts.append(CarriedVerdict("same", term_id, id_of(preferred)))
        return verdicts


def is_unreviewed_note(text: str) -> bool:
    return text == uris.UNREVIEWED or text.startswith(
        (f"{uris.UNREVIEWED} Proposed parent: ", f"{uris.UNREVIEWED} May be the same as: ")
    )
