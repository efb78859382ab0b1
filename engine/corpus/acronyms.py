"""The acronyms that a text explains, as "long form (SHORT)" or "SHORT (long form)".

Nothing is stored. One scan of the token ids finds the brackets, and only those beside an asked term are read.
"""

from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.arrays import Bools, Ints
from kindof.engine.text.acronyms import LONGEST_LONG_FORM, is_acronym, long_form_length
from kindof.engine.text.heads import head_word
from kindof.engine.text.morphology import WordClass, singular_guesses

if TYPE_CHECKING:
    from kindof.engine.corpus.corpus import Corpus

_MOST_READ = 200  # brackets for one acronym or long form
_ALIKE = 0.85  # the share of letters that two spellings of one long form have in common
_MEANINGS_SHOWN = 3
_RECENT_TERMS = 4096
_CLOSERS = (")", ",", ";")  # what may follow the acronym: "(CMB; see below)"


class Acronyms:
    def __init__(self, corpus: "Corpus") -> None:
        self._corpus = corpus
        self._long_forms: dict[str, list[str]] = {}
        self.short_forms = lru_cache(_RECENT_TERMS)(self._read_short_forms)  # one query asks several times
        self._closer_ids = [corpus.ids[mark] for mark in _CLOSERS if mark in corpus.ids]

        # Each array has an entry for each bracket. The text ends with a marker, so the next token is in range.
        opens = corpus.positions("(")
        self._opens = opens[opens > 0]
        self._word_before = corpus.tokens[self._opens - 1]
        self._word_after = corpus.tokens[self._opens + 1]
        self._holds_one_word = _is_among(corpus.tokens.take(self._opens + 2, mode="clip"), self._closer_ids)

    def long_forms(self, acronym: str) -> list[str]:
        """What a word stands for, in the singular, the most often explained first."""
        if acronym not in self._long_forms:
            self._long_forms[acronym] = self._read_long_forms(acronym)
        return self._long_forms[acronym]

    def _read_short_forms(self, term: str) -> list[str]:
        """The acronyms that stand for a term, which is in the singular."""
        corpus = self._corpus
        encoded = [ids for ids in map(corpus.encode, corpus.inflections(term)) if ids]
        if not encoded:
            return []
        ends_term = _is_among(self._word_before, [ids[-1] for ids in encoded])
        starts_term = self._word_after == encoded[0][0]
        beside = np.concatenate([self._word_after[ends_term & self._holds_one_word], self._word_before[starts_term]])

        word_ids = [word_id for word_id in np.unique(beside).tolist() if is_acronym(corpus.spellings[word_id])]
        acronyms = dict.fromkeys(corpus.lemmas[word_ids].tolist())
        likely = [acronym for acronym in acronyms if acronym[0].lower() == term[0].lower()]
        return [acronym for acronym in likely if any(_is_alike(term, form) for form in self.long_forms(acronym))]

    def usually_means(self, acronym: str, term: str) -> bool:
        return _is_alike(term, self.long_forms(acronym)[0])

    def _read_long_forms(self, acronym: str) -> list[str]:
        corpus = self._corpus
        word_ids = [corpus.ids[form] for form in corpus.inflections(acronym)]
        after_long_form = self._opens[_is_among(self._word_after, word_ids) & self._holds_one_word]
        before_long_form = self._opens[_is_among(self._word_before, word_ids)]
        found = _read(acronym, after_long_form, self._before) + _read(acronym, before_long_form, self._inside)

        # "electrocardiographic (ECG) signs" uses the acronym as a modifier, and names no term.
        nouns = [long_form for long_form in found if corpus.word_class(head_word(long_form)) != WordClass.OTHER]

        # "computed tomography" and "computerized tomography" are one long form, under its commoner spelling.
        counts: Counter[str] = Counter()
        for spelling, count in Counter(map(corpus.lemma, nouns or found)).most_common():
            usual = next((long_form for long_form in counts if _is_alike(spelling, long_form)), spelling)
            counts[usual] += count
        return [long_form for long_form, _ in counts.most_common()]

    def _before(self, acronym: str, bracket: int) -> list[str]:
        words = self._words(max(bracket - LONGEST_LONG_FORM, 0), bracket)
        length = long_form_length(acronym.lower(), [word.lower() for word in words])
        if not length:
            return []

        # "devices" is a noun of its own to WordNet, but "(CCDs)" shows that it is a plural here.
        *modifiers, last_word = words[-length:]
        is_plural = self._words(bracket + 1, bracket + 2) != [acronym]
        if is_plural and last_word[:-1] in singular_guesses(last_word) and last_word[:-1] in self._corpus.ids:
            last_word = last_word[:-1]
        return [*modifiers, last_word]

    def _inside(self, acronym: str, bracket: int) -> list[str]:
        words = self._words(bracket + 1, bracket + LONGEST_LONG_FORM + 2)
        if ")" not in words:
            return []
        words = words[: words.index(")")]
        is_whole = long_form_length(acronym.lower(), [word.lower() for word in words]) == len(words)
        return words if is_whole else []

    def _words(self, start: int, stop: int) -> list[str]:
        return list(self._corpus.words[self._corpus.tokens[start:stop]].tolist())


def acronym_note(corpus: "Corpus", typed: str) -> str:
    """Tells a reader that the term has a long or a short form. Empty if it has neither."""
    written = corpus.as_written(typed)
    long_forms = [f"“{corpus.spelling(form)}”" for form in corpus.meanings(typed)]
    if len(long_forms) > 1:
        return f"Short for {long_forms[0]}; less often for {' or '.join(long_forms[1:_MEANINGS_SHOWN])}."
    if long_forms:
        return f"Short for {long_forms[0]}."
    acronyms = [f"“{corpus.spelling(short)}”" for short in corpus.synonyms(written)[1:]]
    return f"Also written {' or '.join(acronyms)}." if acronyms else ""


def _is_among(words: Ints, few_words: list[int]) -> Bools:
    """numpy's default for integers builds a table, which takes ten times as long as comparing with a few."""
    return np.isin(words, few_words, kind="sort")


def _read(acronym: str, brackets: Ints, read: Callable[[str, int], list[str]]) -> list[str]:
    """The long forms at an even sample of the brackets."""
    step = len(brackets) // _MOST_READ + 1
    found = [read(acronym, bracket) for bracket in brackets[::step].tolist()]
    return [" ".join(words).replace(" 's", "'s") for words in found if words]


def _is_alike(first: str, second: str) -> bool:
    return SequenceMatcher(None, first.replace("-", " "), second.replace("-", " ")).ratio() >= _ALIKE
