"""Concepts as the verdicts have left them, and how they differ from the imported ones."""

from dataclasses import replace
from typing import NamedTuple

from kindof.engine.reading.vocabularies.concepts import Concept, TaggedText
from kindof.engine.taxonomy.decisions import Decisions


class Change(NamedTuple):
    before: Concept | None  # None for a new concept
    after: Concept | None  # None for one that was dropped, or merged into another
    merged_into: str = ""


def standing(decisions: Decisions, term: str) -> Concept:
    """The concept with its present label and parents, and with the names of those that are the same as it."""
    concept = decisions.named_concept(term)
    parents = decisions.direct_parents(term)
    is_top = decisions.is_top(term)
    if (parents, is_top) != (concept.parents, concept.is_top):
        concept = replace(concept, parents=parents, is_top=is_top)
    for synonym in decisions.synonyms(term):
        concept = _with_names_of(concept, decisions.named_concept(synonym), decisions.listed.language)
    return concept


def changes(decisions: Decisions) -> list[Change]:
    """It looks only at the concepts that verdicts name, and at the children of those that are gone."""
    tables = (decisions.named, decisions.placed, decisions.cut, decisions.renamed, decisions.merged, decisions.dropped)
    terms = [term for table in tables for term in table]
    for gone in (*decisions.same, *decisions.dropped):
        terms += decisions.listed.children.get(gone, ())

    found = []
    for term in dict.fromkeys(terms):
        before = decisions.listed.concepts.get(term)
        after = standing(decisions, term) if decisions.is_in_vocabulary(term) else None
        if before != after:
            found.append(Change(before, after, decisions.preferred(term) if term in decisions.same else ""))
    return found


def _with_names_of(concept: Concept, other: Concept, language: str) -> Concept:
    known = (concept.label, *concept.synonyms)
    names = [name for name in dict.fromkeys((other.label, *other.synonyms)) if name not in known]
    if not concept.texts:
        return replace(concept, synonyms=(*concept.synonyms, *names))

    tagged = [text._replace(role="synonym") for text in other.texts if text.role != "definition"]
    tagged = tagged or [TaggedText("synonym", name, language) for name in names]
    own = {(text.text, text.language) for text in concept.texts}
    texts = [text for text in dict.fromkeys(tagged) if (text.text, text.language) not in own]
    return replace(concept, synonyms=(*concept.synonyms, *names), texts=(*concept.texts, *texts))
