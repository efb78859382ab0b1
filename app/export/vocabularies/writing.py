"""Triples as Turtle or RDF/XML, spelled as their source spelled them.

To RDF, "a"^^xsd:string is "a" and @en-GB is @en-gb, and pyoxigraph writes the latter of each. Other tools, and anyone
who compares two files, tell them apart, so both are put back.
"""

import re
from functools import cache
from xml.parsers import expat

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Statement
from kindof.engine.reading.vocabularies.texts import spelled

_STRING_TYPE = re.compile(rb'((?:\^\^\s*[^\s"]*?|datatype="[^"]*|"@type"\s*:\s*"[^"]*)[:#]string)(?![\w-])')
_AS_TYPED = b"-as-typed-in-the-source"
_TAG_IN_SOURCE = re.compile(rb"""(?:["']@|xml:lang="|"@language"\s*:\s*")([A-Za-z]+(?:-[A-Za-z0-9]+)*)""")
# Each has the text before a tag, and the tag. Turtle's takes every literal whole, so that none is read as a tag.
_TAG_IN_OUTPUT = {
    RdfFormat.TURTLE: re.compile(rb'("(?:[^"\\]++|\\.)*+"@?)((?<=@)[\w-]+)?'),
    RdfFormat.RDF_XML: re.compile(rb'( xml:lang=")([\w-]+)'),
}
_NOT_IN_XML = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_XML_BASE = re.compile(rb'<[^>]*?( xml:base="[^"]*")')  # on the root
_PREFIX = re.compile(r"(?!xml)[A-Za-z](?:[\w-]*\w)?|", re.ASCII)


def with_string_types_kept(source: bytes) -> bytes:
    """The source with xsd:string under another name, which `write` takes back."""
    return _STRING_TYPE.sub(rb"\1" + _AS_TYPED, source)


def write(
    statements: list[Statement], syntax: RdfFormat, prefixes: dict[str, str], source: bytes, comments: list[str]
) -> bytes:
    """`comments` are lines for the head of the file."""
    predicate_node = cache(_predicate)
    triples = (Triple(subject, predicate_node(predicate), value) for subject, predicate, value in statements)
    output = serialize(triples, format=syntax, prefixes=_usable(prefixes))
    assert output is not None
    output = output.replace(_AS_TYPED, b"").replace(uris.NO_BASE.encode(), b"")
    output = _with_tags_respelled(output, syntax, source)

    lines = [" ".join(comment.split()) for comment in comments]
    if syntax == RdfFormat.TURTLE:
        return "".join(f"# {line}\n" for line in lines).encode() + output
    declaration, _, body = output.partition(b"\n")
    if base := _XML_BASE.match(source):  # some readers resolve even whole URIs against it
        body = body.replace(b"<rdf:RDF", b"<rdf:RDF" + base[1], 1)
    head = "".join(f"<!-- {re.sub('-(?=-)', '- ', line)} -->\n" for line in lines).encode()
    return _checked_xml(_NOT_IN_XML.sub(b" ", b"".join([declaration, b"\n", head, body, b"\n"])))


def _predicate(uri: str) -> NamedNode:
    try:
        return NamedNode(uri)
    except ValueError as error:
        raise KindofError(
            f"The source has a property <{uri}> that is no valid URI ({error}). Mend it there, and add the list again."
        ) from None


def _usable(prefixes: dict[str, str]) -> dict[str, str]:
    """The source's prefixes that both syntaxes allow, and the usual ones that it has not given another meaning."""
    usable = {}
    for prefix, namespace in prefixes.items():
        if _PREFIX.fullmatch(prefix) and not namespace.startswith(uris.NO_BASE):
            try:
                usable[prefix] = NamedNode(namespace).value
            except ValueError:
                continue
    usual = {prefix: namespace for prefix, namespace in uris.PREFIXES.items() if namespace not in usable.values()}
    return usual | usable | {"rdf": uris.RDF}


def _with_tags_respelled(output: bytes, syntax: RdfFormat, source: bytes) -> bytes:
    in_source = {tag.lower(): tag for tag in _TAG_IN_SOURCE.findall(source)}

    def respelled(match: re.Match[bytes]) -> bytes:
        if not match[2]:
            return match[0]
        return match[1] + (in_source.get(match[2].lower()) or spelled(match[2].decode()).encode())

    return _TAG_IN_OUTPUT[syntax].sub(respelled, output)


def _checked_xml(output: bytes) -> bytes:
    """RDF/XML needs each property's URI to end in a name, and pyoxigraph writes a broken tag for one that does not."""
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(output, True)
    except expat.ExpatError as error:
        line = output.split(b"\n")[error.lineno - 1].decode().strip()
        raise KindofError(f"RDF/XML cannot hold a URI of this list, in {line[:200]}. Export it as .ttl.") from None
    return output
