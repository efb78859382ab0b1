"""Hearst patterns: places where the text itself says that X is a kind of Y.

The words that anchor a pattern are found in the token ids, and only the few words around each are read in Python.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from kindof.engine.corpus import occurrences
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import LONGEST, Role, roles
from kindof.engine.progress import Progress, Report
from kindof.engine.text.morphology import WordClass, singular_guesses

_REACH = 40  # tokens read on each side of an anchor
_ARTICLES = frozenset({"a", "an", "the"})
_FILLERS = _ARTICLES | {"most", "more", "very", "several", "many", "some", "few", "two", "three", "other", '"'}
_JOINERS = frozenset({",", "and", "or", "/"})
_PREPOSITIONS = frozenset({"of", "in", "for", "with", "to", "on", "from", "by", "at", "as", "during", "after"})
# "a form of cancer" is a cancer.
_KINDS = frozenset({"type", "kind", "form", "variety", "class", "group", "family", "member", "style", "genre"})

Span = tuple[int, int]


@dataclass(frozen=True)
class Pattern:
    name: str
    anchors: tuple[str, ...]
    shape: Literal["examples", "others", "definition"]  # Y anchor X, X, X; X, X, X anchor Y; X anchor Y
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


class Match(NamedTuple):
    hyponym: str  # in the singular, as is the hypernym
    hypernym: str
    pattern: str
    weight: float
    start: int  # of the tokens from one of the two phrases to the other
    length: int


def matches(corpus: Corpus, report: Report) -> Iterator[Match]:
    anchors = {corpus.encode(anchor): pattern for pattern in PATTERNS for anchor in pattern.anchors}
    phrases = [ids for ids in anchors if ids]
    if not phrases:
        return
    word_roles = roles(corpus)
    for position, index in _anchors(corpus, phrases, report):
        low, pattern = max(position - _REACH, 0), anchors[phrases[index]]
        ids = corpus.tokens[low : position + _REACH]
        text = _Text(corpus.words[ids].tolist(), corpus.lemmas[ids].tolist(), word_roles[ids].tolist())
        for x, y in getattr(text, pattern.shape)(position - low, position - low + len(phrases[index])):
            hyponym, hypernym = corpus.singular_phrase(text.name(x)), corpus.singular_phrase(text.name(y))
            if pattern.shape != "definition":
                hypernym = _singular(hypernym, corpus)
            if hyponym != hypernym:
                start, end = min(x[0], y[0]), max(x[1], y[1])
                yield Match(hyponym, hypernym, pattern.name, pattern.weight, low + start, end - start)


def _anchors(corpus: Corpus, phrases: list[tuple[int, ...]], report: Report) -> Iterator[tuple[int, int]]:
    for starts, which in occurrences.matches(corpus.tokens, phrases, len(corpus.words)):
        if len(starts):
            report(Progress("Reading patterns", starts[0] - starts[0] % occurrences.BLOCK, len(corpus.tokens)))
        yield from zip(starts.tolist(), which.tolist(), strict=True)


def _singular(plural: str, corpus: Corpus) -> str:
    """Lemmas leave "organs" and "works" alone, as nouns of their own. Before a list they are plurals."""
    start, space, last = plural.rpartition(" ")
    nouns = (guess for guess in singular_guesses(last) if corpus.word_class(guess) == WordClass.NOUN)
    return start + space + next(nouns, last)


class _Text:
    """The words around an anchor. Each shape takes the anchor's ends, and gives the spans of (X, Y) pairs."""

    def __init__(self, words: list[str], lemmas: list[str], word_roles: list[int]) -> None:
        # The padding stops every walk, at index -1 too.
        self._words, self._lemmas, self._roles = [*words, "", ""], [*lemmas, "", ""], [*word_roles, 0, 0]

    def name(self, span: Span) -> str:
        return " ".join([*self._words[span[0] : span[1] - 1], self._lemmas[span[1] - 1]])

    def examples(self, start: int, end: int) -> list[tuple[Span, Span]]:
        y = self._before(start - (self._words[start - 1] in (",", "(")))
        if y and self._roles[y[1] - 1] != Role.PLURAL:  # "diseases of the lung, such as"
            outer = self._governor(y)
            y = outer if outer and self._roles[outer[1] - 1] == Role.PLURAL else y
        if not y:
            return []
        pairs = []
        x = self._after(end + (self._words[end] in (",", ":")))
        while x:
            pairs.append((x, y))
            at = joiner = self._past_brackets(x[1])
            while self._words[at] in _JOINERS:
                at += 1
            x = self._after(at) if at > joiner else None
            if x and self._words[at - 1] in ("and", "or"):
                return [*pairs, (x, y)]
        return pairs

    def others(self, start: int, end: int) -> list[tuple[Span, Span]]:
        pairs, ys = [], self._classes(end)
        x = self._before(start - (self._words[start - 1] == ","))
        while x:
            pairs += [(x, y) for y in ys]
            at = x[0] - (self._words[x[0] - 1] in _ARTICLES)
            x = self._before(at - 1) if self._words[at - 1] == "," else None
        return pairs

    def definition(self, start: int, end: int) -> list[tuple[Span, Span]]:
        x = self._before(start)
        if not x or self._governor(x):  # "the treatment of asthma is a challenge" says nothing of asthma
            return []
        return [(x, y) for y in self._classes(end)]

    def _classes(self, start: int) -> list[Span]:
        y = self._after(start, adjectives=True)
        if y and self._lemmas[y[1] - 1] in _KINDS and self._words[y[1]] == "of" and (inner := self._after(y[1] + 1)):
            return [y, inner]
        return [y] if y else []

    def _governor(self, span: Span) -> Span | None:
        """The phrase to which a preposition ties this one."""
        at = span[0] - 1 - (self._words[span[0] - 1] in _ARTICLES)
        return self._before(at) if self._words[at] in _PREPOSITIONS else None

    def _before(self, end: int) -> Span | None:
        """The phrase that ends here, or before the brackets that end here."""
        if self._words[end - 1] == ")" and "(" in self._words[:end]:
            end -= 1 + self._words[:end][::-1].index("(")
        end -= self._words[end - 1] == '"'
        if self._roles[end - 1] < Role.NOUN:
            return None
        start = end - 1
        while self._roles[start - 1] in (Role.MODIFIER, Role.NOUN):
            start -= 1
        start -= self._roles[start - 1] == Role.PARTICIPLE and self._roles[start - 2] < Role.NOUN
        return max(start, end - LONGEST), end

    def _after(self, start: int, adjectives: bool = False) -> Span | None:
        """The phrase that starts here. With `adjectives`, a list of them may lead it: "a rare, fatal disease"."""
        while self._words[start] in _FILLERS:
            start += 1
        at, end = start, 0
        while self._roles[at] and not (end and self._roles[at] == Role.PARTICIPLE):
            role, at = self._roles[at], at + 1
            end = at if role >= Role.NOUN else end
            if role == Role.PLURAL:
                break
        if adjectives and not end and at > start and self._words[at] in _JOINERS:
            return self._after(at + 1, adjectives)
        return (max(start, end - LONGEST), end) if end else None

    def _past_brackets(self, at: int) -> int:
        return self._words.index(")", at) + 1 if self._words[at] == "(" and ")" in self._words[at:] else at
