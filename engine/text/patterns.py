"""Hearst patterns: the wordings by which English says that X is a kind of Y, and how to read X and Y off them.

X is always the hyponym and Y the hypernym. A pattern is known by its anchor, the fixed words between the two.
"""

from dataclasses import dataclass
from typing import Literal

from kindof.engine.text.markers import END
from kindof.engine.text.phrases import DETERMINERS, LONGEST_PHRASE, PREPOSITIONS, Role, is_number_word

Span = tuple[int, int]  # the index of a phrase's first word, and the index after its last
Shape = Literal[
    "examples",  # Y anchor X, X and X
    "such",  # anchor Y as X, X and X
    "naming",  # this Y anchor X
    "others",  # X, X, X anchor Y
    "definition",  # X anchor Y
    "entry",  # X anchor Y, where X begins the sentence
    "title",  # the Y X, with no anchor
]


@dataclass(frozen=True)
class Pattern:
    name: str
    anchors: tuple[str, ...]
    shape: Shape
    weight: float  # roughly how often it is right, relative to the best


_AND_OTHER = (
    *("and other", "or other", "or any other", "and many other", "and related", "and similar"),
    *("and all other", "and most other", "and several other", "and some other", "or some other"),
    *("as well as other", "among other", "like other", "like most", "like many", "like all", "unlike other"),
)
_IS_A = (
    *("is a", "is an", "was a", "was an", "is one of", "are a", "are among", "is another"),
    *("is also a", "is also an", "is just one of", "which is a", "which is an", "are examples of", "are types of"),
)
PATTERNS = (
    Pattern("Y such as X", ("such as",), "examples", 1),
    Pattern("such Y as X", ("such",), "such", 1),
    Pattern("Y including X", ("including", "include", "includes"), "examples", 0.5),
    Pattern("Y, especially X", ("especially", "particularly", "notably", "namely", "mainly"), "examples", 0.5),
    Pattern("Y, e.g. X", ("e.g.", "eg", "for example", "for instance"), "examples", 1),
    Pattern("Y like X", ("like", "other than", "except"), "examples", 0.5),
    Pattern("Y called X", ("called", "known as", "termed", "named"), "examples", 0.5),
    Pattern("this Y is called X", ("is called", "are called", "is known as", "are known as"), "naming", 1),
    Pattern("X and other Y", _AND_OTHER, "others", 1),
    Pattern("X is a Y", _IS_A, "definition", 1),
    Pattern("X is the Y", ("is the", "are", "as a", "as an"), "definition", 0.2),
    Pattern("X, a Y", (", a", ", an", "( a", ", one of"), "definition", 0.5),
    Pattern("X: the Y", (":",), "entry", 1),
)
TITLE = Pattern("the Y X", (), "title", 0.5)  # "the planet Mars", which is found by the name's capital

_ARTICLES = frozenset({"a", "an", "the"})
# These may stand before a phrase without being part of it.
_FILLERS = _ARTICLES | {"most", "more", "very", "several", "many", "some", "few", "other", '"'}
_LIST_SEPARATORS = frozenset({",", "and", "or", "/"})
# "a form of cancer" is a cancer.
_KIND_NOUNS = frozenset(
    {"type", "kind", "sort", "form", "variety", "class", "group", "family", "member", "style", "genre", "example"}
)
_LINKS = PREPOSITIONS | {"within", "around", "about", "into", "between", "near", "through", "over", "under", "inside"}
_AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "had", "also", "can", "may", "will"})
_DEMONSTRATIVES = frozenset({"this", "these", "such"})
_OPENS_EXAMPLES = frozenset({"such", "including", "like"})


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
        if shape == "such":
            return self._read_such(anchor_end)
        if shape == "naming":
            return self._read_naming(anchor_start, anchor_end)
        if shape == "entry":
            return self._read_entry(anchor_start, anchor_end)
        if shape == "title":
            return self._read_title(anchor_start)
        if shape == "others":
            return self._read_others(anchor_start, anchor_end)
        return self._read_definition(anchor_start, anchor_end)

    def phrase(self, span: Span) -> str:
        """The span's words as they are written."""
        start, end = span
        return " ".join(self._words[start:end]).replace(" 's ", "'s ")

    def _read_examples(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "diseases, such as asthma, gout and flu"."""
        is_comparison = self._words[anchor_start - 1] == "," and self._words[anchor_start] == "like"
        if self._words[anchor_start - 1] in (",", "("):
            anchor_start -= 1
        if self._words[anchor_end] in (",", ":"):
            anchor_end += 1

        hypernym = self._phrase_before(anchor_start)
        if not hypernym or (is_comparison and not self._is_plural(hypernym)):  # "it is made of ice, like Pluto"
            return []
        if not self._is_plural(hypernym):  # "diseases of the lung, such as" lists diseases
            governor = self._governor(hypernym)
            if governor and self._is_plural(governor) and not self._is_kind_noun(governor):
                hypernym = governor
        return [(hyponym, hypernym) for hyponym in self._list_after(anchor_end)]

    def _read_such(self, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "such diseases as asthma and gout"."""
        hypernym = self._phrase_after(anchor_end, allow_adjective_list=True)
        if not hypernym or self._words[hypernym[1]] != "as":
            return []
        return [(hyponym, hypernym) for hyponym in self._list_after(hypernym[1] + 1)]

    def _read_naming(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "this disease is called asthma". Without "this", the phrase may be the end of a long subject."""
        hypernym = self._phrase_before(anchor_start)
        if not hypernym or self._words[self._word_before(hypernym)] not in _DEMONSTRATIVES:
            return []
        hyponym = self._phrase_after(anchor_end)
        return [(hyponym, hypernym)] if hyponym else []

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
        if self._words[anchor_start - 1 : anchor_start + 1] == [",", "which"]:
            anchor_start -= 1
        hyponym = self._phrase_before(anchor_start)
        if not hyponym or self._governor(hyponym):  # "the treatment of asthma is a challenge" says nothing of asthma
            return []
        if self._words[anchor_end] == "few":  # "Pluto is a few degrees warmer"
            return []

        if self._words[anchor_start] == ",":
            before = self._word_before(hyponym)
            is_in_list = self._words[hyponym[0] - 1] in ("a", "an") and self._words[before] in (",", "of", "has")
            opens_sentence = self._words[before] in _LINKS and self._begins_sentence(before)  # "In spring, a bird"
            if is_in_list or opens_sentence:
                return []
        return [(hyponym, hypernym) for hypernym in self._hypernyms_after(anchor_end)]

    def _read_entry(self, anchor_start: int, anchor_end: int) -> list[tuple[Span, Span]]:
        """As in "asthma: a disease". The article tells it from a label such as "Results: patients improved"."""
        hyponym = self._phrase_before(anchor_start)
        if not hyponym or not self._begins_sentence(hyponym[0]) or self._words[anchor_end] not in _ARTICLES:
            return []
        hypernyms = self._hypernyms_after(anchor_end)
        if hypernyms and self._words[hypernyms[-1][1]] in _AUXILIARIES:  # "Note: the dose was doubled"
            return []
        return [(hyponym, hypernym) for hypernym in hypernyms]

    def _read_title(self, name_start: int) -> list[tuple[Span, Span]]:
        """As in "the planet Mars". A name that modifies a noun, as in "the serum Kahn test", is passed over."""
        hypernym = self._phrase_before(name_start)
        if not hypernym or self._words[hypernym[0] - 1] != "the" or self._roles[name_start + 1] >= Role.NOUN:
            return []
        return [((name_start, name_start + 1), hypernym)]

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
            if phrase and self._words[phrase[1]] in _OPENS_EXAMPLES:  # "metals such as tin and gases such as neon"
                break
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
        if self._is_kind_noun(phrase) and self._words[end] == "of":
            inner_phrase = self._phrase_after(end + 1)
            if inner_phrase:
                return [phrase, inner_phrase]
        return [phrase]

    def _governor(self, phrase: Span) -> Span | None:
        """The phrase to which a preposition ties this one: "diseases" for "lung" in "diseases of the lung"."""
        before = self._word_before(phrase)
        if self._words[before] in _LINKS:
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
        follows_subject = self._roles[start - 2] >= Role.NOUN or self._words[start - 2] in _AUXILIARIES
        if self._roles[start - 1] == Role.PARTICIPLE and not follows_subject:
            start -= 1
        if self._words[start - 1] == "'s" and self._roles[start - 2] >= Role.NOUN:  # "Crohn's disease"
            start -= 2
        return self._shortened(start, end)

    def _phrase_after(self, start: int, allow_adjective_list: bool = False) -> Span | None:
        """The noun phrase that starts here or, if allowed, after a list of adjectives: "a rare, fatal disease"."""
        while self._words[start] in _FILLERS or is_number_word(self._words[start]):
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

        if end and self._words[end] == "'s":  # "Crohn's disease" is not Crohn
            owned = self._phrase_after(end + 1)
            return self._shortened(start, owned[1]) if owned else None
        if end:
            return self._shortened(start, end)
        if allow_adjective_list and at > start and self._words[at] in _LIST_SEPARATORS:
            return self._phrase_after(at + 1, allow_adjective_list)
        return None

    def _shortened(self, start: int, end: int) -> Span:
        """The last words of a phrase that is too long."""
        start = max(start, end - LONGEST_PHRASE)
        return start + (self._words[start] == "'s"), end

    def _is_kind_noun(self, phrase: Span) -> bool:
        return self._lemmas[phrase[1] - 1] in _KIND_NOUNS

    def _is_plural(self, phrase: Span) -> bool:
        """The ending counts too, since WordNet has "elements" and "organs" as nouns of their own."""
        last_word = self._words[phrase[1] - 1]
        has_ending = last_word.endswith("s") and not last_word.endswith(("ss", "us", "is"))
        return has_ending or self._roles[phrase[1] - 1] == Role.PLURAL

    def _begins_sentence(self, at: int) -> bool:
        return self._words[at - 1] in (END, "")

    def _word_before(self, phrase: Span) -> int:
        """The index of the word before the phrase and its article."""
        before = phrase[0] - 1
        while self._words[before] in DETERMINERS or self._words[before] == "own":
            before -= 1
        return before

    def _past_brackets(self, at: int) -> int:
        """The index after the brackets that open here. It is `at` itself if none do."""
        if self._words[at] == "(" and ")" in self._words[at:]:
            return self._words.index(")", at) + 1
        return at
