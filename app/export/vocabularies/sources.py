"""The graph that an export starts from: the list's own source, or SKOS made from its concepts."""

from dataclasses import dataclass

from pyoxigraph import Literal

from kindof.app.export.vocabularies.document import typed
from kindof.app.export.vocabularies.editor import Editor
from kindof.app.export.vocabularies.naming import Names
from kindof.app.export.vocabularies.writing import with_string_types_kept
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Graph, Node, Statement
from kindof.engine.reading.vocabularies.structure import Structure, structure_of
from kindof.engine.reading.vocabularies.syntaxes import parse_source
from kindof.engine.taxonomy.term_lists import TermList

_NAMING_MARKS = (uris.OWN_ID, uris.SAME_AS)


@dataclass(frozen=True)
class Source:
    structure: Structure
    names: Names
    text: bytes = b""  # empty if the graph was made here

    def id_record(self, node: Node, concept_id: str) -> list[Statement]:
        """What a reader needs beside the URI to give the concept its id again."""
        if self.structure.id_of(node) == concept_id:
            return []
        return [(node, uris.OWN_ID, Literal(concept_id))]


def as_imported(listed: TermList, title: str, base_uri: str) -> Source:
    text = listed.source
    structure = structure_of(parse_source(with_string_types_kept(text), title))
    graph = structure.graph
    # Our own exports also name merged terms and rejected groups, which are no concepts.
    named_by_us = [node for node in graph.subjects() if not graph.about(node).keys().isdisjoint(_NAMING_MARKS)]
    named_by_us += [node for _, node in graph.links(uris.REJECTED)]
    known = {structure.id_of(node): node for node in named_by_us if node not in structure.obsolete}
    known |= structure.by_id
    return Source(structure, Names(title, base_uri, known, set(graph.subjects())), text)


def as_new_skos(listed: TermList, title: str, base_uri: str) -> Source:
    """An ontology's classes keep their URIs."""
    is_table = listed.kind == "table"
    names = Names(title, base_uri, {}, set()) if is_table else as_imported(listed, title, base_uri).names
    nodes = {concept.id: names.node(concept.id, concept.label) for concept in listed.concepts.values()}

    empty = Source(structure_of(Graph()), names)
    editor = Editor(empty.structure, listed.language)
    document = editor.document
    document.add(
        typed(names.scheme, uris.SCHEME),
        (names.scheme, uris.PREFERRED_LABEL, Literal(title)),
        format_mark(names.scheme),
    )
    for concept in listed.concepts.values():
        node = nodes[concept.id]
        editor.create(node, concept, [])
        document.add((node, uris.IN_SCHEME, names.scheme), *empty.id_record(node, concept.id))
        document.add(*[(node, uris.BROADER, nodes[parent]) for parent in concept.parents])
        if concept.is_top and not concept.parents:
            document.add((node, uris.TOP_CONCEPT_OF, names.scheme))

    graph = Graph()
    for statement in document.added:
        graph.add(*statement)
    return Source(structure_of(graph), names)


def format_mark(scheme: Node) -> Statement:
    return scheme, uris.OWN_FORMAT, Literal(2)
