"""Which word of the corpus stands for a term, in methods that score single words."""

import re
from collections.abc import Iterable, Iterator

from kindof.engine.arrays import Bools
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import UnanswerableError
from kindof.engine.text.tokens import UNSPACED, is_word, tokenise

THIN_EVIDENCE = 10  # occurrences
_JOINT = re.compile(r"[ -]|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")


def require_words(pieces: Iterable[str]) -> list[str]:
    """The pieces of a term that are words. A term without any cannot be answered."""
    if words := [piece for piece in pieces if is_word(piece)]:
        return words
    raise UnanswerableError("Numbers and punctuation are not scored. Type a word or a phrase.")


def stand_in(term: str, corpus: Corpus, known: int) -> int:
    """The term itself or, as in the LM-Measure paper, its last word. The method knows word ids below `known`."""
    words = require_words(tokenise(term))
    for word in _choices(term, words[-1], corpus):
        ids = (corpus.ids.get(form, known) for form in corpus.inflections(word))
        if forms := [form for form in ids if form < known and corpus.is_word[form]]:
            # A rare form gives way to its commonest inflection, which has the lowest id.
            return forms[0] if corpus.counts[forms[0]] >= THIN_EVIDENCE else min(forms)
    subject = "It" if words[-1] == term else f"Its last word, “{words[-1]}”,"
    if words[-1] not in corpus.ids:
        where = " as a word between spaces" if UNSPACED.search(words[-1]) else ""
        raise UnanswerableError(f"{subject} does not occur in the corpus{where}.")
    count = int(corpus.counts[corpus.ids[words[-1]]])
    times = "only once" if count == 1 else f"only {count} times"
    raise UnanswerableError(f"{subject} occurs {times} in the corpus, too rarely for this method.")


def _choices(term: str, last: str, corpus: Corpus) -> Iterator[str]:
    """What could stand for the term, the best first."""

    def count(word: str) -> int:
        return int(corpus.counts[corpus.ids[word]]) if word in corpus.ids else 0

    yield term
    if not term.endswith(last):
        yield term.replace(" ", "-")  # "hiv 1" is "hiv-1"
    parts = _JOINT.split(term)
    respelled = [joint.join(parts) for joint in ("-", "", "_")]  # only a tokenised corpus keeps underscores
    # "α synuclein" is "α-synuclein" where the corpus mostly writes that, but "t cell" stays a kind of cell.
    yield from (word for word in respelled if count(word) > count(last))
    yield last
    yield last.rpartition("-")[2]
    yield from respelled
    yield from (form.rpartition(" ")[2] for form in corpus.inflections(term))  # "parts" for "body part"
    if "-" in term and corpus.count([spaced := term.replace("-", " ")])[0]:
        yield require_words(tokenise(spaced))[-1]  # the corpus writes "HIV 1"


def stand_in_among(term: str, corpus: Corpus, usable: Bools, complaint: str) -> int:
    """For a method that lacks some of the ids below `len(usable)`. `complaint` has {} in the word's place."""
    word = stand_in(term, corpus, len(usable))
    if not usable[word]:
        raise UnanswerableError(complaint.format(corpus.words[word]))
    return word


def stand_in_or_none(term: str, corpus: Corpus, known: int) -> int | None:
    try:
        return stand_in(term, corpus, known)
    except UnanswerableError:
        return None
