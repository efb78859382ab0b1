"""Which word of the corpus stands in for a term, in methods that score single words."""

import re
from collections.abc import Iterable, Iterator

from kindof.engine.arrays import Bools
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.errors import UnanswerableError
from kindof.engine.settings import setting
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.tokens import UNSPACED, is_word, tokenise

THIN_EVIDENCE = 10  # occurrences; with fewer, a word's answers are not to be trusted
# A space, a hyphen, or the place between a digit and a letter: where "hiv 1", "hiv-1" and "hiv1" differ.
_PART_BOUNDARY = re.compile(r"[ -]|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)")
_JOINERS = ("-", "", "_")  # only a tokenised corpus keeps underscores


def require_words(pieces: Iterable[str]) -> list[str]:
    """The pieces of a term that are words. Raises UnanswerableError if there are none."""
    words = [piece for piece in pieces if is_word(piece)]
    if not words:
        raise UnanswerableError("Numbers and punctuation are not scored. Type a word or a phrase.")
    return words


def phrase_rule() -> str:
    """The setting `phrase_terms` of a method that scores single words."""
    field: str = setting("head", "a phrase is scored as its head, or as its last word", choices=("head", "last-word"))
    return field


def takes_last_word(run: Artifact) -> bool:
    return run.spec.settings.get("phrase_terms") == "last-word"


def stand_in(term: str, corpus: Corpus, known: int, by_last_word: bool = False) -> int:
    """The word id of the term itself or of its head. The LM-Measure paper goes `by_last_word` instead.

    The method that asks has only the word ids below `known`. Raises UnanswerableError if none of them will do.
    """
    phrase = term if by_last_word or term.replace(" ", "-") in corpus.ids else up_to_head(term)  # "hiv 1" is "hiv-1"
    if not any(map(is_word, tokenise(phrase))):
        phrase = term
    last_word = require_words(tokenise(phrase))[-1]
    for choice in _choices(term, phrase, last_word, corpus):
        form_ids = [corpus.ids.get(form, known) for form in corpus.inflections(choice)]
        usable = [word_id for word_id in form_ids if word_id < known and corpus.is_word[word_id]]
        if not usable:
            continue
        if corpus.counts[usable[0]] >= THIN_EVIDENCE:
            return usable[0]
        return min(usable)  # a rare form gives way to its commonest inflection, which has the lowest id
    raise UnanswerableError(_why_no_stand_in(term, last_word, "last word" if by_last_word else "head", corpus))


def stand_in_among(term: str, corpus: Corpus, usable: Bools, complaint: str, by_last_word: bool = False) -> int:
    """As `stand_in`, for a method that lacks some of the ids below `len(usable)`.

    `complaint` is the error's message if the stand-in is among those, with {} in the word's place.
    """
    word_id = stand_in(term, corpus, len(usable), by_last_word)
    if not usable[word_id]:
        raise UnanswerableError(complaint.format(corpus.words[word_id]))
    return word_id


def stand_in_or_none(term: str, corpus: Corpus, known: int) -> int | None:
    try:
        return stand_in(term, corpus, known)
    except UnanswerableError:
        return None


def _choices(term: str, phrase: str, last_word: str, corpus: Corpus) -> Iterator[str]:
    """What could stand in for the term, the best first. `phrase` is the term as far as `last_word`.

    It is lazy, since the last choices scan the text.
    """
    yield term
    if not term.endswith(last_word):
        yield term.replace(" ", "-")  # "hiv 1" is "hiv-1"

    # "α synuclein" is "α-synuclein" where the corpus mostly writes that, but "t cell" stays a kind of cell.
    parts = _PART_BOUNDARY.split(term)
    respellings = [joiner.join(parts) for joiner in _JOINERS]
    for respelling in respellings:
        if _word_count(respelling, corpus) > _word_count(last_word, corpus):
            yield respelling

    # "ECG" is the very same term as "electrocardiogram", and often the only form with enough sentences.
    if _word_count(last_word, corpus) < THIN_EVIDENCE:
        acronyms = corpus.synonyms(term)[1:]
        yield from (short for short in acronyms if _word_count(short, corpus) > _word_count(last_word, corpus))

    yield last_word
    yield last_word.rpartition("-")[2]
    yield from respellings
    for form in corpus.inflections(phrase):
        yield form.rpartition(" ")[2]  # "parts" for "body part"

    if "-" in term:
        spaced = term.replace("-", " ")
        if corpus.count([spaced])[0]:  # the corpus writes "HIV 1"
            yield require_words(tokenise(spaced))[-1]


def _word_count(word: str, corpus: Corpus) -> int:
    return int(corpus.counts[corpus.ids[word]]) if word in corpus.ids else 0


def _why_no_stand_in(term: str, last_word: str, role: str, corpus: Corpus) -> str:
    subject = "It" if last_word == term else f"Its {role}, “{last_word}”,"
    if last_word not in corpus.ids:
        where = " as a word between spaces" if UNSPACED.search(last_word) else ""
        return f"{subject} does not occur in the corpus{where}."
    count = _word_count(last_word, corpus)
    times = "only once" if count == 1 else f"only {count} times"
    return f"{subject} occurs {times} in the corpus, too rarely for this method."
