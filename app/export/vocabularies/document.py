"""A vocabulary's graph, and the triples that an export adds to it and takes from it. All others stay as they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from pyoxigraph import BlankNode, NamedNode

from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Graph, Node, Statement


class Document:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.added: dict[Statement, None] = {}  # in order; the graph may have some already
        self._removed: set[Statement] = set()
        self._blank_nodes = (BlankNode(f"new{number}") for number in count())

    def add(self, *statements: Statement) -> None:
        self.added.update(dict.fromkeys(statements))

    def remove(self, *statements: Statement) -> None:
        """Those that the graph lacks are passed over."""
        self._removed.update(statements)

    def is_removed(self, statement: Statement) -> bool:
        return statement in self._removed

    def blank_node(self) -> BlankNode:
        return next(self._blank_nodes)

    def whole(self) -> list[Statement]:
        removed = self._removed.difference(self.added)
        dropped = self._annotations_of(removed) if removed else set()
        kept = (statement for statement in self._original(dropped) if statement not in removed)
        return by_subject([*kept, *self.added])

    def _original(self, dropped: set[Node]) -> Iterator[Statement]:
        for subject in self.graph.subjects():
            if subject not in dropped:
                yield from self.graph.statements(subject)

    def _annotations_of(self, removed: set[Statement]) -> set[Node]:
        """An owl:Axiom repeats the triple that it annotates, and so would bring it back in Protégé."""
        axioms = set()
        for axiom, subject in self.graph.links(uris.OWL + "annotatedSource"):
            targets = self.graph.about(axiom).get(uris.OWL + "annotatedTarget", ())
            for predicate in self.graph.nodes(axiom, uris.OWL + "annotatedProperty"):
                if any((subject, predicate.value, target) in removed for target in targets):
                    axioms.add(axiom)
        return axioms


def by_subject(statements: Iterable[Statement]) -> list[Statement]:
    """Each statement once, with those of a subject together."""
    groups: dict[Node, list[Statement]] = defaultdict(list)
    for statement in statements:
        groups[statement[0]].append(statement)
    return [statement for group in groups.values() for statement in dict.fromkeys(group)]


def typed(node: Node, type_uri: str) -> Statement:
    return node, uris.TYPE, NamedNode(type_uri)
