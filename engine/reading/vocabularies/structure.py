"""Which nodes of a graph are concepts, and how they are linked: as SKOS has it, or as OWL does.

Only stated links count. Nothing is inferred from restrictions, intersections or transitive properties.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from pyoxigraph import BlankNode, NamedNode

from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Graph, Node

_OBSOLETE_CLASSES = {uris.OWL + "DeprecatedClass", uris.OBO_IN_OWL + "ObsoleteClass"}
_CLASS_TYPES = {uris.CLASS, uris.RDFS + "Class", uris.OWL + "DeprecatedClass"}
_NOT_CONCEPTS = {uris.SCHEME, uris.SKOS + "Collection", uris.SKOS + "OrderedCollection", uris.SKOS_XL + "Label"}
_OF_CONCEPTS = (uris.BROADER, uris.NARROWER, uris.TOP_CONCEPT_OF)


@dataclass
class Structure:
    graph: Graph
    is_skos: bool
    members: list[Node]  # the concepts, obsolete ones included
    parents: dict[Node, list[Node]]
    tops: dict[Node, list[Node]]  # those declared so, each with the schemes that it heads

    @cached_property
    def obsolete(self) -> set[Node]:
        return {node for node in self.members if self._is_obsolete(node)}

    @cached_property
    def concepts(self) -> list[Node]:
        return [node for node in self.members if node not in self.obsolete]

    @cached_property
    def schemes(self) -> list[Node]:
        return self.graph.of_type(uris.SCHEME)

    @cached_property
    def own_scheme(self) -> Node | None:
        """The scheme that one of our own exports made for a list that had none."""
        for scheme in self.schemes:
            if scheme.value.startswith(uris.OWN_SCHEME) or uris.OWN_FORMAT in self.graph.about(scheme):
                return scheme
        return None

    @cached_property
    def by_id(self) -> dict[str, Node]:
        return {self.id_of(node): node for node in self.concepts}

    def id_of(self, node: Node) -> str:
        return self._concept_ids.get(node) or self._stated_id(node)

    @cached_property
    def _concept_ids(self) -> dict[Node, str]:
        """Where two would share an id, such as a copy made in an editor and its original, the later goes by its URI."""
        nodes: dict[str, Node] = {}
        for node in self.concepts:
            stated = self._stated_id(node)
            nodes[node.value if stated in nodes else stated] = node
        return {node: concept_id for concept_id, node in nodes.items()}

    def _stated_id(self, node: Node) -> str:
        for recorded in self.graph.literals(node, uris.OWN_ID):
            return recorded.value
        if node in self.graph.ids:
            return self.graph.ids[node]
        if isinstance(node, BlankNode):
            return self._blank_ids.get(node, str(node))
        if node.value.startswith(uris.OWN_SCHEME):
            return unquote(node.value.rpartition(":")[2])
        return node.value.removeprefix(uris.NO_BASE)

    @cached_property
    def _blank_ids(self) -> dict[Node, str]:
        """A concept with no URI goes by its label, which outlasts a new version as its place in the file does not."""
        ids: dict[Node, str] = {}
        uses: Counter[str] = Counter()
        for node in self.members:
            if isinstance(node, BlankNode):
                labels = [text.value for predicate in uris.LABELS for text in self.graph.literals(node, predicate)]
                label = min(labels, default="")
                uses[label] += 1
                ids[node] = f"_:{label}" if uses[label] == 1 else f"_:{label} ({uses[label]})"
        return ids

    def _is_obsolete(self, node: Node) -> bool:
        flags = {flag.value.strip().lower() for flag in self.graph.literals(node, uris.DEPRECATED)}
        superclasses = {parent.value for parent in self.graph.nodes(node, uris.SUBCLASS_OF)}
        kinds = self.graph.types(node) | superclasses
        return bool(flags & {"true", "1"} or kinds & _OBSOLETE_CLASSES)


def structure_of(graph: Graph) -> Structure:
    """Thesauri declare a few classes, and ontologies a few SKOS concepts, so the reading that finds more is taken."""
    return max(_as_skos(graph), _as_owl(graph), key=_size)


def _size(structure: Structure) -> int:
    return len(structure.members) + sum(map(len, structure.parents.values()))


def _as_skos(graph: Graph) -> Structure:
    parents: dict[Node, list[Node]] = defaultdict(list)
    for child, parent in graph.links(uris.BROADER):
        parents[child].append(parent)
    for parent, child in graph.links(uris.NARROWER):
        parents[child].append(parent)
    tops: dict[Node, list[Node]] = defaultdict(list)
    for concept, scheme in graph.links(uris.TOP_CONCEPT_OF):
        tops[concept].append(scheme)
    for scheme, concept in graph.links(uris.HAS_TOP_CONCEPT):
        tops[concept].append(scheme)
    linked = {*tops, *parents, *(parent for nodes in parents.values() for parent in nodes)}
    concept_types = _concept_types(graph)

    members = []
    for node in graph.subjects():
        types = graph.types(node)
        properties = graph.about(node)
        has_links = any(predicate in properties for predicate in _OF_CONCEPTS)
        has_label = any(predicate in properties for predicate in uris.LABELS)
        is_used_as_concept = has_links or (has_label and node in linked)
        if types & concept_types or (is_used_as_concept and not types & _NOT_CONCEPTS):
            members.append(node)
    return Structure(graph, True, members, dict(parents), dict(tops))


def _concept_types(graph: Graph) -> set[str]:
    """skos:Concept and the vocabulary's own kinds of it."""
    subclasses = defaultdict(list)
    for subclass, superclass in graph.links(uris.SUBCLASS_OF):
        subclasses[superclass.value].append(subclass.value)
    types = [uris.CONCEPT]
    for known in types:
        types += subclasses.pop(known, ())
    return set(types)


def _as_owl(graph: Graph) -> Structure:
    members: list[Node] = []
    parents: dict[Node, list[Node]] = {}
    tops: dict[Node, list[Node]] = {}
    for node in graph.subjects():
        superclasses = graph.nodes(node, uris.SUBCLASS_OF)
        if _can_be_concept(node) and (superclasses or graph.types(node) & _CLASS_TYPES):
            members.append(node)
            parents[node] = [superclass for superclass in superclasses if _can_be_concept(superclass)]
            if any(superclass.value == uris.THING for superclass in superclasses):
                tops[node] = []
    return Structure(graph, False, members, parents, tops)


def _can_be_concept(node: Node) -> bool:
    return isinstance(node, NamedNode) and not node.value.startswith(uris.BUILT_IN)
