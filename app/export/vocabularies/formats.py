"""The SKOS and OWL exports. Each takes a hierarchy, the list's name, `changes_only` and a base URI."""

from pyoxigraph import Literal, NamedNode, RdfFormat

from kindof.app.export.vocabularies import marks, sources
from kindof.app.export.vocabularies.document import by_subject, typed
from kindof.app.export.vocabularies.revision import Revision
from kindof.app.export.vocabularies.sources import Source
from kindof.app.export.vocabularies.writing import write
from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Node, Statement
from kindof.engine.taxonomy.hierarchy import Hierarchy

OWL_KINDS = ("owl", "obo")  # the kinds of list that `to_owl` takes
_DESCRIBING = (uris.TYPE, uris.PREFERRED_LABEL, uris.IN_SCHEME, uris.OWN_ID, uris.OWN_FORMAT)


def to_skos_turtle(hierarchy: Hierarchy, title: str, changes_only: bool = False, base_uri: str = "") -> bytes:
    return _export(hierarchy, title, changes_only, _skos_source(hierarchy, title, base_uri), RdfFormat.TURTLE)


def to_skos_xml(hierarchy: Hierarchy, title: str, changes_only: bool = False, base_uri: str = "") -> bytes:
    return _export(hierarchy, title, changes_only, _skos_source(hierarchy, title, base_uri), RdfFormat.RDF_XML)


def to_owl(hierarchy: Hierarchy, title: str, changes_only: bool = False, base_uri: str = "") -> bytes:
    """RDF/XML, which is Protégé's own default."""
    if hierarchy.listed.kind not in OWL_KINDS:
        raise KindofError(
            f"{title} did not come from OWL or OBO, so its links need not be those of subclasses. "
            "Export it as SKOS (.ttl or .rdf), which Protégé opens too."
        )
    source = sources.as_imported(hierarchy.listed, title, base_uri)
    return _export(hierarchy, title, changes_only, source, RdfFormat.RDF_XML)


def _skos_source(hierarchy: Hierarchy, title: str, base_uri: str) -> Source:
    make = sources.as_imported if hierarchy.listed.kind == "skos" else sources.as_new_skos
    return make(hierarchy.listed, title, base_uri)


def _export(hierarchy: Hierarchy, title: str, changes_only: bool, source: Source, syntax: RdfFormat) -> bytes:
    revision = Revision(hierarchy, source, changes_only)
    marks.mark_unreviewed(revision, changes_only)
    is_owl = not source.structure.is_skos
    comments = []
    if changes_only:
        statements = _changes(revision)
        comments = _summary(title, revision)
        if is_owl:
            statements = (
                _header(source, comments) + _annotation_properties(statements) + _classes(statements) + statements
            )
    else:
        marks.mark_verdicts(revision)
        statements = revision.document.whole()
        if is_owl:
            ours = statements if hierarchy.listed.kind == "obo" else list(revision.document.added)
            graph = source.structure.graph
            statements += [
                declaration for declaration in _annotation_properties(ours) if not graph.types(declaration[0])
            ]
    return write(by_subject(statements), syntax, source.structure.graph.prefixes, source.text, comments)


def _changes(revision: Revision) -> list[Statement]:
    """What to add. A merge cannot remove, so each removal is a note on its concept, where an editor will see it."""
    source = revision.source
    statements = list(revision.document.added)
    for node, removals in revision.removals.items():
        statements.append((node, uris.EDITORIAL_NOTE, Literal(f"After merging, {'; '.join(removals)}.")))
    if source.text:
        return statements

    # No other file says what these URIs stand for.
    mentioned = [node for statement in statements for node in (statement[0], statement[2]) if isinstance(node, Node)]
    described = []
    for node in dict.fromkeys([source.names.scheme, *mentioned]):
        for statement in source.structure.graph.statements(node):
            if statement[1] in _DESCRIBING and not revision.document.is_removed(statement):
                described.append(statement)
    return described + statements


def _summary(title: str, revision: Revision) -> list[str]:
    if not revision.document.added and not revision.removals:
        return [f"There are no changes to {title}."]
    lines = [f"The changes to {title}, to be merged into it."]
    if revision.removals:
        lines.append("A merge only adds. Do the following by hand, or export the whole vocabulary instead:")
    for node, removals in revision.removals.items():
        label = revision.hierarchy.label(revision.source.structure.id_of(node))
        lines.append(f'"{label}" <{node.value}>: {"; ".join(removals)}.')
    return lines


def _header(source: Source, comments: list[str]) -> list[Statement]:
    """Protégé cannot open two ontologies of one name, and shows this comment first."""
    ontology = NamedNode(source.names.base + "kindof-changes")
    return [typed(ontology, uris.ONTOLOGY), (ontology, uris.COMMENT, Literal("\n".join(comments)))]


def _classes(statements: list[Statement]) -> list[Statement]:
    """OWL wants each file to declare what it uses."""
    classes = []
    for subject, predicate, value in statements:
        if isinstance(subject, NamedNode) and predicate != uris.LITERAL_FORM:
            classes.append(subject)
        if predicate == uris.SUBCLASS_OF and isinstance(value, NamedNode) and value.value != uris.THING:
            classes.append(value)
    return [typed(node, uris.CLASS) for node in classes]


def _annotation_properties(statements: list[Statement]) -> list[Statement]:
    predicates = dict.fromkeys(predicate for _, predicate, _ in statements)
    declarable = [predicate for predicate in predicates if not predicate.startswith(uris.BUILT_IN)]
    return [typed(NamedNode(predicate), uris.OWL + "AnnotationProperty") for predicate in declarable]
