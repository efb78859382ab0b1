"""A vocabulary's bytes as a graph. Its first lines give the syntax, since an .owl or .rdf file can be in any."""

import codecs
import json
import re
import sys
from collections.abc import Iterator
from itertools import chain

from pyoxigraph import BlankNode, RdfFormat, parse

from kindof.engine.errors import KindofError
from kindof.engine.reading.files import File, decoded_chunks
from kindof.engine.reading.vocabularies import obo, uris
from kindof.engine.reading.vocabularies.graph import Graph, Node
from kindof.engine.reading.vocabularies.rdf_xml import SAVE_AS_RDF, plain_xml

_HEAD_BYTES = 64 * 1024
_JSON_NESTING = 200
# A tag, unlike a URI in angle brackets, has no slash in its name and has attributes or is closed.
_XML = re.compile(r"<[?!]|<[\w.:-]+\s+[\w.:-]+\s*=|<[\w.-]+>.*</\w", re.DOTALL)
_JSON = re.compile(r'\{\s*["}]|\[\s*(?:\{|\]\s*$)')
_OBO = re.compile(r"^(?:format-version:\s*\d|\[(?:Term|Typedef|Instance)\]\s*$)", re.MULTILINE)
_OTHER_OWL = {
    "functional": re.compile(r"(?:#.*\s+)*+(?:Prefix|Ontology)\s*\("),
    "Manchester": re.compile(r"(?:#.*\s+)*+(?:Prefix|Ontology|Class):\s"),
}


def read_source(file: File, encoding: str) -> bytes:
    """The file as UTF-8 that stands on its own, from which `parse_source` gives the same graph at any time."""
    chunks = file.chunks()
    first = next(chunks, b"")
    head = _head(first)
    if _XML.match(head):
        # Space before the declaration is a common slip, and XML forbids it.
        return plain_xml(file.name, chain([first.lstrip()], chunks))

    for syntax, start in _OTHER_OWL.items():
        if start.match(head):
            raise KindofError(f"{file.name} is in OWL's {syntax} syntax, which is not read. {SAVE_AS_RDF}")
    file.raw.seek(0)
    text = "".join(chunk.text for chunk in decoded_chunks(file, encoding))
    if _JSON.match(head) or file.suffix in (".json", ".jsonld"):
        _require_json(file.name, text)
    return text.encode()


def is_obo(source: bytes) -> bool:
    head = _head(source)
    return not head.startswith(("<", "@")) and bool(_OBO.search(head))


def parse_source(source: bytes, name: str) -> Graph:
    """Named graphs are read as one. Blank nodes are numbered as they come, since the parser names them at random."""
    if is_obo(source):
        return obo.as_graph(source.decode(), name)

    syntax = _rdf_syntax(source)
    graph = Graph()
    blank_nodes: dict[BlankNode, BlankNode] = {}

    def numbered(node: BlankNode) -> BlankNode:
        return blank_nodes.setdefault(node, BlankNode(f"b{len(blank_nodes)}"))

    # Being lenient lets in the URIs with spaces or stray signs that published vocabularies have.
    quads = parse(source, syntax, base_iri=uris.NO_BASE, lenient=True)
    try:
        for quad in quads:
            subject = quad.subject
            value = quad.object
            assert isinstance(subject, Node)
            if isinstance(subject, BlankNode):
                subject = numbered(subject)
            if isinstance(value, BlankNode):
                value = numbered(value)
            graph.add(subject, sys.intern(quad.predicate.value), value)
    except SyntaxError as error:
        raise KindofError(_explained(name, syntax, error)) from None
    graph.prefixes = quads.prefixes
    return graph


def _head(data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data[:_HEAD_BYTES].decode("utf-16" if is_utf16 else "utf-8-sig", "replace").lstrip()


def _rdf_syntax(source: bytes) -> RdfFormat:
    head = _head(source)
    if _XML.match(head):
        return RdfFormat.RDF_XML
    if _JSON.match(head):
        return RdfFormat.JSON_LD
    return RdfFormat.TRIG  # of which Turtle and N-Triples are parts


def _require_json(name: str, text: str) -> None:
    """pyoxigraph would overflow its stack on deep nesting, which ends the process."""
    try:
        level = [json.loads(text)]
    except json.JSONDecodeError as error:
        raise KindofError(
            f"{name}, line {error.lineno}: the JSON cannot be read ({error.msg}). "
            "Mend that line, or export the file again."
        ) from None
    except (RecursionError, ValueError):
        level = None

    for _ in range(_JSON_NESTING):
        if level:
            level = [member for value in level for member in _members(value)]
    if level != []:
        raise KindofError(f"{name} is nested over {_JSON_NESTING} deep. Export it as Turtle or RDF/XML.")


def _members(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        yield from value.values()
    elif isinstance(value, list):
        yield from value


def _explained(name: str, syntax: RdfFormat, error: SyntaxError) -> str:
    if "remote context" in error.msg:
        return (
            f'{name} names its "@context" by an address, which is never opened. '
            "Put the context itself in the file, or export the vocabulary as Turtle or RDF/XML."
        )
    where = f"{name}, line {error.lineno}" if error.lineno else name
    reason = re.sub(r"^Parser error [^:]*: ", "", error.msg)[:300]
    syntax_name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
    return f"{where}: the {syntax_name} cannot be read ({reason}). Mend that, or export the file again."
