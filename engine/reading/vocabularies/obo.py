"""OBO as the OWL graph that it stands for, so that one reader and one export serve both.

Only what is needed is parsed, and the rest of a line is passed over: strict parsers refuse published ontologies over a
comma in a cross-reference.
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import BlankNode, Literal, NamedNode

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Graph, Node

_STANZA = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_BEFORE_COMMENT = re.compile(r"(?:[^\\!]|\\.?|(?<=\S)!)*+")
_MODIFIERS = re.compile(r"(?<!\\)\{[^{}=]*=[^{]*\}$")
# These make a relation mean something other than "some", so a line that has one is left out.
_OTHER_MEANING = re.compile(r"[{,]\s*(?:all_only|gci_relation|(?:min|max)?[cC]ardinality)\s*=")
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}
_IN_URIS = ":/#?&=@+,;~!$'()*%"

_TEXTS = {"name": uris.LABEL, "comment": uris.COMMENT, "namespace": uris.OBO_IN_OWL + "hasOBONamespace"}
_CODES = {
    "xref": uris.OBO_IN_OWL + "hasDbXref",
    "alt_id": uris.OBO_IN_OWL + "hasAlternativeId",
    "consider": uris.OBO_IN_OWL + "consider",
}
_LINKS = {"is_a": uris.SUBCLASS_OF, "disjoint_from": uris.OWL + "disjointWith", "replaced_by": uris.OBO_REPLACED_BY}
_SYNONYM_TAGS = ("synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym")
_SCOPES = ("exact", "narrow", "broad", "related")


class _Stanza(NamedTuple):
    kind: str  # empty for the header
    line: int
    clauses: list[tuple[str, str]]  # tag and value, as written

    def values(self, tag: str) -> list[str]:
        return [_unquoted(value) for name, value in self.clauses if name == tag]


def as_graph(text: str, name: str) -> Graph:
    header, *stanzas = _stanzas(text, name)
    ontology = _Ontology(header)
    for stanza in stanzas:
        if stanza.kind == "Typedef" and any(stanza.values("id")):
            ontology.add_relation(stanza)
    for stanza in stanzas:
        if stanza.kind == "Term":
            if not any(stanza.values("id")):
                raise KindofError(f'{name}, line {stanza.line}: this [Term] has no "id:" line. Give it one.')
            ontology.add_term(stanza)
    return ontology.graph


class _Ontology:
    def __init__(self, header: _Stanza) -> None:
        self.graph = Graph()
        self._blank_nodes = (BlankNode(f"b{number}") for number in count())
        self._relations: dict[str, NamedNode] = {}
        self._name = next(iter(header.values("ontology")), "ontology")
        declared = [value.split() for value in header.values("idspace")]
        self._id_spaces = {"owl": uris.OWL} | {words[0]: words[1] for words in declared if len(words) > 1}

        uri = self._name if "://" in self._name else f"{uris.OBO}{self._name.removesuffix('.obo')}.owl"
        self.graph.add(_node(uri), uris.TYPE, NamedNode(uris.ONTOLOGY))

    def add_relation(self, stanza: _Stanza) -> None:
        """A relation with a short name, such as part_of, has its real id in a cross-reference."""
        short_name = stanza.values("id")[0]
        references = [value.split()[0] for value in stanza.values("xref") if value]
        relation = self._named(references[0] if references and ":" not in short_name else short_name)
        self._relations[short_name] = relation
        is_annotation = "true" in stanza.values("is_metadata_tag")
        kind = "AnnotationProperty" if is_annotation else "ObjectProperty"
        self.graph.add(relation, uris.TYPE, NamedNode(uris.OWL + kind))
        for label in stanza.values("name"):
            self.graph.add(relation, uris.LABEL, Literal(label))

    def add_term(self, stanza: _Stanza) -> None:
        term = self._named(stanza.values("id")[0])
        self.graph.ids[term] = stanza.values("id")[0]  # another term may have named it by its URI
        self.graph.add(term, uris.TYPE, NamedNode(uris.CLASS))
        for tag, written in stanza.clauses:
            if tag == "def":
                self.graph.add(term, uris.OBO_DEFINITION, Literal(_quoted(written)[0]))
            elif tag in _SYNONYM_TAGS:
                synonym, next_word = _quoted(written)
                scopes = [word for word in (tag.partition("_")[0], next_word.lower()) if word in _SCOPES]
                scope = scopes[0] if scopes else "related"
                self.graph.add(term, f"{uris.OBO_IN_OWL}has{scope.title()}Synonym", Literal(synonym))
            elif tag in _TEXTS:
                self.graph.add(term, _TEXTS[tag], Literal(_unquoted(written)))
            elif words := _unquoted(written).split():
                if tag in _CODES:
                    self.graph.add(term, _CODES[tag], Literal(words[0]))
                elif tag in _LINKS:
                    self.graph.add(term, _LINKS[tag], self._named(words[0]))
                elif tag == "is_obsolete" and words[0].lower() == "true":
                    self.graph.add(term, uris.DEPRECATED, Literal(True))
                elif tag == "relationship" and len(words) > 1 and not _OTHER_MEANING.search(written):
                    self._add_relationship(term, words[0], words[1])
        self._add_intersection(term, [written for tag, written in stanza.clauses if tag == "intersection_of"])

    def _add_relationship(self, term: Node, relation: str, other: str) -> None:
        known = self._relations.get(relation)
        if known and uris.OWL + "AnnotationProperty" in self.graph.types(known):
            self.graph.add(term, known.value, self._named(other))
        else:
            self.graph.add(term, uris.SUBCLASS_OF, self._some(relation, other))

    def _some(self, relation: str, other: str) -> BlankNode:
        if relation not in self._relations:
            self._relations[relation] = self._named(relation)
            self.graph.add(self._relations[relation], uris.TYPE, NamedNode(uris.OWL + "ObjectProperty"))
        restriction = next(self._blank_nodes)
        self.graph.add(restriction, uris.TYPE, NamedNode(uris.OWL + "Restriction"))
        self.graph.add(restriction, uris.OWL + "onProperty", self._relations[relation])
        self.graph.add(restriction, uris.OWL + "someValuesFrom", self._named(other))
        return restriction

    def _add_intersection(self, term: Node, lines: list[str]) -> None:
        members = [_unquoted(line).split() for line in lines]
        if len(members) < 2 or not all(members) or any(map(_OTHER_MEANING.search, lines)):
            return
        rest: Node = NamedNode(uris.RDF + "nil")
        for words in reversed(members):
            member = self._some(words[0], words[1]) if len(words) > 1 else self._named(words[0])
            cell = next(self._blank_nodes)
            self.graph.add(cell, uris.RDF + "first", member)
            self.graph.add(cell, uris.RDF + "rest", rest)
            rest = cell
        intersection = next(self._blank_nodes)
        self.graph.add(intersection, uris.TYPE, NamedNode(uris.CLASS))
        self.graph.add(intersection, uris.OWL + "intersectionOf", rest)
        self.graph.add(term, uris.OWL + "equivalentClass", intersection)

    def _named(self, obo_id: str) -> NamedNode:
        """The id's URI: in a declared id space, or else its PURL."""
        space, colon, local = obo_id.partition(":")
        if local.startswith("//") or space == "urn":
            uri = obo_id
        elif not colon:
            uri = f"{uris.OBO}{self._name}#{obo_id}"
        else:
            uri = self._id_spaces.get(space, f"{uris.OBO}{space}_") + local
        node = _node(uri)
        self.graph.ids.setdefault(node, obo_id)
        return node


def _node(uri: str) -> NamedNode:
    try:
        return NamedNode(quote(uri, safe=_IN_URIS))
    except ValueError:
        return NamedNode(uris.OBO + quote(uri.removeprefix(uris.OBO), safe=""))


def _stanzas(text: str, name: str) -> Iterator[_Stanza]:
    stanza = _Stanza("", 1, [])
    continued = ""
    for number, part in enumerate(text.split("\n"), 1):
        line = (continued + part).strip()
        final_backslashes = len(line) - len(line.rstrip("\\"))
        continued = line[:-1] if final_backslashes % 2 else ""
        if continued or not line or line.startswith("!"):
            continue

        if start := _STANZA.fullmatch(line):
            yield stanza
            stanza = _Stanza(start[1], number, [])
        elif ":" in line:
            tag, _, value = line.partition(":")
            stanza.clauses.append((tag.strip(), value.strip()))
        else:
            raise KindofError(
                f'{name}, line {number}: "{line[:60]}" is neither a [Term] nor a "tag: value". '
                "Join it to the line above, or delete it."
            )
    yield stanza


def _quoted(written: str) -> tuple[str, str]:
    """The text in quotes that starts a value, and the word after it."""
    match = _QUOTED.match(written)
    if not match:
        return _unquoted(written), ""
    return _unescaped(match[1]), match[2]


def _unquoted(written: str) -> str:
    """A value without its `! comment` and its `{modifier="..."}`."""
    match = _BEFORE_COMMENT.match(written)
    assert match
    return _unescaped(_MODIFIERS.sub("", match[0].strip()).strip())


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)
