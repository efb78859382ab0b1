"""How a vocabulary says things, so that what is added to it says them in the same way."""

from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from pyoxigraph import Literal, NamedNode

from kindof.engine.reading.vocabularies import texts, uris
from kindof.engine.reading.vocabularies.graph import Node, Statement
from kindof.engine.reading.vocabularies.structure import Structure

_Choice = TypeVar("_Choice", bound=Hashable)
# A term that is the same as a concept is not one of its broad, narrow or related synonyms.
_EXACT_SYNONYMS = (uris.ALTERNATIVE_LABEL, uris.SKOS_XL + "altLabel", uris.EXACT_SYNONYM, uris.OBO + "IAO_0000118")


class Wording(NamedTuple):
    """How one kind of text is stated."""

    predicate: str
    language: str = ""
    datatype: NamedNode | None = None  # of a text with no language
    inner_predicate: str = ""  # if the text is in a resource of its own, as in SKOS-XL

    def literal(self, text: str) -> Literal:
        if self.language:
            with suppress(ValueError):  # the source's tag is malformed
                return Literal(text, language=self.language)
        return Literal(text, datatype=self.datatype)


class Habits:
    """A source with no concepts gives the defaults of its kind."""

    def __init__(self, structure: Structure, language: str) -> None:
        self._structure = structure
        self._graph = structure.graph
        self._language = language
        self.is_skos = structure.is_skos
        self.types = self._usual(uris.TYPE) or [NamedNode(uris.CONCEPT if self.is_skos else uris.CLASS)]
        self.usual_schemes = self._usual(uris.IN_SCHEME)
        self.defining = texts.definition_properties(self._graph, structure.concepts)

        is_obo = any(node.value.startswith(uris.OBO) for node in structure.concepts)
        is_obo = is_obo and not self.is_skos
        self.replaced_by = uris.OBO_REPLACED_BY if is_obo else uris.TERMS + "isReplacedBy"
        self.labels = self._label_wordings()
        label = self.labels[0]
        synonym_predicate = uris.EXACT_SYNONYM if is_obo else uris.ALTERNATIVE_LABEL
        synonym = label._replace(predicate=synonym_predicate, inner_predicate="")
        if label.inner_predicate == uris.LITERAL_FORM:
            synonym = label._replace(predicate=uris.SKOS_XL + "altLabel")
        self.synonym = self._wording(_EXACT_SYNONYMS) or synonym
        definition = Wording(uris.OBO_DEFINITION if is_obo else uris.SKOS + "definition", label.language)
        self.definition = self._wording(self.defining) or definition

        self._upward, self._downward = self._directions(uris.BROADER, uris.NARROWER)
        self._top_upward, self._top_downward = self._directions(uris.TOP_CONCEPT_OF, uris.HAS_TOP_CONCEPT)

    def link(self, child: Node, parent: Node) -> list[Statement]:
        if not self.is_skos:
            return [(child, uris.SUBCLASS_OF, parent)]
        statements: list[Statement] = []
        if self._upward:
            statements.append((child, uris.BROADER, parent))
        if self._downward:
            statements.append((parent, uris.NARROWER, child))
        return statements

    def top(self, node: Node, schemes: list[Node]) -> list[Statement]:
        if not self.is_skos:
            return [(node, uris.SUBCLASS_OF, NamedNode(uris.THING))] if self._structure.tops else []
        statements: list[Statement] = []
        for scheme in schemes:
            if self._top_upward:
                statements.append((node, uris.TOP_CONCEPT_OF, scheme))
            if self._top_downward:
                statements.append((scheme, uris.HAS_TOP_CONCEPT, node))
        return statements

    def _usual(self, predicate: str) -> list[Node]:
        """The values that most concepts have."""
        concepts = self._structure.concepts
        uses = Counter(value for node in concepts for value in dict.fromkeys(self._graph.nodes(node, predicate)))
        return [value for value, count in uses.items() if 2 * count > len(concepts)]

    def _directions(self, upward: str, downward: str) -> tuple[bool, bool]:
        """Whether links are stated from below, and whether from above."""
        upward_count = sum(1 for _ in self._graph.links(upward))
        downward_count = sum(1 for _ in self._graph.links(downward))
        return 2 * upward_count >= downward_count, 2 * downward_count > upward_count

    def _label_wordings(self) -> list[Wording]:
        """Some vocabularies give each label twice, such as in SKOS and in SKOS-XL."""
        concepts = self._structure.concepts
        uses = Counter(
            predicate for node in concepts for predicate in uris.LABELS if predicate in self._graph.about(node)
        )
        most = max(uses.values(), default=0)
        wordings = [self._wording((predicate,)) for predicate in uris.LABELS if 2 * uses[predicate] > most]
        default = Wording(uris.PREFERRED_LABEL if self.is_skos else uris.LABEL, self._language)
        return [wording for wording in wordings if wording] or [default]

    def _wording(self, predicates: tuple[str, ...]) -> Wording | None:
        """The commonest way to state these. What we add is in the list's language, whatever the others are in."""
        wordings = []
        for node in self._structure.concepts:
            for found in texts.stated(self._graph, node, predicates):
                language = (
                    self._language or "en" if texts.is_foreign(found.language, self._language) else found.language
                )
                datatype = None if found.language else found.literal.datatype
                wordings.append(Wording(found.predicate, language, datatype, found.inner_predicate))
        return _commonest(wordings)


def _commonest(choices: Iterable[_Choice]) -> _Choice | None:
    for choice, _ in Counter(choices).most_common(1):
        return choice
    return None
