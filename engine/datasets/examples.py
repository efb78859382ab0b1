"""Terms to offer someone who has not typed one, or has typed one that the corpus lacks."""

import difflib
from functools import lru_cache

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.datasets.gold import Gold
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.text.morphology import WordClass

_OFFERED = 5
_RARE = 3  # occurrences; a rarer word may be a typing error in the corpus too
_EVERYDAY = 3  # uses in WordNet's tagged texts
_SEARCHED = 50_000  # most frequent words


@lru_cache(8)
def example_terms(corpus: Corpus, gold: Gold | None) -> list[str]:
    """The gold set's commonest validation terms, else common nouns that everyday English seldom uses."""
    ids = sorted({corpus.ids.get(entry.term, 0) for entry in gold.splits["validation"]} - {0}) if gold else []
    words = [word for word in range(min(len(corpus.words), 3000)) if corpus.is_word[word]]
    words = [word for word in words if corpus.words[word] not in stop_words()] or words
    nouns = [word for word in words if corpus.english and _is_special(corpus, word)] if len(ids) < _OFFERED else []
    return [corpus.spellings[word] for word in list(dict.fromkeys(ids + nouns + words[len(words) // 20 :]))[:_OFFERED]]


@lru_cache(64)
def near_matches(corpus: Corpus, term: str) -> list[str]:
    """Likely corrections of a term whose last word is rare or absent."""
    if len(term) > LONGEST_TERM:
        return []
    known = corpus.vocabulary_size(_RARE, _SEARCHED)
    word = stand_in_or_none(term, corpus, len(corpus.words))
    if word is not None and corpus.counts[word] >= _RARE:
        return []
    start, space, last = term.rpartition(" ")
    words = corpus.words[:known][corpus.is_word[:known]]
    alike = [other for other in words if other[0] == last[:1] or other[-2:] == last[-2:]]
    return [start + space + corpus.spelling(match) for match in difflib.get_close_matches(last, alike, _OFFERED, 0.72)]


def _is_special(corpus: Corpus, word: int) -> bool:
    text = corpus.spellings[word]
    if corpus.word_classes[word] != WordClass.NOUN or text != corpus.lemmas[word] or text.endswith(("s", "ing")):
        return False
    return len(text) > 4 and text not in wordnet.parts_of_speech().others and wordnet.tagged_counts()[text] < _EVERYDAY
