"""Mends the words that a PDF breaks at the ends of lines. Its other words show whether a hyphen is a word's own."""

import re

from kindof.engine.reading.documents.pdf_lines import HYPHEN

_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){HYPHEN}([\w-]*)")
_PREFIXES = {"self", "non", "well", "half", "cross", "all"}
_PUNCTUATION = ".,;:!?()[]\"“”’'"
_LONGEST_SYLLABLE = 3  # letters; a longer half that is a word is seldom so by chance


class Spellings:
    def __init__(self, texts: list[str]) -> None:
        self._words: set[str] = set()
        if any(HYPHEN in text for text in texts):
            self._words = {word.strip(_PUNCTUATION) for word in set(" ".join(texts).lower().split())}
        # Word processors, unlike typesetters, usually break a word only where it has a hyphen.
        self._breaks_syllables = any(word.replace(HYPHEN, "") in self._words for word in self._words if HYPHEN in word)

    def mend(self, text: str) -> str:
        if HYPHEN not in text:
            return text
        return _BROKEN_WORD.sub(lambda halves: halves[1] + self._joint(halves[1], halves[2]) + halves[2], text)

    def _joint(self, before: str, after: str) -> str:
        """What belongs between the two halves."""
        words = self._words
        if f"{before}-{after}".lower() in words:
            return "-"
        start = before.rpartition("-")[2]
        end = after.partition("-")[0]
        if (start + end).lower() in words:
            return ""
        if end in ("and", "or"):
            return "- "  # "pre- and postnatal"

        is_one_case = end.isupper() if start.isupper() else end[:1].islower()
        if not is_one_case or len(start) < 2 or not start.isalpha() or start.lower() in _PREFIXES:
            return "-"
        if start.lower() not in words:
            return ""
        if end.lower() in words:
            is_compound = "-" in before + after or min(len(start), len(end)) > _LONGEST_SYLLABLE
        else:
            is_compound = len(start) > _LONGEST_SYLLABLE and not self._breaks_syllables
        return "-" if is_compound else ""
