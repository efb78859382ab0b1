"""What an acronym looks like, and which words it could stand for (after Schwartz and Hearst, 2003)."""

import re
from collections.abc import Sequence

LONGEST_LONG_FORM = 10  # tokens
_LONGEST_ACRONYM = 10  # characters
_LINKING_WORDS = frozenset(["of", "the", "and", "for", "in", "on", "to", "a", "an", "with", "by", "or", "at", "'s"])
_ROMAN_NUMERAL = re.compile(r"I{2,3}|VI{1,3}|XI{1,3}")
_PLURAL = re.compile(r".*[A-Z]{2}s")


def is_acronym(spelling: str) -> bool:
    """Whether a word is written like "CMB", "AGNs" or "mRNA"."""
    capitals = sum(map(str.isupper, spelling))
    is_short = len(spelling) <= _LONGEST_ACRONYM
    return is_short and capitals >= 2 and 3 * capitals >= len(spelling) and not _ROMAN_NUMERAL.fullmatch(spelling)


def acronym_singular(spelling: str) -> str:
    """Of "AGNs", "AGN". The capital that ends "AIDS" is no plural."""
    return spelling[:-1] if _PLURAL.fullmatch(spelling) else spelling


def long_form_length(acronym: str, words: Sequence[str]) -> int:
    """How many of the last `words` the acronym stands for, or 0. All are in lower case."""
    letters = "".join(filter(str.isalnum, acronym))
    endings = []
    for length in range(1, min(len(words), 2 * len(letters)) + 1):
        word = words[-length]
        if word == acronym or not (word[0].isalnum() or word == "'s"):
            break
        if word.startswith(letters[0]) and word not in _LINKING_WORDS:
            endings.append(words[-length:])

    # Initials come first: "ACC" is "anterior cingulate cortex" even where fewer words hold its letters.
    for ending in endings:
        if initials(ending) == letters:
            return len(ending)
    for ending in endings:
        if _is_spelt_from(letters, ending):
            return len(ending)
    return 0


def initials(words: Sequence[str]) -> str:
    parts = " ".join(words).replace("-", " ").split()
    return "".join(part[0] for part in parts if part not in _LINKING_WORDS)


def _is_spelt_from(letters: str, words: Sequence[str]) -> bool:
    """Whether the words hold the letters in order, as "deoxyribonucleic acid" holds "dna", and hardly any is idle."""
    text = " ".join(words)
    if len(letters) == 2 and len(words) == 1 and text.startswith(letters):  # "silicon (Si)" is a symbol, and not "SI"
        return False
    remaining = iter(text)
    if len(text) < 2 * len(letters) or not all(letter in remaining for letter in letters):
        return False
    # In "galaxies that we have mapped (GM)", words that give no initial show that the match is an accident.
    idle = [word for word in words if word not in _LINKING_WORDS and word[0] not in letters]
    return not idle or (len(idle) == 1 and len(letters) > 2 and words[-1] not in idle)
