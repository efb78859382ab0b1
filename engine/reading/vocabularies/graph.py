"""A document's triples in the order that it gives them, looked up by subject.

pyoxigraph's own store would respell literals, such as "01" as "1", and give the triples in another order each time.
"""

from collections.abc import Iterator
from typing import TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from kindof.engine.reading.vocabularies import uris

Node: TypeAlias = NamedNode | BlankNode
Value: TypeAlias = NamedNode | BlankNode | Literal | Triple
Statement: TypeAlias = tuple[Node, str, Value]  # the predicate is its URI


class Graph:
    def __init__(self) -> None:
        self.prefixes: dict[str, str] = {}
        self.ids: dict[Node, str] = {}  # where the document has ids that are no URIs, as OBO does
        self._by_subject: dict[Node, dict[str, list[Value]]] = {}

    def add(self, subject: Node, predicate: str, value: Value) -> None:
        """A repeated triple is held twice, since looking for it would be slow under a concept with many children."""
        self._by_subject.setdefault(subject, {}).setdefault(predicate, []).append(value)

    def about(self, subject: Node) -> dict[str, list[Value]]:
        return self._by_subject.get(subject, {})

    def nodes(self, subject: Node, predicate: str) -> list[Node]:
        return [value for value in self.about(subject).get(predicate, ()) if isinstance(value, Node)]

    def literals(self, subject: Node, predicate: str) -> list[Literal]:
        return [value for value in self.about(subject).get(predicate, ()) if isinstance(value, Literal)]

    def types(self, subject: Node) -> set[str]:
        return {node.value for node in self.nodes(subject, uris.TYPE)}

    def subjects(self) -> Iterator[Node]:
        return iter(self._by_subject)

    def of_type(self, type_uri: str) -> list[Node]:
        return [subject for subject, value in self.links(uris.TYPE) if value.value == type_uri]

    def links(self, predicate: str) -> Iterator[tuple[Node, Node]]:
        for subject, properties in self._by_subject.items():
            if predicate in properties:
                for node in self.nodes(subject, predicate):
                    yield subject, node

    def statements(self, subject: Node) -> Iterator[Statement]:
        for predicate, values in self.about(subject).items():
            for value in dict.fromkeys(values):
                yield subject, predicate, value
