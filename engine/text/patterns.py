"""Hearst patterns: the wordings by which English says that X is a kind of Y, and how to read X and Y off them.

X is always the hyponym and Y the hypernym. A pattern is known by its anchor, the fixed words between the two.
"""

from dataclasses import dataclass
from typing import Literal

from kindof.engine.text.phrases import LONGEST_PHRASE, Role

Span = tuple[int, int]  # the index of a phrase's first word, and the index after its last
Shape = Literal[
    "examples",  # Y anchor X, X and X
    "others",  # X, X, X anchor Y
    "definition",  # X anchor Y
]


@dataclass(frozen=True)
class Pattern:
    name: str
    anchors: tuple[str, ...]
    shape: Shape
    weight: float  # roughly how often it is right, relative to the best


PATTERNS = (
    Pattern("Y such as X", ("such as",), "examples", 1),
    Pattern("Y including X", ("including", "include", "includes"), "examples", 0.5),
    Pattern("Y, especially X", ("especially", "particularly", "notably", "namely", "mainly"), "examples", 0.5),
    Pattern("Y, e.g. X", ("e.g.", "eg", "for example", "for instance"), "examples", 1),
    Pattern("Y like X", ("like", "other than", "except"), "examples", 0.5),
    Pattern("Y called X", ("called", "known as", "termed"), "examples", 0.5),
    Pattern("X and other Y", ("and other", "or other", "or any other", "and many other", "and related"), "others", 1),
    Pattern("X is a Y", ("is a", "is an", "was a", "was an", "is one of", "are a", "are among"), "definition", 1),
    Pattern("X is the Y", ("is the", "are", "as a", "as an"), "definition", 0.2),
    Pattern("X, a Y", (", a", ", an", ": a", "( a", ", one of"), "definition", 0.5),
)

_ARTICLES = frozenset({"a", "an", "the"})
# These may stand before a phrase without being part of it.
_FILLERS = _ARTICLES | {"most", "more", "very", "several", "many", "some", "few", "two", "three", "other", '"'}
_LIST_SEPARATORS = frozenset({",", "and", "or", "/"})
_PREPOSITIONS = frozenset({"of", "in", "for", "with", "to", "on", "from", "by", "at", "as", "during", "after"})
# "a form of cancer" is a cancer.
_KIND_NOUNS = frozenset({"type", "kind", "form", "variety", "class", "group", "family", "member", "style", "genre"})


class Window:
    """The words around an anchor, with the lemma and the `Role` of each."""

    def __init__(self, words: list[str], lemmas: list[str], roles: list[int]) -> None:
        # Two blanks stop every walk along the words. Indices -1 and -2 reach them too, so they serve both ends.
        self._words = [*words, "", ""]
        self._lemmas = [*lemmas, "", ""]
        self._roles = [*roles, 0, 0]

    def pairs(self, shape: Shape, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """The (hyponym, hypernym) pairs that the words state around the anchor."""
        if shape == "examples":
            return self._read_examples(anchor_start, anchor_end)
        if shape == "others":
            return self._read_others(anchor_start, anchor_end)
        return self._read_definition(anchor_start, anchor_end)

    def phrase(self, span: Span) -> str:
        """The span's words, with the lemma in place of the last."""
        start, end = span
        return " ".join([*self._words[start : end - 1], self._lemmas[end - 1]])

    def _read_examples(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "diseases, such as asthma, gout and flu"."""
        if self._words[anchor_start - 1] in (",", "("):
            anchor_start -= 1
        if self._words[anchor_end] in (",", ":"):
            anchor_end += 1

        hypernym = self._phrase_before(anchor_start)
        if not hypernym:
            return []
        if not self._is_plural(hypernym):  # "diseases of the lung, such as" lists diseases
            governor = self._governor(hypernym)
            if governor and self._is_plural(governor):
                hypernym = governor
        return [(hyponym, hypernym) for hyponym in self._list_after(anchor_end)]

    def _read_others(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "asthma, gout, and other diseases"."""
        if self._words[anchor_start - 1] == ",":
            anchor_start -= 1
        hypernyms = self._hypernyms_after(anchor_end)
        pairs = []
        for hyponym in self._list_before(anchor_start):
            pairs += [(hyponym, hypernym) for hypernym in hypernyms]
        return pairs

    def _read_definition(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "asthma is a disease"."""
        hyponym = self._phrase_before(anchor_start)
        if not hyponym or self._governor(hyponym):  # "the treatment of asthma is a challenge" says nothing of asthma
            return []
        return [(hyponym, hypernym) for hypernym in self._hypernyms_after(anchor_end)]

    def _list_after(self, start: int) -> list[Span]:
        """The phrases of the list that starts here. The one after "and" or "or" is the last."""
        phrases = []
        phrase = self._phrase_after(start)
        while phrase:
            phrases.append(phrase)
            at = self._past_brackets(phrase[1])
            if self._words[at] not in _LIST_SEPARATORS:
                break
            while self._words[at] in _LIST_SEPARATORS:
                at += 1
            phrase = self._phrase_after(at)
            if phrase and self._words[at - 1] in ("and", "or"):
                phrases.append(phrase)
                break
        return phrases

    def _list_before(self, end: int) -> list[Span]:
        """The phrases of the comma-separated list that ends here, from last to first."""
        phrases = []
        phrase = self._phrase_before(end)
        while phrase:
            phrases.append(phrase)
            before = self._word_before(phrase)
            if self._words[before] != ",":
                break
            phrase = self._phrase_before(before)
        return phrases

    def _hypernyms_after(self, start: int) -> list[Span]:
        """The phrase that starts here and, in "a form of cancer", the phrase after "of" too."""
        phrase = self._phrase_after(start, allow_adjective_list=True)
        if not phrase:
            return []
        end = phrase[1]
        if self._lemmas[end - 1] in _KIND_NOUNS and self._words[end] == "of":
            inner_phrase = self._phrase_after(end + 1)
            if inner_phrase:
                return [phrase, inner_phrase]
        return [phrase]

    def _governor(self, phrase: Span) -> Span | None:
        """The phrase to which a preposition ties this one: "diseases" for "lung" in "diseases of the lung"."""
        before = self._word_before(phrase)
        if self._words[before] in _PREPOSITIONS:
            return self._phrase_before(before)
        return None

    def _phrase_before(self, end: int) -> Span | None:
        """The noun phrase that ends here, or before the brackets or the quotation mark that end here."""
        if self._words[end - 1] == ")" and "(" in self._words[:end]:
            end -= 1
            while self._words[end] != "(":
                end -= 1
        if self._words[end - 1] == '"':
            end -= 1
        if self._roles[end - 1] < Role.NOUN:
            return None

        start = end - 1
        while self._roles[start - 1] in (Role.MODIFIER, Role.NOUN):
            start -= 1
        if self._roles[start - 1] == Role.PARTICIPLE and self._roles[start - 2] < Role.NOUN:
            start -= 1
        return max(start, end - LONGEST_PHRASE), end

    def _phrase_after(self, start: int, allow_adjective_list: bool = False) -> Span | None:
        """The noun phrase that starts here or, if allowed, after a list of adjectives: "a rare, fatal disease"."""
        while self._words[start] in _FILLERS:
            start += 1

        at = start
        end = 0  # just after the latest noun, once there is one
        while self._roles[at]:
            role = self._roles[at]
            if end and role == Role.PARTICIPLE:
                break
            at += 1
            if role >= Role.NOUN:
                end = at
            if role == Role.PLURAL:
                break

        if end:
            return max(start, end - LONGEST_PHRASE), end
        if allow_adjective_list and at > start and self._words[at] in _LIST_SEPARATORS:
            return self._phrase_after(at + 1, allow_adjective_list)
        return None

    def _is_plural(self, phrase: Span) -> bool:
        return self._roles[phrase[1] - 1] == Role.PLURAL

    def _word_before(self, phrase: Span) -> int:
        """The index of the word before the phrase and its article."""
        before = phrase[0] - 1
        return before - 1 if self._words[before] in _ARTICLES else before

    def _past_brackets(self, at: int) -> int:
        """The index after the brackets that open here. It is `at` itself if none do."""
        if self._words[at] == "(" and ")" in self._words[at:]:
            return self._words.index(")", at) + 1
        return at
