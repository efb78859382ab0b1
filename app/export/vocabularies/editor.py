"""Changes to concepts, made in a document as its own editors would make them."""

from pyoxigraph import Literal, NamedNode

from kindof.app.export.vocabularies.document import Document
from kindof.app.export.vocabularies.habits import Habits, Wording
from kindof.engine.reading.vocabularies import texts, uris
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.structure import Structure
from kindof.engine.reading.vocabularies.texts import Stated

_RELATED = uris.SKOS + "related"


class Editor:
    def __init__(self, structure: Structure, language: str) -> None:
        self.document = Document(structure.graph)
        self.habits = Habits(structure, language)
        self._structure = structure
        self._graph = structure.graph
        self._language = language

    def create(self, node: Node, concept: Concept, parents: list[Node]) -> None:
        """Without its links. It joins the schemes of its parents."""
        self.document.add(*[(node, uris.TYPE, kind) for kind in self.habits.types])
        for role, text, tag in _all_texts(concept):
            self._add_text(node, role, text, tag)
        schemes = [scheme for parent in parents for scheme in self._graph.nodes(parent, uris.IN_SCHEME)]
        self.document.add(*[(node, uris.IN_SCHEME, scheme) for scheme in schemes or self.habits.usual_schemes])

    def reword(self, node: Node, before: Concept, after: Concept) -> list[tuple[str, str]]:
        """Texts in other languages stay. Gives the role and the text of each that was removed."""
        is_renamed = after.label != before.label
        unwanted = set(before.synonyms) - set(after.synonyms)
        if is_renamed:
            unwanted.add(after.label)  # SKOS forbids a synonym that is the label
        removed = []
        kept = set()
        for found in self._in_language(node, uris.LABELS + uris.SYNONYMS):
            is_label = found.predicate in uris.LABELS
            if is_label and is_renamed and found.text == before.label:
                self._replace(node, found, after.label)
                removed.append(("old label", found.text))
            elif not is_label and found.text in unwanted:
                self.document.remove((node, found.predicate, found.value))
                removed.append(("synonym", found.text))
            else:
                kept.add(found.text)

        if is_renamed and ("old label", before.label) not in removed:  # it had none in this language
            self._add_text(node, "label", after.label)
        known = {*kept, *before.synonyms, after.label}
        for role, text, tag in after.texts:  # a merged concept's names keep their tags
            if role == "synonym" and tag != self._language and (role, text, tag) not in before.texts:
                self._add_text(node, role, text, tag)
                known.add(text)
        self.add_synonyms(node, [synonym for synonym in after.synonyms if synonym not in known])
        return list(dict.fromkeys(removed))

    def add_synonyms(self, node: Node, synonyms: list[str]) -> None:
        for synonym in synonyms:
            self._add_text(node, "synonym", synonym)

    def link(self, child: Node, parent: Node) -> None:
        self.document.add(*self.habits.link(child, parent))
        if self.habits.is_skos:  # where no two concepts may be both related and one above the other
            self.document.remove((child, _RELATED, parent), (parent, _RELATED, child))

    def are_related(self, child: Node, parent: Node) -> bool:
        return parent in self._graph.nodes(child, _RELATED) or child in self._graph.nodes(parent, _RELATED)

    def unlink(self, child: Node, parent: Node) -> None:
        if self.habits.is_skos:
            self.document.remove((child, uris.BROADER, parent), (parent, uris.NARROWER, child))
            self.document.remove((child, uris.BROADER + "Transitive", parent))
            self.document.remove((parent, uris.NARROWER + "Transitive", child))
        else:
            self.document.remove((child, uris.SUBCLASS_OF, parent))

    def put_at_top(self, node: Node) -> None:
        schemes = self._graph.nodes(node, uris.IN_SCHEME) or self.habits.usual_schemes or self._structure.schemes[:1]
        self.document.add(*self.habits.top(node, schemes))

    def take_from_top(self, node: Node) -> None:
        self.document.remove((node, uris.SUBCLASS_OF, NamedNode(uris.THING)))
        for scheme in self._structure.tops.get(node, ()):
            self.document.remove((node, uris.TOP_CONCEPT_OF, scheme), (scheme, uris.HAS_TOP_CONCEPT, node))

    def deprecate(self, node: Node, replacement: Node | None) -> None:
        """Its URI has been published, and records and mappings may use it, so the concept stays, as obsolete."""
        self.document.add((node, uris.DEPRECATED, Literal(True)))
        self.document.remove(*[(node, uris.DEPRECATED, flag) for flag in self._graph.literals(node, uris.DEPRECATED)])
        if replacement:
            self.document.add((node, self.habits.replaced_by, replacement))

    def _in_language(self, node: Node, predicates: tuple[str, ...]) -> list[Stated]:
        stated = texts.stated(self._graph, node, predicates)
        return [found for found in stated if not texts.is_foreign(found.language, self._language)]

    def _add_text(self, node: Node, role: str, text: str, tag: str | None = None) -> None:
        habits = self.habits
        wordings = {"label": habits.labels, "synonym": [habits.synonym], "definition": [habits.definition]}[role]
        for wording in wordings:
            self._state(node, wording if tag is None else wording._replace(language=tag), text)

    def _state(self, node: Node, wording: Wording, text: str) -> None:
        if not wording.inner_predicate:
            self.document.add((node, wording.predicate, wording.literal(text)))
            return
        holder = self.document.blank_node()
        self.document.add((node, wording.predicate, holder))
        if wording.inner_predicate == uris.LITERAL_FORM:
            self.document.add((holder, uris.TYPE, NamedNode(uris.SKOS_XL + "Label")))
        self.document.add((holder, wording.inner_predicate, wording.literal(text)))

    def _replace(self, node: Node, found: Stated, text: str) -> None:
        """A label that is a resource keeps its URI and all else that is said of it."""
        holder = found.value if isinstance(found.value, Node) else node
        predicate = found.inner_predicate or found.predicate
        wording = Wording(predicate, found.language, found.literal.datatype)
        self.document.remove((holder, predicate, found.literal))
        self.document.add((holder, predicate, wording.literal(text)))


def _all_texts(concept: Concept) -> list[tuple[str, str, str | None]]:
    """Each role, text and language tag. A tag of None leaves the language to the vocabulary's habit."""
    shown = [
        ("label", concept.label),
        *[("synonym", synonym) for synonym in concept.synonyms if synonym != concept.label],
    ]
    if concept.definition:
        shown.append(("definition", concept.definition))
    known = {text.text for text in concept.texts}
    return [*concept.texts, *[(role, text, None) for role, text in shown if text not in known]]
