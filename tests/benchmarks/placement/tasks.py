"""Lists with known parents: parts of WordNet and of three public vocabularies, and model-labelled glossaries."""

import random
from collections import defaultdict
from dataclasses import dataclass, field, replace

from subtrees import HELD_OUT

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.reading.vocabularies.files import read_vocabulary
from kindof.engine.taxonomy.placement.wording import words

VOCABULARIES = {"UAT": "UAT.rdf", "EDAM": "EDAM_1.25.owl", "ENVO": "envo.obo"}
UAT_HELD_OUT = ("Observational astronomy", "Interdisciplinary astronomy")  # are not drawn from for lists


@dataclass(frozen=True)
class Task:
    name: str
    concepts: list  # without the links that are to be found
    truth: dict  # by the id of each concept to place: its parents' ids
    said: dict = field(default_factory=dict)  # by id: what a corpus says
    encoder: bool = True
    wordnet: bool = True
    subject: str | None = None  # its labels have taught the shipped judge, so another judge must read it


def vocabulary(data, name):
    concepts = read_vocabulary(data / "vocabularies" / VOCABULARIES[name]).concepts
    ids = {concept.id for concept in concepts}
    concepts = [replace(concept, parents=tuple(filter(ids.__contains__, concept.parents))) for concept in concepts]
    return [replace(concept, is_top=not concept.parents) for concept in concepts]


def fifth_of_leaves(concepts, seed):
    parents = {parent for concept in concepts for parent in concept.parents}
    leaves = sorted(concept.id for concept in concepts if concept.parents and concept.id not in parents)
    return set(random.Random(seed).sample(leaves, len(leaves) // 5))


def without(concepts, ids):
    return [concept for concept in concepts if concept.id not in ids]


def hiding(name, concepts, ids, names_only=False):
    """The task of placing these concepts, which come without synonyms, as a file of new terms would."""

    def hidden(concept):
        return Concept(concept.id, concept.label, definition="" if names_only else concept.definition)

    truth = {concept.id: set(concept.parents) for concept in concepts if concept.id in ids}
    return Task(name, [hidden(concept) if concept.id in ids else concept for concept in concepts], truth)


def from_nothing(name, concepts, names_only):
    return hiding(name, concepts, {concept.id for concept in concepts}, names_only)


def of_parents(name, parent_by_term):
    concepts = [Concept(term, term, parents=(parent,) if parent else ()) for term, parent in parent_by_term.items()]
    return from_nothing(name, concepts, names_only=True)


def glossary(name, labelled):
    """Any listed term among a term's labels is a right parent."""
    concepts = {term.term: Concept(term.term, term.term, definition=term.definition) for term in labelled}
    id_by_name = {words(term): term for term in concepts}
    truth = {term.term: {id_by_name.get(words(name)) for name in term.hypernyms} - {None} for term in labelled}
    return Task(name, list(concepts.values()), truth)


def part_of(task, concepts):
    ids = {concept.id for concept in concepts}
    return replace(task, concepts=concepts, truth={concept.id: task.truth[concept.id] & ids for concept in concepts})


def wordnet_nouns():
    """Less the subtrees that figures are reported on."""
    nouns = hierarchy()
    synsets = list(wordnet.reader().all_synsets("n"))
    reserved = {synsets.index(wordnet.reader().synset(root)) for root in HELD_OUT}
    kept = [
        sense
        for sense, synset in enumerate(synsets)
        if reserved.isdisjoint([sense, *nouns.above(sense)]) and not synset.instance_hypernyms()
    ]
    ids = set(kept)
    return [
        Concept(
            id=str(sense),
            label=nouns.names[sense][0],
            definition=nouns.glosses[sense],
            parents=tuple(str(parent) for parent in nouns.parents[sense] if parent in ids),
        )
        for sense in kept
    ]


class Branches:
    """Draws lists from a large hierarchy."""

    def __init__(self, concepts, without=()):
        self._concepts = {concept.id: concept for concept in concepts}
        self._children = defaultdict(list)
        for concept in concepts:
            for parent in concept.parents:
                self._children[parent].append(concept.id)
        self._below = {top: self._descendants(top) for top in list(self._children)}
        for left_out in [below for top in without for below in (top, *self._below[top])]:
            self._below.pop(left_out, None)

    def closed(self, chance, smallest, largest):
        """A whole branch, or most of one."""
        top = chance.choice([top for top, below in self._below.items() if smallest <= len(below) <= largest])
        share = chance.choice([1, 1, 0.8])
        return self._linked([top] + [below for below in self._below[top] if chance.random() < share])

    def glossary(self, chance):
        """A branch's defined concepts, without most of its inner ones: on one topic, but seldom each other's kinds."""
        top = chance.choice([top for top, below in self._below.items() if 150 <= len(below) <= 2000])
        defined = [below for below in self._below[top] if self._concepts[below].definition]
        kept = [below for below in defined if len(self._children.get(below, ())) < 3 or chance.random() < 0.15]
        return self._linked(chance.sample(kept, min(len(kept), chance.choice([80, 200, 350]))))

    def under(self, top):
        return self._linked([top, *self._below[top]])

    def open(self, chance, size):
        """Some concepts of a large branch, as in a glossary. Most of their parents are missing."""
        top = chance.choice([top for top, below in self._below.items() if 5 * size <= len(below) <= 40 * size])
        return self._linked(chance.sample(self._below[top], size))

    def _descendants(self, top):
        found = dict.fromkeys(self._children[top])
        level = list(found)
        while level := [child for parent in level for child in self._children.get(parent, ()) if child not in found]:
            found.update(dict.fromkeys(level))
        return [below for below in found if below != top]

    def _linked(self, ids):
        """Each under its nearest ancestors among them. Of two with one label, the first stays."""
        ids = list({self._concepts[kept].label.lower(): kept for kept in reversed(ids)}.values())
        listed = set(ids)
        concepts = []
        for kept in sorted(ids):
            level = list(self._concepts[kept].parents)
            while level and listed.isdisjoint(level):
                level = [above for parent in level for above in self._concepts[parent].parents]
            parents = tuple(dict.fromkeys(filter(listed.__contains__, level)))
            concepts.append(replace(self._concepts[kept], parents=parents, is_top=not parents))
        return concepts
