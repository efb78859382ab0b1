"""Whether two names are spellings of one term: "Comets" and "comet", but not "CO" and "Co"."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache

from kindof.engine.lexicon.capitals import noun_spellings
from kindof.engine.lexicon.wordnet import parts_of_speech
from kindof.engine.text.acronyms import acronym_singular
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.tokens import normalise

REMEMBERED = 10_000  # names: those at the front of the queue are asked about after every verdict

_JOINING_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_NEEDLESS_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # "1 2" is not "12"
_LATIN_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")  # in other scripts, a mark may make another letter
_WORD = re.compile(r"[^\W_]+")
_LONGEST_SYMBOL = 2  # letters, as in "Co"
_LONGEST_ACRONYM = 4  # that spells a word by chance, as "AIDS" does
_LEARNED_PLURALS = [("ae", "a"), ("men", "man"), ("yses", "ysis"), ("oses", "osis"), ("i", "us"), ("ia", "ium")]
_BRITISH = {
    r"(?<=\w{3})our(?=s?\b|al|ed|ing|ation)": "or",
    r"(?<=\w{3}[iy])s(?=(?:ation|ational|e|ed|er|ing)s?\b)": "z",
    r"(?<=\w[tb])re(?=s?\b)": "er",
    r"(?<=\w{3})ogue(?=s?\b)": "og",
    r"(?<=\w{2}e)ll(?=ing|ed|er)": "l",
    r"(?<=\w{3})ence(?=s?\b)": "ense",
    r"[ao]e(?=\w{2})": "e",
    r"sulph": "sulf",
    r"\bgrey": "gray",
    r"\bdisc(?=s?\b)": "disk",
    r"\baluminium": "aluminum",
    r"gramme(?=s?\b)": "gram",
}
_ANY_BRITISH = re.compile("|".join(f"({pattern})" for pattern in _BRITISH))
_AMERICAN = list(_BRITISH.values())


class Likeness(IntEnum):
    NONE = 0
    LIKELY = 1  # someone should look
    INFLECTED = 2  # they differ in number
    RESPELLED = 3  # they differ in case, hyphens, spaces, accents or a leading "the"
    IDENTICAL = 4


@lru_cache(REMEMBERED)
def keys(name: str) -> frozenset[str]:
    """Names that have any likeness share a key."""
    plain = _plain(name)
    forms = [plain, *_singulars(plain)]
    return frozenset(map(_joined, [*forms, *map(_american, forms)]))


@lru_cache(REMEMBERED)
def likeness(first: str, second: str, case_matters: bool = True) -> Likeness:
    if first.split() == second.split():
        return Likeness.IDENTICAL
    if case_matters and (_spells_a_word(first, second) or _spells_a_word(second, first)):
        return Likeness.NONE

    plain = _plain(first)
    other = _plain(second)
    if _joined(plain) == _joined(other):
        return Likeness.RESPELLED
    for written, plural, singular in ((first, plain, other), (second, other, plain)):
        if _joined(singular) in map(_joined, _singulars(plural)):
            return _likeness_of_plural(written, plural, case_matters)
    return Likeness.NONE if keys(first).isdisjoint(keys(second)) else Likeness.LIKELY


def _likeness_of_plural(written: str, plural: str, case_matters: bool) -> Likeness:
    if case_matters and written.isupper() and len(written) <= _LONGEST_ACRONYM:  # "GPS" is no plural of "GP"
        return Likeness.NONE
    lexicon = parts_of_speech()
    is_own_noun = plural in lexicon.nouns and plural not in lexicon.singulars  # "glasses", "Mars"
    is_guess = not plural.endswith("s") and " " not in plural and plural not in lexicon.singulars
    return Likeness.LIKELY if is_own_noun or is_guess else Likeness.INFLECTED


def _spells_a_word(name: str, other: str) -> bool:
    """Whether `name` has an acronym where `other` has a symbol or an ordinary word. "dna" is only "DNA" in haste."""
    if name.isupper() and " " in name:  # a heading's capitals tell nothing
        return False
    capitals = {word for word in _WORD.findall(name) if word.isupper() and word.isalpha()}
    for word in _WORD.findall(other):
        if acronym_singular(word).isupper() or not 1 < len(word) <= _LONGEST_ACRONYM + 1:
            continue
        for form in [word, *singular_guesses(word)]:
            is_short = len(form) <= _LONGEST_ACRONYM
            if is_short and form.upper() in capitals and _is_ordinary(form):
                return True
    return False


def _is_ordinary(word: str) -> bool:
    if len(word) <= _LONGEST_SYMBOL:
        return word.istitle()
    lower_case = word.lower()
    forms = [lower_case, *singular_guesses(lower_case)]
    is_noun = any(not spelling.isupper() for form in forms for spelling in noun_spellings(form))
    return is_noun or lower_case in parts_of_speech().others


def _plain(name: str) -> str:
    plain = _JOINING_HYPHEN.sub(" ", normalise(name).removeprefix("the "))
    return plain if plain.isascii() else _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", plain))


def _joined(plain: str) -> str:
    return _NEEDLESS_SPACE.sub("", plain)


def _american(plain: str) -> str:
    return _ANY_BRITISH.sub(lambda match: _AMERICAN[(match.lastindex or 1) - 1], plain)


def _singulars(plain: str) -> list[str]:
    """What the name could be in the singular: "centre of mass" for "centres of mass"."""
    head_phrase = up_to_head(plain)
    modifiers, space, head = head_phrase.rpartition(" ")
    rest = plain.removeprefix(head_phrase)
    return [modifiers + space + singular + rest for singular in _singular_words(head)]


def _singular_words(word: str) -> list[str]:
    lexicon = parts_of_speech()
    guesses = singular_guesses(word)
    if word in lexicon.singulars:
        return [lexicon.singulars[word], *guesses]
    if word in lexicon.nouns:  # a field of study is no plural: "physics", "optics"
        return [] if word.endswith("ics") else [guess for guess in guesses if guess in lexicon.nouns]
    if len(word) == _LONGEST_SYMBOL + 1 and word.endswith("s") and word not in lexicon.others:  # "CDs"
        return [word[:-1]]
    return guesses + [word.removesuffix(end) + singular for end, singular in _LEARNED_PLURALS if word.endswith(end)]
