"""The terms that set a corpus apart from everyday English, for which WordNet's sense-tagged texts stand."""

from functools import lru_cache

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import frequent_phrases, roles
from kindof.engine.lexicon import wordnet
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.phrases import Role

# For each term that is asked for, so many of the most frequent nouns and phrases are considered.
_NOUNS_PER_TERM = 20
_PHRASES_PER_TERM = 5
_MIN_NOUN_COUNT = 2
_MIN_PHRASE_COUNT = 3
_SHORTEST_TERM = 3  # characters
_SELDOM = 0.25  # the largest share of its uses at which a word is still seldom a noun


@lru_cache(4)
def characteristic_terms(corpus: Corpus, size: int) -> list[str]:
    """The `size` nouns and noun phrases with the highest keyness, best first, as the corpus spells them."""
    nouns = _common_nouns(corpus, _NOUNS_PER_TERM * size)
    phrases = _common_phrases(corpus, _PHRASES_PER_TERM * size)
    terms = [term for term in dict.fromkeys(nouns + phrases) if len(term) >= _SHORTEST_TERM]

    best_first = np.argsort(-_keyness(corpus, terms), kind="stable")
    return [corpus.spelling(terms[index]) for index in best_first[:size]]


def _keyness(corpus: Corpus, terms: list[str]) -> Floats:
    """What each term adds to the corpus's divergence from everyday English: count × log(share / everyday share)."""
    counts = corpus.count_all_forms(terms)
    everyday_counts = wordnet.tagged_counts()
    smoothed_counts = np.array([everyday_counts.get(term, 0) + 1 for term in terms])
    everyday_shares = smoothed_counts / everyday_counts.total()
    keyness: Floats = counts * (corpus.log_share(counts) - np.log(everyday_shares))
    return keyness


def _common_nouns(corpus: Corpus, limit: int) -> list[str]:
    """The most frequent nouns, in the singular."""
    is_repeated_noun = (roles(corpus) >= Role.NOUN) & (corpus.counts >= _MIN_NOUN_COUNT)
    word_ids = np.flatnonzero(is_repeated_noun)[:limit]
    return [_everyday_form(lemma, corpus) for lemma in corpus.lemmas[word_ids] if not _is_seldom_a_noun(lemma)]


def _common_phrases(corpus: Corpus, limit: int) -> list[str]:
    """The most frequent noun phrases, each in its commonest form: "united states", not "united state"."""
    form_by_lemma: dict[str, str] = {}
    for word_ids in frequent_phrases(corpus, _MIN_PHRASE_COUNT, limit):  # the commonest come first
        phrase = " ".join(corpus.words[list(word_ids)])
        form_by_lemma.setdefault(corpus.lemma(phrase), phrase)
    return list(form_by_lemma.values())


def _is_seldom_a_noun(word: str) -> bool:
    """True of words such as "using" and "found", which WordNet lists as nouns but its tagged texts hardly use so."""
    has_other_uses = word in wordnet.parts_of_speech().others or word.endswith("ing")
    if not has_other_uses:
        return False
    uses_as_noun = wordnet.tagged_counts(only_nouns=True)[word]
    all_uses = wordnet.tagged_counts()[word]
    return uses_as_noun <= _SELDOM * all_uses


def _everyday_form(lemma: str, corpus: Corpus) -> str:
    """The lemma or its singular, whichever everyday English uses more.

    A lemma can still be a plural, since WordNet lists "years" and "effects" as nouns of their own.
    """
    singulars = [guess for guess in singular_guesses(lemma) if guess in corpus.ids]
    everyday_counts = wordnet.tagged_counts(only_nouns=True)
    return max([lemma, *singulars], key=lambda form: everyday_counts[form])
