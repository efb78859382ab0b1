"""A hierarchy's verdicts, carried out on the graph of its source."""

from collections import defaultdict
from dataclasses import replace

from pyoxigraph import Literal, NamedNode

from kindof.app.export.vocabularies.editor import Editor
from kindof.app.export.vocabularies.sources import Source, format_mark
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.own_exports import OwnMarks, is_unreviewed_note
from kindof.engine.taxonomy.hierarchy import Hierarchy

_VERDICT_MARKS = (uris.ACCEPTED, uris.REJECTED, uris.SAME_AS, uris.OWN_LABEL)


class Revision:
    """`document` has the edits. `removals` says in words, for each concept, which of them take something away.

    With `changes_only`, there are no marks for reading verdicts back, and no unreviewed terms but those that are needed
    as parents.
    """

    def __init__(self, hierarchy: Hierarchy, source: Source, changes_only: bool) -> None:
        self._hierarchy = hierarchy
        self._listed = hierarchy.listed.concepts
        self._source = source
        self._structure = source.structure
        self._graph = source.structure.graph
        self._changes_only = changes_only
        self._editor = Editor(source.structure, hierarchy.listed.language)
        self.document = self._editor.document
        self.removals: dict[Node, list[str]] = defaultdict(list)

        # If the source is one of our own exports, it states verdicts that the list keeps apart, and may have undone.
        self._carried = OwnMarks(source.structure)
        self._carried_synonyms: dict[Node, list[str]] = defaultdict(list)
        for _, label, preferred in self._carried.merged_terms():
            self._carried_synonyms[preferred].append(label)

        self._merged = {key: hierarchy.placement(key).parents[0] for key in hierarchy.ids if self._is_merged(key)}
        self._standing = {key: hierarchy.concept(key) for key in hierarchy.ids if key not in self._merged}
        self._rejections = set(hierarchy.rejections())
        self._new_parents = {parent for key in self._standing for parent in self._accepted_parents(key)}
        for concept in self._standing.values():
            self._revise(concept)
        for key in self._structure.by_id:
            if key not in self._standing:
                self._retire(key)
        if not changes_only:
            self._mark_verdicts()

    def _is_merged(self, key: str) -> bool:
        return self._hierarchy.placement(key).status == "same as"

    def _accepted_parents(self, key: str) -> list[str]:
        imported = self._listed[key].parents if key in self._listed else ()
        return [parent for parent in self._standing[key].parents if parent not in imported]

    def _label(self, key: str) -> str:
        return (
            self._listed[key].label if key in self._listed and key not in self._standing else self._hierarchy.label(key)
        )

    def _node(self, key: str) -> Node:
        node = self._source.names.node(key, self._label(key))
        if key not in self._structure.by_id:
            self.document.add(*self._source.id_record(node, key))
        return node

    def _revise(self, concept: Concept) -> None:
        status = self._hierarchy.placement(concept.id).status
        is_new = concept.id not in self._structure.by_id
        is_needed = not (self._changes_only and status == "unreviewed") or concept.id in self._new_parents
        if is_new and not is_needed:
            return

        node = self._node(concept.id)
        accepted = [self._node(parent) for parent in self._accepted_parents(concept.id)]
        if is_new:
            self._editor.create(node, concept, accepted)
        else:
            self._reword(node, self._listed[concept.id], concept)
            self._unlink(node, self._listed[concept.id], concept, status)
        for parent in accepted:
            self._editor.link(node, parent)
            if self._editor.are_related(node, parent):
                self.removals[node].append(f"remove its skos:related link with {self._described(parent)}")
        if status == "top level":
            self._editor.put_at_top(node)
        if (
            self._changes_only
            and self._source.text
            and self._was_made_by_us(node)
            and (accepted or status == "top level")
        ):
            self._restate(node)

        was_marked = self._carried.is_unreviewed(node)
        if was_marked and (status != "unreviewed" or self._has_lost_proposal(concept.id, node)):
            self._unmark_unreviewed(node)
        elif was_marked:
            return
        is_ours = is_new or not self._source.text or self._was_made_by_us(node)
        if status == "unreviewed" and is_ours and (is_new or not self._changes_only):
            self._mark_unreviewed(concept.id, node)

    def _reword(self, node: Node, before: Concept, after: Concept) -> None:
        carried = self._carried_synonyms.get(node, [])
        stated = replace(before, synonyms=(*before.synonyms, *carried)) if carried else before
        if (stated.label, stated.synonyms, stated.definition) == (after.label, after.synonyms, after.definition):
            if not (carried and self._changes_only):
                return
        self._editor.reword(node, stated, after)
        if self._changes_only:
            self._editor.restate_synonyms(node, [synonym for synonym in carried if synonym in after.synonyms])
        if before.label != after.label:
            self.removals[node].append(f'remove its old label "{before.label}"')
        for synonym in stated.synonyms:
            if synonym not in after.synonyms:
                self.removals[node].append(f'remove its synonym "{synonym}"')
        if before.definition not in ("", after.definition):
            self.removals[node].append("remove its old definition")

    def _unlink(self, node: Node, before: Concept, after: Concept, status: str) -> None:
        """A link that the list left out, as part of a cycle or to a missing parent, stays in the source."""
        carried = self._carried.accepted_parents(node)
        for parent in dict.fromkeys(self._structure.parents.get(node, ())):
            key = self._structure.id_of(parent)
            is_retired = key in self._structure.by_id and key not in self._standing
            if (key in before.parents or parent in carried or is_retired) and key not in after.parents:
                self._editor.unlink(node, parent)
                self.removals[node].append(f"remove it from under {self._described(parent)}")

        is_undone = self._carried.is_accepted_top(node) and status != "top level"
        if node in self._structure.tops and (is_undone or self._accepted_parents(after.id)):
            self._editor.take_from_top(node)
            self.removals[node].append("remove it from the top level")

    def _retire(self, key: str) -> None:
        """Carry out a drop, or a merge into another concept."""
        node = self._structure.by_id[key]
        preferred = self._merged.get(key)
        self._editor.take_from_top(node)
        self._unmark_unreviewed(node)
        parents = list(dict.fromkeys(self._structure.parents.get(node, ())))
        for parent in parents:
            self._editor.unlink(node, parent)
        if preferred:
            self._editor.take_translations(self._node(preferred), self._standing[preferred], self._listed[key])

        if self._source.text:
            self._editor.deprecate(node, self._node(preferred) if preferred else None)
            for parent in parents:
                self.removals[node].append(f"remove it, now obsolete, from under {self._described(parent)}")
            if node in self._structure.tops:
                self.removals[node].append("remove it, now obsolete, from the top level")
        else:
            self.document.remove(*self._graph.statements(node))
            fate = f', which is now a synonym of "{self._label(preferred)}"' if preferred else ""
            self.removals[node].append(f"remove this concept{fate}")

    def _mark_verdicts(self) -> None:
        for subject in self._graph.subjects():
            properties = self._graph.about(subject)
            for predicate in _VERDICT_MARKS:
                self.document.remove(*[(subject, predicate, value) for value in properties.get(predicate, ())])
        if self._structure.own_scheme:
            self.document.add(format_mark(self._structure.own_scheme))

        for key in self._standing:
            for parent in self._accepted_parents(key):
                self.document.add((self._node(key), uris.ACCEPTED, self._node(parent)))
            if self._hierarchy.placement(key).status == "top level":
                self.document.add((self._node(key), uris.ACCEPTED, NamedNode(uris.THING)))
        for key, parent in self._hierarchy.rejections():
            if key in self._standing and (parent in self._standing or parent not in self._listed):
                self.document.add((self._node(key), uris.REJECTED, self._node(parent)))
        for key, preferred in self._merged.items():
            if not (self._source.text and key in self._structure.by_id):  # those are obsolete now
                node = self._node(key)
                self.document.add((node, uris.SAME_AS, self._node(preferred)))
                self.document.add((node, uris.OWN_LABEL, Literal(self._label(key))))
                self.document.add(*[(node, uris.OWN_ID, own) for own in self._graph.literals(node, uris.OWN_ID)])

    def _mark_unreviewed(self, key: str, node: Node) -> None:
        """A proposal is never a link, so that no other tool takes it for a fact."""
        placement = self._hierarchy.placement(key)
        note = uris.UNREVIEWED
        for parent in placement.parents:
            self.document.add((node, uris.PROPOSED, self._source.names.node(parent, self._label(parent))))
            note += f" Proposed parent: {self._label(parent)}."
        for other in placement.same_as:
            note += f" May be the same as: {self._label(other)}."
        self.document.add((node, uris.EDITORIAL_NOTE, Literal(note)))

    def _unmark_unreviewed(self, node: Node) -> None:
        self.document.remove(*[(node, uris.PROPOSED, parent) for parent in self._graph.nodes(node, uris.PROPOSED)])
        for note in self._graph.literals(node, uris.EDITORIAL_NOTE):
            if is_unreviewed_note(note.value):
                self.document.remove((node, uris.EDITORIAL_NOTE, note))

    def _has_lost_proposal(self, key: str, node: Node) -> bool:
        proposed = [self._structure.id_of(parent) for parent in self._graph.nodes(node, uris.PROPOSED)]
        return any((key, parent) in self._rejections for parent in proposed)

    def _was_made_by_us(self, node: Node) -> bool:
        return node.value.startswith(uris.OWN_SCHEME) or uris.OWN_ID in self._graph.about(node)

    def _restate(self, node: Node) -> None:
        """The vocabulary's home may not have this concept yet."""
        for statement in self._graph.statements(node):
            if statement[1] not in _VERDICT_MARKS and not self.document.is_removed(statement):
                self.document.add(statement)

    def _described(self, node: Node) -> str:
        key = self._structure.id_of(node)
        return f'"{self._listed[key].label}" <{node.value}>' if key in self._listed else f"<{node.value}>"
