"""An analyst's own terms, with the other columns of their table."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import Role, frequent_phrases, roles
from kindof.engine.datasets.term_files import TermTable
from kindof.engine.errors import KindofError
from kindof.engine.lexicon import wordnet
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.tokens import normalise

_SHORTEST = 3  # letters of a characteristic word


class TermList:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact, self.id = artifact, artifact.id
        self.headings: list[str] = artifact.facts["headings"]
        terms, cells = tables.read(artifact.folder, "FROM entries").values()
        self.rows: list[tuple[str, list[str]]] = list(zip(terms.tolist(), map(list, cells), strict=True))
        self.column: int = artifact.facts["column"]  # of the terms
        self.written: dict[str, str] = {}  # each term as its first row has it
        for term, row in self.rows:
            if term:
                self.written.setdefault(term, row[self.column])


def import_list(store: Store, table: TermTable) -> Artifact:
    if not 2 <= (size := len(set(table.terms) - {""})) <= TAXONOMY_TERMS:
        raise KindofError(f"A term list needs 2 to {TAXONOMY_TERMS:,} different terms. This one has {size:,}.")

    def make(draft: Draft) -> Facts:
        with tables.writing(draft.folder) as writer:
            writer.append("entries", {"term": table.terms, "cells": table.rows})
        return {"terms": size, "headings": table.headings, "column": table.column}

    content = hashlib.sha256(json.dumps([table.headings, table.rows]).encode()).hexdigest()
    return store.ensure(Spec("lists", "import", 1, settings={"content": content}), make)


def as_table(terms: Sequence[str]) -> TermTable:
    return TermTable(["term"], [[term] for term in terms], 0, list(map(normalise, terms)))


@lru_cache(4)
def characteristic_terms(corpus: Corpus, size: int) -> list[str]:
    """The nouns and noun phrases that add most to the corpus's divergence from WordNet's tagged everyday English."""
    nouns: Iterable[str] = corpus.lemmas[
        np.flatnonzero((roles(corpus) >= Role.NOUN) & (corpus.counts > 1))[: 20 * size]
    ]
    nouns = [_singular(noun, corpus) for noun in nouns if not _seldom_a_noun(noun)]
    phrases = (" ".join(corpus.words[list(ids)]) for ids in frequent_phrases(corpus, 3, 5 * size))
    usual: dict[str, str] = {}
    for phrase in phrases:  # the commonest form comes first: "united states"
        usual.setdefault(corpus.lemma(phrase), phrase)
    names = [name for name in dict.fromkeys([*nouns, *usual.values()]) if len(name) >= _SHORTEST]
    counts, everyday = corpus.count_all_forms(names), wordnet.tagged_counts()
    expected = np.array([everyday.get(name, 0) + 1 for name in names]) / everyday.total()
    keyness = counts * (corpus.log_share(counts) - np.log(expected))
    return [corpus.spelling(names[place]) for place in np.argsort(-keyness, kind="stable")[:size]]


def _seldom_a_noun(word: str) -> bool:
    """WordNet has "using" and "found" as nouns, but its tagged texts hardly do."""
    also_other = word in wordnet.parts_of_speech().others or word.endswith("ing")
    return also_other and 4 * wordnet.tagged_counts(only_nouns=True)[word] <= wordnet.tagged_counts()[word]


def _singular(noun: str, corpus: Corpus) -> str:
    """Lemmas leave "years" and "effects" alone, as nouns of their own."""
    everyday = wordnet.tagged_counts(only_nouns=True)
    return max([noun, *(guess for guess in singular_guesses(noun) if guess in corpus.ids)], key=everyday.__getitem__)
