"""A hierarchy's verdicts, carried out on the graph of its source."""

from collections import defaultdict
from dataclasses import replace

from kindof.app.export.vocabularies.editor import Editor
from kindof.app.export.vocabularies.sources import Source
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.own_exports import OwnMarks
from kindof.engine.taxonomy.hierarchy import Hierarchy


class Revision:
    """`document` has the edits. `removals` says in words, for each concept, which of them take something away.

    One of our own exports states verdicts as links and synonyms, which the list keeps apart from what it imported.
    They are `carried`. The vocabulary's home may lack them, so they are added again, and removed if they were undone.
    """

    def __init__(self, hierarchy: Hierarchy, source: Source, changes_only: bool) -> None:
        """With `changes_only`, a new term that waits for review is left out, unless something lies under it."""
        self.hierarchy = hierarchy
        self.source = source
        self.carried = OwnMarks(source.structure)
        self.removals: dict[Node, list[str]] = defaultdict(list)
        self._listed = hierarchy.listed.concepts
        self._structure = source.structure
        self._changes_only = changes_only
        self._editor = Editor(source.structure, hierarchy.listed.language)
        self.document = self._editor.document

        self._carried_synonyms: dict[Node, list[str]] = defaultdict(list)
        for _, label, preferred in self.carried.merged_terms():
            self._carried_synonyms[preferred].append(label)

        self.merged_into = hierarchy.merged_into
        if changes_only:
            self.standing = {concept.id: concept for concept in hierarchy.concepts()}
        else:
            self.standing = {key: hierarchy.concept(key) for key in hierarchy.ids if key not in self.merged_into}

        for concept in self.standing.values():
            self._revise(concept)
        for key in self._structure.by_id:
            if key not in self.standing:
                self._retire(key)

    def node(self, key: str) -> Node:
        node = self.source.names.node(key, self.hierarchy.label(key))
        if key not in self._structure.by_id:
            self.document.add(*self.source.id_record(node, key))
        return node

    def accepted_parents(self, key: str) -> list[str]:
        imported = self._listed[key].parents if key in self._listed else ()
        return [parent for parent in self.standing[key].parents if parent not in imported]

    def is_accepted_top(self, key: str) -> bool:
        return self.standing[key].is_top and key in self.hierarchy.decisions.placed

    def _revise(self, concept: Concept) -> None:
        node = self.node(concept.id)
        accepted = [self.node(parent) for parent in self.accepted_parents(concept.id)]
        is_accepted_top = self.is_accepted_top(concept.id)
        if concept.id in self._structure.by_id:
            self._reword(node, self._listed[concept.id], concept)
            self._unlink(node, self._listed[concept.id], concept)
        else:
            self._editor.create(node, concept, accepted)

        for parent in accepted:
            self._editor.link(node, parent)
            if self._editor.are_related(node, parent):
                self.removals[node].append(f"remove its skos:related link with {self._described(parent)}")
        if is_accepted_top:
            self._editor.put_at_top(node)
        is_in_change = bool(accepted) or is_accepted_top or concept.id in self.hierarchy.decisions.below
        if self._changes_only and is_in_change and self.source.text and self.carried.is_ours(node):
            self._restate(concept.id, node)

    def _reword(self, node: Node, before: Concept, after: Concept) -> None:
        carried = self._carried_synonyms.get(node, [])
        if before is after and not carried:
            return
        stated = replace(before, synonyms=(*before.synonyms, *carried))
        for role, text in self._editor.reword(node, stated, after):
            self.removals[node].append(f'remove its {role} "{text}"')
        if self._changes_only:
            self._editor.add_synonyms(node, [synonym for synonym in carried if synonym in after.synonyms])

    def _unlink(self, node: Node, before: Concept, after: Concept) -> None:
        """A link that the list left out, as part of a cycle or to a missing parent, stays in the source."""
        carried = self.carried.accepted_parents(node)
        for parent in dict.fromkeys(self._structure.parents.get(node, ())):
            key = self._structure.id_of(parent)
            is_retired = key in self._structure.by_id and key not in self.standing
            if (key in before.parents or parent in carried or is_retired) and key not in after.parents:
                self._editor.unlink(node, parent)
                self.removals[node].append(f"remove it from under {self._described(parent)}")

        is_undone = self.carried.is_accepted_top(node) and not after.is_top
        if node in self._structure.tops and (is_undone or self.accepted_parents(after.id)):
            self._editor.take_from_top(node)
            self.removals[node].append("remove it from the top level")

    def _retire(self, key: str) -> None:
        """Carry out a drop, or a merge into another concept."""
        node = self._structure.by_id[key]
        preferred = self.merged_into.get(key)
        parents = list(dict.fromkeys(self._structure.parents.get(node, ())))
        self._editor.take_from_top(node)
        for parent in parents:
            self._editor.unlink(node, parent)

        if self.source.text:
            self._editor.deprecate(node, self.node(preferred) if preferred else None)
            for parent in parents:
                self.removals[node].append(f"remove it, now obsolete, from under {self._described(parent)}")
            if node in self._structure.tops:
                self.removals[node].append("remove it, now obsolete, from the top level")
        else:
            self.document.remove(*self._structure.graph.statements(node))
            fate = f', which is now a synonym of "{self.hierarchy.label(preferred)}"' if preferred else ""
            self.removals[node].append(f"remove this concept{fate}")

    def _restate(self, key: str, node: Node) -> None:
        """Add all of a concept that an earlier export made. It stays marked while it is unreviewed."""
        is_waiting = key in self.hierarchy.decisions.waiting
        marks = uris.VERDICT_MARKS if is_waiting else (*uris.VERDICT_MARKS, uris.PROPOSED, uris.EDITORIAL_NOTE)
        for statement in self._structure.graph.statements(node):
            if statement[1] not in marks and not self.document.is_removed(statement):
                self.document.add(statement)

    def _described(self, node: Node) -> str:
        key = self._structure.id_of(node)
        return f'"{self._listed[key].label}" <{node.value}>' if key in self._listed else f"<{node.value}>"
