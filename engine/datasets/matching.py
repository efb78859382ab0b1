"""When two spellings are the same hypernym for the textbook scorer: across plural, case and hyphens.

The rule looks at no corpus, so that runs on different corpora are judged alike.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.lexicon import wordnet
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.tokens import normalise

_WORD_BREAK = re.compile(r"[ -]")
_IRREGULAR = {"bacteria": "bacterium", "lenses": "lens", "people": "person"}  # missing from WordNet's list
# For words that WordNet lacks: an ending, and what the singular has in its place. The first that fits applies.
_ENDINGS = [
    *((ending, ending) for ending in ("us", "is")),
    *((f"{ending}es", ending) for ending in ("ss", "us", "x", "ch", "sh")),
    ("ies", "y"),
    ("s", ""),
]


def match_key(text: str) -> str:
    """What all spellings of a hypernym share: its words in the singular, run together.

    Every word is changed, not only the last, because of "diseases of the liver".
    """
    return "".join(map(_singular, _WORD_BREAK.split(normalise(text))))


class AnyCase(frozenset[str]):
    """A candidate list, which is in lower case, that also admits "AIDS" for "aids"."""

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and super().__contains__(text.lower())


class AnySpelling(frozenset[str]):
    """A candidate list that also admits every other spelling of its members."""

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(match_key, self))

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and match_key(text) in self._keys

    # Pools are cached by their filters, so this must not pass for the plain set of the same members.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnySpelling) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = frozenset.__hash__


def corpus_spellings(hypernyms: Iterable[str], corpus: Corpus) -> dict[str, str]:
    """For each hypernym, the name under which runs on the corpus list it: its commonest spelling there."""
    options = {hypernym: _spellings(hypernym, corpus) for hypernym in hypernyms}
    distinct = list({spelling for spellings in options.values() for spelling in spellings})
    count_of = dict(zip(distinct, corpus.count(distinct).tolist(), strict=True))
    return {hypernym: max(spellings, key=count_of.__getitem__) for hypernym, spellings in options.items()}


def _spellings(hypernym: str, corpus: Corpus) -> Sequence[str]:
    """Singular forms come first, so that one of them stands for a hypernym that the corpus lacks."""
    spellings = []
    for form in (hypernym, hypernym.replace("-", " "), hypernym.replace(" ", "-"), hypernym.replace("-", "")):
        modifiers, space, last_word = form.rpartition(" ")
        spellings += [modifiers + space + _singular(last_word), corpus.lemma(form)]
    return spellings


@lru_cache(1 << 17)
def _singular(word: str) -> str:
    """Unlike a corpus's lemmas, this takes "organs" for a plural although WordNet has it as a noun of its own."""
    lexicon = wordnet.parts_of_speech()
    irregular = _IRREGULAR.get(word) or lexicon.singulars.get(word)
    if irregular:
        return irregular

    guesses = singular_guesses(word)
    if word.endswith("men") and word not in lexicon.nouns:
        guesses = [word.removesuffix("men") + "man"]
    if word.endswith("ses"):
        guesses.append(word.removesuffix("es") + "is")
    for guess in guesses:
        if guess in lexicon.nouns:
            return guess
    if word in lexicon.nouns or not guesses:
        return word

    for ending, replacement in _ENDINGS:
        if word.endswith(ending):
            return word.removesuffix(ending) + replacement
    return word
