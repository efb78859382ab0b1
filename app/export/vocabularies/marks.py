"""What an export says beside the vocabulary: which terms nobody has reviewed, and which links were verdicts."""

from pyoxigraph import Literal, NamedNode

from kindof.app.export.vocabularies.revision import Revision
from kindof.app.export.vocabularies.sources import format_mark
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.own_exports import is_unreviewed_note


def mark_verdicts(revision: Revision) -> None:
    """In place of any marks that the source has."""
    document = revision.document
    structure = revision.source.structure
    for subject in structure.graph.subjects():
        properties = structure.graph.about(subject)
        for predicate in properties.keys() & uris.VERDICT_MARKS:
            document.remove(*[(subject, predicate, value) for value in properties[predicate]])
    if structure.own_scheme:
        document.add(format_mark(structure.own_scheme))

    for key in revision.standing:
        for parent in revision.accepted_parents(key):
            document.add((revision.node(key), uris.ACCEPTED, revision.node(parent)))
        if revision.is_accepted_top(key):
            document.add((revision.node(key), uris.ACCEPTED, NamedNode(uris.THING)))
    for key, parent in revision.hierarchy.rejections():
        if key in revision.standing and parent not in revision.merged_into:
            document.add((revision.node(key), uris.REJECTED, revision.node(parent)))
    for key, preferred in revision.merged_into.items():
        is_obsolete = bool(revision.source.text) and key in structure.by_id
        if not is_obsolete:
            node = revision.node(key)
            document.add((node, uris.SAME_AS, revision.node(preferred)))
            document.add((node, uris.OWN_LABEL, Literal(revision.hierarchy.label(key))))
            document.add(*[(node, uris.OWN_ID, own_id) for own_id in structure.graph.literals(node, uris.OWN_ID)])


def mark_unreviewed(revision: Revision, changes_only: bool) -> None:
    """Nothing is written about a concept that the user's own RDF has, and a mark that still holds stays as it is."""
    structure = revision.source.structure
    waiting = revision.hierarchy.decisions.waiting
    rejections = set(revision.hierarchy.rejections())
    still_marked = set()
    for key, node in structure.by_id.items():
        if revision.carried.is_unreviewed(node):
            proposed = map(structure.id_of, structure.graph.nodes(node, uris.PROPOSED))
            if key in waiting and not any((key, parent) in rejections for parent in proposed):
                still_marked.add(key)
            else:
                _unmark(revision, node)

    for key in waiting:
        if key in revision.standing and key not in still_marked:
            node = revision.node(key)
            is_ours = not revision.source.text or revision.carried.is_ours(node)
            if key not in structure.by_id or (is_ours and not changes_only):
                _mark(revision, key, node)


def _mark(revision: Revision, key: str, node: Node) -> None:
    """A proposal is never a link, so that no other tool takes it for a fact."""
    hierarchy = revision.hierarchy
    placement = hierarchy.placement(key)
    note = uris.UNREVIEWED
    for parent in placement.parents:
        revision.document.add((node, uris.PROPOSED, revision.node(parent)))
        note += f" Proposed parent: {hierarchy.label(parent)}."
    for other in placement.same_as:
        note += f" May be the same as: {hierarchy.label(other)}."
    revision.document.add((node, uris.EDITORIAL_NOTE, Literal(note)))


def _unmark(revision: Revision, node: Node) -> None:
    graph = revision.source.structure.graph
    revision.document.remove(*[(node, uris.PROPOSED, parent) for parent in graph.nodes(node, uris.PROPOSED)])
    for note in graph.literals(node, uris.EDITORIAL_NOTE):
        if is_unreviewed_note(note.value):
            revision.document.remove((node, uris.EDITORIAL_NOTE, note))
