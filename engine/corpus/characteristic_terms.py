"""The terms that set a corpus apart from everyday English, for which WordNet's sense-tagged texts stand.

A word or phrase is counted only where it heads a noun phrase, so "solar" gains nothing from "solar wind".
"""

import math
from collections import Counter
from functools import lru_cache

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.bound_words import bound_words
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.corpus.noun_phrases import head_positions, phrase_counts, token_roles
from kindof.engine.lexicon import wordnet
from kindof.engine.store import tables
from kindof.engine.text.fragments import BOUND_SHARE
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.phrases import VAGUE_MODIFIERS

# For each term that is asked for, so many of the most frequent nouns and phrases are considered.
_NOUNS_PER_TERM = 20
_PHRASES_PER_TERM = 5
_MIN_NOUN_COUNT = 2
_MIN_PHRASE_COUNT = 3
_SHORTEST_TERM = 3  # characters
_SELDOM = 0.25  # the largest share of its uses at which a word is still seldom a noun
_FEWEST_TAGGED_USES = 10  # from which that share can be trusted
_UNIT_SHARE = 0.6  # of its uses, at which a word that follows numbers is a unit
_FEWEST_AMOUNTS = 10

_USUAL_RATIO = 4  # any technical text has "system" and "region" this much more often than everyday English has
_LEAST_RATIO = 1.01  # keeps keyness positive, so that the weights below never lower it

# How much each use of a term counts, if its authors marked it as one
_GLOSSARY_WEIGHT = 2.5
_MARKED_WEIGHT = 1.5  # defined in a sentence, or emphasised

# Nouns for a document's own parts and apparatus, whatever its subject
_APPARATUS = """
    figure fig table chapter section subsection page paragraph appendix annex footnote glossary summary introduction
    conclusion example exercise question answer credit caption link video website http https www pdf doi isbn
"""


@lru_cache(4)
def characteristic_terms(corpus: Corpus, size: int) -> list[str]:
    """The `size` nouns and noun phrases with the highest keyness, best first, as the corpus spells them."""
    in_text = token_roles(corpus)
    phrases = _phrases(corpus, in_text, _PHRASES_PER_TERM * size)
    nouns = _nouns(corpus, in_text, phrases, _NOUNS_PER_TERM * size)
    count_of = {term: count for term, count in (nouns | phrases).items() if _can_be_term(corpus.long_form(term))}

    # A glossary is trusted, even for a term that the rules above miss, such as "speed of light".
    defined = {_term_for(corpus.read(term), corpus): kind for term, kind in definitions_of(corpus).terms().items()}
    entries = [term for term, kind in defined.items() if kind == "entry"]
    count_of.update(_counts_of_entries(corpus, [term for term in entries if term not in count_of]))

    weight_of = dict.fromkeys([*_emphasised(corpus), *defined], _MARKED_WEIGHT)
    weight_of.update(dict.fromkeys(entries, _GLOSSARY_WEIGHT))
    keyness = _keyness(corpus, count_of, weight_of)
    best_first = sorted(keyness, key=lambda term: -keyness[term])
    return [corpus.spelling(term) for term in best_first[:size]]


def _counts_of_entries(corpus: Corpus, terms: list[str]) -> dict[str, int]:
    """A single word was missed because it is seldom a noun, like "seeing", so few of its uses are the term's."""
    counts = corpus.count_all_forms(terms).tolist()
    return {
        term: count if " " in term else min(count, _MIN_PHRASE_COUNT) for term, count in zip(terms, counts, strict=True)
    }


def _keyness(corpus: Corpus, count_of: dict[str, int], weight_of: dict[str, float]) -> dict[str, float]:
    """weight × count × log(share / everyday share). An acronym and its long form are one, under the commoner name."""
    names_by_meaning: dict[str, list[str]] = {}
    for term in sorted(count_of, key=lambda term: -count_of[term]):
        names_by_meaning.setdefault(corpus.long_form(term), []).append(term)

    everyday_counts = wordnet.tagged_counts()
    everyday_size = everyday_counts.total()
    keyness = {}
    for names in names_by_meaning.values():
        count = sum(count_of[name] for name in names)
        weight = max(weight_of.get(name, 1) for name in names)
        everyday_share = (everyday_counts[names[0]] + 1) / everyday_size
        ratio = count / corpus.size / everyday_share
        keyness[names[0]] = weight * count * math.log(max(ratio / _USUAL_RATIO, _LEAST_RATIO))
    return keyness


def _phrases(corpus: Corpus, in_text: Ints, limit: int) -> dict[str, int]:
    """The most frequent noun phrases, in the singular, with their counts."""
    if not corpus.english:  # every word would pass for a noun
        return {}
    count_of: Counter[str] = Counter()
    for word_ids, count in list(phrase_counts(corpus, in_text, _MIN_PHRASE_COUNT).items())[:limit]:
        count_of[_term_for(" ".join(corpus.words[list(word_ids)]), corpus)] += count
    return dict(count_of)


def _nouns(corpus: Corpus, in_text: Ints, phrases: dict[str, int], limit: int) -> dict[str, int]:
    """The most frequent nouns, in the singular, each with its count outside its commonest phrase."""
    head_counts = np.bincount(corpus.tokens[head_positions(in_text)], minlength=len(corpus.words))
    if not corpus.english:
        head_counts = np.where(head_counts > 0, corpus.counts, 0)
    count_of: Counter[str] = Counter()
    all_uses: Counter[str] = Counter()
    for word_id in np.flatnonzero(head_counts)[:limit]:
        if not _is_seldom_a_noun(corpus.lemmas[word_id], corpus):
            noun = _term_for(corpus.words[word_id], corpus)
            count_of[noun] += int(head_counts[word_id])
            all_uses[noun] += int(corpus.counts[word_id])

    bound_uses: Counter[str] = Counter()
    for phrase, count in phrases.items():
        head = _term_for(phrase.rpartition(" ")[2], corpus)
        bound_uses[head] = max(bound_uses[head], count)

    no_terms = bound_words(corpus) | _units(corpus)
    nouns = {}
    for noun, count in count_of.items():
        free_uses = count - bound_uses[noun]
        if free_uses >= max(_MIN_NOUN_COUNT, (1 - BOUND_SHARE) * all_uses[noun]) and noun not in no_terms:
            nouns[noun] = free_uses
    return nouns


def _units(corpus: Corpus) -> set[str]:
    """The words that nearly always follow a number or a slash, such as "mmol"."""
    marks_amount = np.array([word == "/" or word[0].isdigit() for word in corpus.words]) & ~corpus.is_word
    after_amounts = corpus.tokens[1:][marks_amount[corpus.tokens[:-1]]]
    counts = np.bincount(after_amounts, minlength=len(corpus.words))
    is_unit = (counts >= _UNIT_SHARE * corpus.counts) & (counts >= _FEWEST_AMOUNTS)
    return {_term_for(word, corpus) for word in corpus.words[is_unit & corpus.is_word]}


def _emphasised(corpus: Corpus) -> list[str]:
    if not corpus.artifact.facts.get("emphasised"):  # an older corpus lacks the table
        return []
    phrases = tables.read(corpus.artifact.folder, "SELECT DISTINCT phrase FROM emphasis")["phrase"]
    return [_term_for(corpus.read(phrase), corpus) for phrase in phrases]


def _can_be_term(term: str) -> bool:
    first_word, *other_words = term.split(" ")
    if len(other_words) == 1 and first_word in VAGUE_MODIFIERS.split():  # "significant difference"
        return wordnet.has_noun(term)
    return len(term) >= _SHORTEST_TERM and term not in _APPARATUS.split()


def _is_seldom_a_noun(word: str, corpus: Corpus) -> bool:
    """True of words such as "using" and "found", which WordNet lists as nouns but its tagged texts hardly use so."""
    has_other_uses = word in wordnet.parts_of_speech().others or word.endswith("ing")
    if not has_other_uses:
        return False
    uses_as_noun = wordnet.tagged_counts(only_nouns=True)[word]
    all_uses = wordnet.tagged_counts()[word]
    if all_uses < _FEWEST_TAGGED_USES and len(corpus.inflections(word)) > 1:  # the plural speaks for "telescope"
        return False
    return uses_as_noun <= _SELDOM * all_uses


def _term_for(form: str, corpus: Corpus) -> str:
    """The lemma or its singular, whichever everyday English uses more.

    A lemma can still be a plural, since WordNet lists "years" and "effects" as nouns of their own.
    """
    lemma = corpus.lemma(form)
    modifiers, space, last_word = lemma.rpartition(" ")
    singulars = [guess for guess in singular_guesses(last_word) if guess in corpus.ids]
    everyday_counts = wordnet.tagged_counts(only_nouns=True)
    term = modifiers + space + max([last_word, *singulars], key=lambda word: everyday_counts[word])
    is_fixed_plural = modifiers and term != lemma and (wordnet.has_noun(lemma) or corpus.is_plural_name(lemma, term))
    return lemma if is_fixed_plural else term
