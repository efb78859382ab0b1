"""Terms to offer someone who has not typed one, or has typed one that the corpus lacks."""

import difflib
from functools import lru_cache

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import stand_in_or_none
from kindof.engine.datasets.gold import Gold
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.limits import LONGEST_TERM
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.morphology import WordClass

_OFFERED = 5  # terms at a time

_EXAMPLE_VOCABULARY = 3000  # examples come from so many of the most frequent words
_SHORTEST_EXAMPLE = 5  # letters
_EVERYDAY_COUNT = 3  # uses in WordNet's tagged texts that make a word an everyday one

_CORRECTION_VOCABULARY = 50_000  # corrections come from so many of the most frequent words
_TRUSTED_COUNT = 3  # occurrences; a rarer word may be a typing error in the corpus too
_MIN_SIMILARITY = 0.72  # of a correction to what was typed, as difflib measures it


@lru_cache(8)
def example_terms(corpus: Corpus, gold: Gold | None) -> list[str]:
    """The gold set's commonest validation terms, else common nouns that everyday English seldom uses."""
    word_ids = _validation_words(corpus, gold) if gold else []
    common = _common_words(corpus)
    if corpus.english and len(word_ids) < _OFFERED:
        word_ids += [word_id for word_id in common if _is_specialist_noun(corpus, word_id)]
    # As a last resort any common word will do, but the commonest twentieth say little about the subject.
    word_ids += common[len(common) // 20 :]

    offered = list(dict.fromkeys(word_ids))[:_OFFERED]
    return [corpus.spellings[word_id] for word_id in offered]


@lru_cache(64)
def near_matches(corpus: Corpus, term: str) -> list[str]:
    """Likely corrections of a term whose head is rare in the corpus, or absent from it."""
    if len(term) > LONGEST_TERM:
        return []
    stand_in = stand_in_or_none(term, corpus, len(corpus.words))
    if stand_in is not None and corpus.counts[stand_in] >= _TRUSTED_COUNT:
        return []

    trusted = corpus.vocabulary_size(_TRUSTED_COUNT, _CORRECTION_VOCABULARY)
    words = corpus.words[:trusted][corpus.is_word[:trusted]]
    head_phrase = up_to_head(term)
    start, space, head = head_phrase.rpartition(" ")
    # difflib is slow, so it sees only the words that start or end as the typed one does.
    alike = [word for word in words if word[0] == head[:1] or word[-2:] == head[-2:]]
    matches = difflib.get_close_matches(head, alike, n=_OFFERED, cutoff=_MIN_SIMILARITY)
    return [start + space + corpus.spelling(match) + term.removeprefix(head_phrase) for match in matches]


def _validation_words(corpus: Corpus, gold: Gold) -> list[int]:
    """Ids of the validation terms that are words of the corpus, the commonest first."""
    absent = 0  # the id of a marker, so of no word
    word_ids = {corpus.ids.get(entry.term, absent) for entry in gold.splits["validation"]}
    return sorted(word_ids - {absent})


def _common_words(corpus: Corpus) -> list[int]:
    """Ids of the most frequent words, without stop words unless there are no others."""
    size = min(len(corpus.words), _EXAMPLE_VOCABULARY)
    word_ids = [word_id for word_id in range(size) if corpus.is_word[word_id]]
    content_words = [word_id for word_id in word_ids if corpus.words[word_id] not in stop_words()]
    return content_words or word_ids


def _is_specialist_noun(corpus: Corpus, word_id: int) -> bool:
    """Whether the word can only be a singular common noun, and everyday English seldom uses it."""
    word = corpus.spellings[word_id]
    if corpus.word_classes[word_id] != WordClass.NOUN or word != corpus.lemmas[word_id]:
        return False
    if len(word) < _SHORTEST_EXAMPLE or word.endswith(("s", "ing")):
        return False
    if word in wordnet.parts_of_speech().others:
        return False
    return wordnet.tagged_counts()[word] < _EVERYDAY_COUNT
