"""A thesaurus or an ontology, read from a file as concepts."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from kindof.engine.errors import KindofError
from kindof.engine.reading.files import open_file
from kindof.engine.reading.vocabularies import texts, uris
from kindof.engine.reading.vocabularies.concepts import Concept, TaggedText
from kindof.engine.reading.vocabularies.graph import Node
from kindof.engine.reading.vocabularies.own_exports import CarriedVerdict, OwnMarks
from kindof.engine.reading.vocabularies.structure import Structure, structure_of
from kindof.engine.reading.vocabularies.syntaxes import is_obo, parse_source, read_source

SUFFIXES = (".ttl", ".rdf", ".owl", ".xml", ".jsonld", ".nt", ".obo", ".skos", ".rdfs", ".n3", ".trig", ".turtle")
_OTHER_OWL_SUFFIXES = (".owx", ".ofn", ".omn")  # taken only to say how to save them
# Browsers and portals also save vocabularies under these.
_STARTS = {
    ".json": re.compile(rb'"@(?:context|graph|id)"\s*:'),
    ".txt": re.compile(rb"\A\W{0,9}(?:@prefix \S*: *<|format-version: *1\.|<\?xml |<rdf:RDF)"),
}


@dataclass(frozen=True)
class Vocabulary:
    """Parents are as the source gives them, so they can be missing or form a cycle.

    What `verdicts` holds is not in `concepts` too: an accepted link is no parent there, and a term that was made a
    synonym is a concept of its own.
    """

    concepts: list[Concept]
    kind: Literal["skos", "owl", "obo"]
    language: str = ""  # empty if the source has no tags
    obsolete: int = 0  # how many concepts were left out
    notes: list[str] = field(default_factory=list)
    source: bytes = b""  # for `parse_source`
    verdicts: list[CarriedVerdict] = field(default_factory=list)


def is_vocabulary(path: Path) -> bool:
    with open_file(path) as file:
        if file.suffix in _STARTS:
            return bool(_STARTS[file.suffix].search(next(file.chunks(), b"")))
        return file.suffix in SUFFIXES + _OTHER_OWL_SUFFIXES


def read_vocabulary(path: Path, language: str = "", encoding: str = "utf-8") -> Vocabulary:
    """`language` is a tag such as "de". XML names its own encoding, so `encoding` is for the other syntaxes."""
    with open_file(path) as file:
        source = read_source(file, encoding)
    structure = structure_of(parse_source(source, file.name))
    if not structure.concepts:
        found = "only obsolete concepts" if structure.members else "no SKOS concepts, OWL classes or OBO terms"
        raise KindofError(f"{file.name} has {found}. Give the vocabulary's main file, or a table of its terms.")

    defining = texts.definition_properties(structure.graph, structure.concepts)
    texts_of = {node: texts.tagged_texts(structure.graph, node, defining) for node in structure.concepts}
    label_languages = Counter(text.language for found in texts_of.values() for text in found if text.role == "label")
    language = texts.choose_language(label_languages, language, file.name)

    marks = OwnMarks(structure)
    return Vocabulary(
        concepts=_concepts(structure, marks, texts_of, language),
        kind="obo" if is_obo(source) else "skos" if structure.is_skos else "owl",
        language=language,
        obsolete=len(structure.obsolete),
        notes=_notes(structure, texts_of, language),
        source=source,
        verdicts=marks.verdicts(),
    )


def _concepts(
    structure: Structure, marks: OwnMarks, texts_of: dict[Node, list[TaggedText]], language: str
) -> list[Concept]:
    merged_terms = marks.merged_terms()
    merged_labels = defaultdict(set)
    for _, merged_label, preferred in merged_terms:
        merged_labels[preferred].add(merged_label)

    has_tags = any(text.language for found in texts_of.values() for text in found)
    concepts: dict[str, Concept] = {}
    for node, all_texts in texts_of.items():
        concept_id = structure.id_of(node)
        found = [text for text in all_texts if text.role != "synonym" or text.text not in merged_labels.get(node, ())]
        label = texts.closest(found, "label", language) or TaggedText("label", _bare_name(structure, node), "")
        definition = texts.closest(found, "definition", language)
        accepted = marks.accepted_parents(node)
        parents = [structure.id_of(parent) for parent in structure.parents.get(node, ()) if parent not in accepted]
        concepts[concept_id] = Concept(
            id=concept_id,
            label=label.text,
            synonyms=texts.synonyms_in(found, label, language),
            definition=definition.text if definition else "",
            parents=tuple(dict.fromkeys(parents)),
            is_top=node in structure.tops and not marks.is_accepted_top(node),
            texts=tuple(found) if has_tags else (),
        )
    for term_id, merged_label, _ in merged_terms:
        concepts.setdefault(term_id, Concept(term_id, merged_label))
    return list(concepts.values())


def _bare_name(structure: Structure, node: Node) -> str:
    return structure.graph.ids.get(node) or texts.end_of_uri(node.value)


def _notes(structure: Structure, texts_of: dict[Node, list[TaggedText]], language: str) -> list[str]:
    labels = [texts.closest(found, "label", language) for found in texts_of.values()]
    foreign = sum(texts.is_foreign(label.language, language) for label in labels if label)
    imports = len(list(structure.graph.links(uris.OWL + "imports")))

    notes = []
    if None in labels:
        notes.append(f"Concepts with no label, which go by their id or the end of their URI: {labels.count(None):,}.")
    if foreign:
        notes.append(f"Concepts with no label in {language or 'English'}, shown in another language: {foreign:,}.")
    if imports:
        notes.append(
            f"Imported ontologies, which are not opened: {imports:,}. To have their concepts too, merge them into "
            "the file first (in Protégé, Refactor > Merge ontologies)."
        )
    return notes
