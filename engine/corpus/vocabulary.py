"""Builds a corpus's vocabulary table. The spellings "DNA" and "dna" become one word, numbered by falling count.

Words are in lower case. Only an acronym that spells another word keeps its capitals, so "LED" is not "led".
"""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from kindof.engine.arrays import Ints
from kindof.engine.lexicon.capitals import noun_spellings
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.lexicon.wordnet import NO_LEXICON, PartsOfSpeech, parts_of_speech
from kindof.engine.store import tables
from kindof.engine.text import morphology
from kindof.engine.text.acronyms import acronym_singular, is_acronym
from kindof.engine.text.encoder import Encoded
from kindof.engine.text.languages import is_english
from kindof.engine.text.markers import END_ID, FIRST_WORD_ID, UNKNOWN_ID
from kindof.engine.text.morphology import WordClass
from kindof.engine.text.tokens import is_word

_IN_CAPITALS = re.compile(r"[A-Z]{2,6}")
_FEWEST_NOUN_USES = 2  # of an acronym that is kept apart
_LEAST_NOUN_SHARE = 0.1  # of all its uses


class SpellingCounts:
    """How often each spelling has occurred so far, by the encoder's id for it."""

    def __init__(self) -> None:
        self.anywhere = np.zeros(0, np.int64)
        self.first_in_sentence = np.zeros(0, np.int64)
        self.as_a_noun = np.zeros(0, np.int64)  # after an article, a preposition or a bracket

    def add(self, encoded: Encoded, spellings: int) -> None:
        """Count a batch, after which the encoder has `spellings` ids."""
        growth = (0, spellings - len(self.anywhere))
        self.anywhere = np.pad(self.anywhere, growth)
        self.first_in_sentence = np.pad(self.first_in_sentence, growth)
        self.as_a_noun = np.pad(self.as_a_noun, growth)

        self.anywhere += np.bincount(encoded.tokens, minlength=spellings)
        self.first_in_sentence += np.bincount(encoded.tokens[encoded.sentence_starts], minlength=spellings)

        is_before_a_noun = np.zeros(spellings, bool)
        is_before_a_noun[encoded.before_a_noun] = True
        nouns = encoded.tokens[1:][is_before_a_noun[encoded.tokens[:-1]]]
        self.as_a_noun += np.bincount(nouns, minlength=spellings)


@dataclass(frozen=True)
class Vocabulary:
    columns: tables.Columns  # one row for each word id
    word_of_spelling: Ints  # the encoder's id -> word id
    english: bool

    @property
    def word_count(self) -> int:
        """The tokens of the text that are neither numbers nor punctuation."""
        return int(self.columns["count"][self.columns["is_word"]].sum())


def build_vocabulary(spellings: list[str], counts: SpellingCounts) -> Vocabulary:
    lower_case = [spelling.lower() for spelling in spellings]
    words, word_counts, word_of_spelling = _number_words(lower_case, counts.anywhere)

    # Other languages get no lexicon: to WordNet, German "Messer" is a form of "mess" and "Reis" the plural of "real".
    english = is_english(words, word_counts, parts_of_speech())
    lexicon = parts_of_speech() if english else NO_LEXICON

    apart = _acronyms_apart(spellings, counts, lexicon) if english else set()
    if apart:
        folded = [spelling if spelling in apart else word for spelling, word in zip(spellings, lower_case, strict=True)]
        words, word_counts, word_of_spelling = _number_words(folded, counts.anywhere)

    usual_spellings = np.array(spellings, object)[_usual_spellings(word_of_spelling, counts, len(words))]
    corpus_words = set(words)
    lemmas = [_lemma(*forms, corpus_words, lexicon) for forms in zip(words, usual_spellings, strict=True)]

    columns: tables.Columns = {
        "id": np.arange(len(words), dtype=np.int32),
        "word": np.array(words, object),
        "spelling": usual_spellings,
        "count": word_counts,
        "is_word": np.array([is_word(word) for word in words]),
        "lemma": np.array(lemmas, object),
        "word_class": np.array([_word_class(lemma, apart, lexicon) for lemma in lemmas], np.int8),
    }
    return Vocabulary(columns, word_of_spelling, english)


def _acronyms_apart(spellings: list[str], counts: SpellingCounts, lexicon: PartsOfSpeech) -> set[str]:
    """The spellings in capitals that the text uses as nouns, and that are other words in lower case. Plurals too."""
    is_noun = (counts.as_a_noun >= _FEWEST_NOUN_USES) & (counts.as_a_noun >= _LEAST_NOUN_SHARE * counts.anywhere)
    singulars = {acronym_singular(spellings[number]) for number in np.flatnonzero(is_noun).tolist()}
    acronyms = [acronym for acronym in singulars if _IN_CAPITALS.fullmatch(acronym) and is_acronym(acronym)]
    apart = {acronym for acronym in acronyms if _is_ordinary_word(acronym.lower(), lexicon)}
    return apart | {f"{acronym}s" for acronym in apart}


def _is_ordinary_word(word: str, lexicon: PartsOfSpeech) -> bool:
    """True of "led", "who", "aids" and "co". False of "dna", which WordNet has only in capitals."""
    if word in stop_words() or word in lexicon.others:
        return True
    nouns = [word, *morphology.singular_guesses(word)]
    return any(not spelling.isupper() for noun in nouns for spelling in noun_spellings(noun))


def _lemma(word: str, spelling: str, corpus_words: set[str], lexicon: PartsOfSpeech) -> str:
    """An acronym's spelling shows whether it is a plural: "CTs" is, and "PCOS" is not."""
    if not word.endswith(("s", "S")):
        return morphology.singular(word, corpus_words, lexicon)
    if word.upper() in corpus_words and word[:-1] in morphology.singular_guesses(word) and word[:-1] in lexicon.nouns:
        return word[:-1]  # WordNet has "aids" as a noun only for "AIDS"
    if not spelling[:-1].isupper() or not is_acronym(spelling):
        return morphology.singular(word, corpus_words, lexicon)
    is_plural = acronym_singular(spelling) != spelling
    return word[:-1] if is_plural and (word.islower() or word[:-1] in corpus_words) else word


def _word_class(lemma: str, apart: set[str], lexicon: PartsOfSpeech) -> WordClass:
    """WordNet has "led" as a noun only for "LED", which is a word of its own here."""
    if lemma.upper() in apart and lemma in lexicon.nouns and all(map(str.isupper, noun_spellings(lemma))):
        return WordClass.OTHER
    return morphology.word_class(lemma, lexicon)


def _number_words(word_by_spelling: list[str], spelling_counts: Ints) -> tuple[list[str], Ints, Ints]:
    """The words in the order of their ids, the count of each, and the word id of each spelling."""
    folded = pa.array(word_by_spelling).dictionary_encode()
    group_of_spelling = folded.indices.to_numpy()  # a group is a word, numbered by first use
    group_counts = np.bincount(group_of_spelling, spelling_counts).astype(np.int64)

    by_falling_count = FIRST_WORD_ID + np.argsort(-group_counts[FIRST_WORD_ID:], kind="stable")
    group_of_word = np.concatenate([[END_ID, UNKNOWN_ID], by_falling_count])  # the markers keep their ids
    word_of_group = np.argsort(group_of_word)

    words = folded.dictionary.take(group_of_word).to_pylist()
    return words, group_counts[group_of_word], word_of_group[group_of_spelling].astype(np.int32)


def _usual_spellings(word_of_spelling: Ints, counts: SpellingCounts, words: int) -> Ints:
    """The id of each word's commonest spelling.

    Any word has a capital at the start of a sentence, so its uses there only break ties.
    """
    inside_sentence = counts.anywhere - counts.first_in_sentence
    by_word_then_use = np.lexsort((-counts.anywhere, -inside_sentence, word_of_spelling))
    first_of_each_word = np.searchsorted(word_of_spelling[by_word_then_use], np.arange(words))
    return by_word_then_use[first_of_each_word]
