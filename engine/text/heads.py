"""The head of an English noun phrase: "cancer" in "cancer of the liver", "hepatitis" in "hepatitis B".

It is told from the wording and from WordNet, so that a term has the same head in every corpus.
"""

import re

from kindof.engine.lexicon.wordnet import has_noun

_AFTER_THE_HEAD = re.compile(r"\s(?:of|in|with|without|for|to|by|from|on|at|due|during|after|that|which)\s|\s*[,(]\s")
_REMARK = re.compile(r"\s\([^()]*\)$")
_LABEL = r"\d+(?:\.\d+)*[a-z]?|[ivx]{1,4}|i{1,3}[abc]|[a-z](?:-?\d+[a-z]?)?|[α-ω]\d*|alpha|beta|gamma"
# "type 2", "stage iv", "b", "b12" or "alpha 2".
_NUMBERING = re.compile(rf"(?:(?:\s(?:type|class|grade|stage|group|no\.?))?\s(?:{_LABEL})){{1,2}}$")

_LATIN_NOUN = re.compile(r"[a-z]{2,}(?:us|um|a|is|es|as|er|o|on|x|ma|men)")
_LATIN_EPITHET = re.compile(r"[a-z]{2,}(?:[^o]us|um|[^aeo]i|ae|[ae]ns|(?:al|ar|il|ens|av)is?|ale|(?:os|at|ic|id|iv)a)")
_NOUN_ENDING = re.compile(r".*(?:oma|itis|osis|emia|pathy|ase|in|ine|ide|ome|gen|ion|ing|ity|ed|[ae]nt|type|mer)s?")
_INITIAL = re.compile(r"[a-z]\.")
_PLURAL_ENDINGS = [("", ""), ("s", ""), ("es", ""), ("ies", "y"), ("i", "us"), ("a", "um")]


def up_to_head(term: str) -> str:
    """The term without what follows its head, so that its last word is the head."""
    if " " not in term:
        return term
    first_part = _AFTER_THE_HEAD.split(without_remark(term))[0]
    phrase = _NUMBERING.sub("", first_part) or term
    start, _, last_word = phrase.rpartition(" ")
    if start and _is_latin_name(start.rpartition(" ")[2], last_word):
        return start
    return phrase


def head_word(term: str) -> str:
    return up_to_head(term).rpartition(" ")[2]


def without_remark(term: str) -> str:
    """Of "horizon (astronomical)", "horizon"."""
    return _REMARK.sub("", term)


def is_abbreviated_species(term: str) -> bool:
    """Whether it is like "e. coli", whose head is cut to an initial."""
    initial, _, epithet = term.partition(" ")
    return bool(_INITIAL.fullmatch(initial)) and epithet.isalpha() and not _is_english_noun(epithet)


def _is_latin_name(first: str, second: str) -> bool:
    """Latin puts the head first: "staphylococcus aureus", "diabetes mellitus"."""
    if not _LATIN_NOUN.fullmatch(first) or not second.isalpha() or _NOUN_ENDING.fullmatch(second):
        return False
    looks_latin = _LATIN_EPITHET.fullmatch(second) or has_noun(f"genus {first}")
    return bool(looks_latin) and not _is_english_noun(second)


def _is_english_noun(word: str) -> bool:
    singulars = [word.removesuffix(ending) + singular for ending, singular in _PLURAL_ENDINGS if word.endswith(ending)]
    return any(map(has_noun, singulars))
