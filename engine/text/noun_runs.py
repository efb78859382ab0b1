"""Where a noun phrase begins and ends in one English sentence, told from WordNet's word lists: there is no tagger.

These functions take a sentence's words in lower case. They need no corpus, so an import can use them at once.
"""

import re
from enum import Enum
from functools import lru_cache

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.text import morphology

WORD = re.compile(
    r"[A-Za-z]+(?= )|['’]s\b|\d+(?:[.,]\d+)+|\w+(?:(?:[-\u2010\u2011/&]|(?<=[^\W\d])–|['’](?!s\b))\w+)*[+#]*|\S"
)
ARTICLES = frozenset(["a", "an", "the"])
POSSESSIVES = frozenset(["'s", "’s", "'", "’"])
RELATIVES = frozenset(["that", "which", "who", "whose", "where"])

_SELDOM = 0.2  # the share of its uses below which a word is seldom a noun


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


FINITE = word_set("is are was were has have had will would can could should must may did does do")
_FUNCTION_WORDS = word_set(
    "like unlike near inside outside beyond behind beneath beside besides throughout despite except versus plus minus "
    "including involving containing using having consisting regarding concerning according whereby wherein thereof "
    "unless whenever due called termed known named based shall get gets become becomes became away apart aside together"
)
# WordNet has these as nouns too. After a noun they start its description: "a protein present in", "money set aside".
_DESCRIBING = word_set(
    "present found set left given cut held equal common native worth specific essential characteristic opposite close "
    "relative necessary independent dependent intermediate active bound thought split spread put shot lost won rich "
    "high low large small short long unique parallel perpendicular proportional equivalent past open free full "
    "familiar invisible sensitive distinct internal external central local public private worldwide today nearby "
    "cast run sent felt drawn born borne hit read taking going first second last right back "
    "north south east west"
)
# After a noun, these are more often its head than a verb: "government spending on".
_ACTIVITIES = word_set(
    "spending learning training accounting pricing financing funding lending borrowing marketing advertising banking "
    "engineering planning testing screening imaging processing programming reasoning thinking conditioning signaling "
    "bonding coding warming trading sampling"
)
_BEFORE_VERBS = word_set("to we they you i can may must will would could should also often that which who")
_BEFORE_PARTICIPLES = word_set("by is are was were has have had been be we they when while after before")


class Use(Enum):
    """What a word can be in a noun phrase."""

    NONE = 0
    ADVERB = 1
    ADJECTIVE = 2
    PARTICIPLE = 3
    NOUN = 4
    PLURAL = 5


@lru_cache(100_000)
def singular(word: str) -> str:
    """The singular of a noun, also of one that WordNet lacks or, like "goods", has in the plural too."""
    if word == "people":
        return "person"
    lexicon = wordnet.parts_of_speech()
    guesses = morphology.singular_guesses(word)
    if word in lexicon.nouns:
        uses = wordnet.tagged_counts(only_nouns=True)
        commoner = [guess for guess in guesses if guess in lexicon.nouns and uses[guess] > uses[word]]
        return commoner[0] if commoner and not word.endswith("ics") else word

    known = morphology.singular(word, (), lexicon)
    if known != word or not guesses or word.endswith(("us", "is")) or word in lexicon.others:
        return known
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


@lru_cache(100_000)
def use_of(word: str) -> Use:
    if word in stop_words() or word in _FUNCTION_WORDS or not word[:1].isalnum():
        return Use.NONE
    if not any(map(str.isalpha, word)):
        return Use.ADJECTIVE

    lexicon = wordnet.parts_of_speech()
    if word not in lexicon.nouns and "-" in word:
        last_part = use_of(word.rpartition("-")[2])
        is_numbered = word[-1].isdigit()
        return Use.NOUN if is_numbered else last_part if last_part in (Use.NOUN, Use.PLURAL) else Use.ADJECTIVE

    lemma = singular(word)
    if lemma in lexicon.nouns:
        return Use.NOUN if lemma == word else Use.PLURAL
    if word.endswith("ly"):
        return Use.ADVERB
    if word.endswith(("ed", "ing")):
        return Use.PARTICIPLE
    if morphology.word_class(word, lexicon) == morphology.WordClass.OTHER:
        return Use.NONE if lemma != word else Use.ADJECTIVE  # a final s makes it a verb
    if word.endswith(("ous", "ic", "ical", "ible", "able", "ular", "ional")):
        return Use.ADJECTIVE
    return Use.NOUN if lemma == word else Use.PLURAL


def is_noun(word: str) -> bool:
    return use_of(word) in (Use.NOUN, Use.PLURAL)


@lru_cache(100_000)
def is_mostly_noun(word: str) -> bool:
    """False for "small" and "takes", which can be nouns but seldom are."""
    lemma = singular(word)
    share = (wordnet.tagged_counts(only_nouns=True)[lemma] + 1) / (wordnet.tagged_counts()[lemma] + 1)
    return is_noun(word) and share >= _SELDOM


def is_adjective(word: str) -> bool:
    """Whether the word can describe a noun, as "solid", "lighter" and "layered" can."""
    adjectives = wordnet.single_words("adj")
    is_comparative = word.endswith("er") and word[:-2] in adjectives and not wordnet.tagged_counts(True)[word]
    return word in adjectives or is_comparative or use_of(word) in (Use.ADJECTIVE, Use.PARTICIPLE)


def is_verb(word: str) -> bool:
    return word in wordnet.single_words("verb")


def word_at(words: list[str], place: int) -> str:
    """The word, or "" beyond the sentence's ends."""
    return words[place] if 0 <= place < len(words) else ""


def phrase_end(words: list[str], start: int) -> int:
    """Where the modifiers and the noun that begin at `start` end. It is `start` if they hold no noun."""
    end = start
    for place in range(start, len(words)):
        word = words[place]
        if use_of(word) == Use.NONE:
            break
        follows_noun = end == place > start and is_mostly_noun(words[place - 1])
        if follows_noun and _starts_description(words, place):
            break
        if is_noun(word) or (word.endswith("ing") and word_at(words, place + 1) == "of"):  # "the slowing of"
            end = place + 1
    return end


def phrase_start(words: list[str], end: int) -> int:
    """Where the phrase begins whose noun is the word before `end`. It is `end` if that is no noun."""
    if not is_noun(word_at(words, end - 1)):
        return end
    start = end - 1
    while start:
        word = words[start - 1]
        use = use_of(word)
        if use in (Use.NONE, Use.PLURAL, Use.ADVERB):
            break
        if start > 1 and _acts_as_verb(word, words[start - 2]):
            break
        start -= 1
    return start


def _acts_as_verb(word: str, previous: str) -> bool:
    """Whether a word that stands before a noun is a verb with that object: "economists use models"."""
    if use_of(word) == Use.PARTICIPLE:
        return is_mostly_noun(previous) or previous in _BEFORE_PARTICIPLES
    return is_verb(word) and (use_of(previous) == Use.PLURAL or previous in _BEFORE_VERBS)


def _starts_description(words: list[str], place: int) -> bool:
    """Whether the word, which follows a noun, is no longer part of that noun's phrase."""
    previous = words[place - 1]
    word = words[place]
    following = word_at(words, place + 1)
    use = use_of(word)
    if wordnet.has_noun(f"{previous} {singular(word)}"):
        return False
    if use_of(previous) == Use.PLURAL or use == Use.ADVERB:
        return True

    ends_phrase = following in ("of", "", ".", ";", ",") or following in RELATIVES
    if use == Use.PARTICIPLE or word.endswith("ing"):
        is_plain_noun = not is_gerund(word) and use == Use.NOUN
        if word in _ACTIVITIES and following not in ARTICLES and not is_noun(following):
            return False
        is_adjectival = previous.endswith(("al", "ic", "ive", "ar")) and is_adjective(previous)
        follows_adjective = is_adjectival and use_of(following) != Use.NONE
        return not (is_plain_noun or follows_adjective or (use == Use.NOUN and ends_phrase))
    if use == Use.ADJECTIVE:
        return False  # it is left out anyway, unless a noun follows
    if word in _DESCRIBING:
        return not is_noun(following) and not (ends_phrase and word == "set")
    if use == Use.PLURAL:  # or a verb: "the time light takes", "the cell forms a"
        return (
            (following in ARTICLES and is_verb(singular(word))) or not is_mostly_noun(word) or _is_subject(words, place)
        )

    return False


def _is_subject(words: list[str], place: int) -> bool:
    """Whether the plural starts a clause that lacks its "that": "the price buyers pay", "a good consumers are"."""
    is_singular_phrase = not {"a", "an"}.isdisjoint(words[max(place - 3, 0) : place - 1])
    following = word_at(words, place + 1)
    has_verb = following in ("are", "can", "must", "will", "would") or (
        is_verb(following) and use_of(following) != Use.NONE and following not in _DESCRIBING
    )
    return has_verb and (is_singular_phrase or word_at(words, place - 2) == "the")


def is_gerund(word: str) -> bool:
    """True of "building" and "running", but not of "string"."""
    stem = word.removesuffix("ing")
    return (
        stem != word
        and len(stem) > 2
        and (is_verb(stem) or is_verb(f"{stem}e") or (stem[-1] == stem[-2] and is_verb(stem[:-1])))
    )
