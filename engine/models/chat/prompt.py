"""What a chat model is told of a term, and how its reply is read. This is all that ever leaves the machine."""

import re
from typing import NamedTuple

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of_term
from kindof.engine.corpus.uses import uses
from kindof.engine.text.heads import without_remark
from kindof.engine.text.tokens import is_word, normalise

_LONGEST_TEXT = 300  # characters of each sentence or definition
_MOST_DEFINITIONS = 2
_MOST_ANSWERS = 15
_MOST_WORDS = 6  # in an answer; anything longer is prose

_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)
_SEPARATOR = re.compile(r"[,;\n]|\.(?:\s|$)")
_NUMBER = re.compile(r"^\s*\d+[.)]\s", re.MULTILINE)
_LEAD_IN = re.compile(r"^(?:.*:|.*\b(?:is|are) )?\s*(?:(?:and|or) )?(?:(?:an?|the) )?(?:(?:kind|type)s? of )?")
_SMALL_TALK = re.compile(r"(?:i|i'\w+|it|but|not|sorry|sure|please|certainly)(?: |!|$)")
_DECORATION = ' -*•#`"“”[]{}'
_UNKNOWN = "unknown"


class Question(NamedTuple):
    term: str
    subject: str
    texts: list[str]

    def __str__(self) -> str:
        lines = [f"Subject: {self.subject}"] if self.subject else []
        lines += [f"Text: {text}" for text in self.texts]
        return "\n".join([*lines, f"Term: {self.term}"])


INSTRUCTION = (
    "Say what the term is a kind of, in the sense that the subject and the text suggest. "
    "Reply with up to ten hypernyms, the most specific first: singular nouns or noun phrases, separated by commas, "
    f'in the language of the term. Give no synonyms, parts or examples. If you do not know, reply "{_UNKNOWN}".'
)
EXAMPLES = [
    (
        Question("oboe", "music", ["The oboe gives the note to which the orchestra tunes."]),
        "woodwind instrument, wind instrument, musical instrument, instrument",
    ),
    (Question("stout", "brewing", []), "dark beer, beer, alcoholic drink, beverage"),
    (
        Question("flying buttress", "architecture", ["Flying buttresses let the walls be thin and full of glass."]),
        "buttress, support, architectural element, structure",
    ),
    (
        Question("haiku", "literature", ["Her last haiku is about frost."]),
        "short poem, poem, verse form, literary work",
    ),
]


def question(corpus: Corpus, term: str, most_texts: int) -> Question:
    """The term with its definitions, and then sentences that use it."""
    texts = []
    if most_texts:
        definitions = definitions_of_term(corpus, term)[:_MOST_DEFINITIONS]
        for quote in [*(definition.quote for definition in definitions), *uses(corpus, term).quotes]:
            text = " ".join((quote.before + quote.marked + quote.after).split())
            texts.append(text[:_LONGEST_TEXT])
    return Question(term, corpus.subject, list(dict.fromkeys(texts))[:most_texts])


def answers(reply: str) -> list[str]:
    """The phrases that a reply lists, normalised, best first. Models add numbers, bullets and a lead-in unasked."""
    listed = _NUMBER.sub("", _THINKING.sub("", reply))
    phrases = []
    for piece in _SEPARATOR.split(listed):
        phrase = _LEAD_IN.sub("", normalise(piece.replace("*", "")).strip(_DECORATION))
        phrase = without_remark(phrase).strip(_DECORATION)
        if _is_phrase(phrase) and phrase != _UNKNOWN and not _SMALL_TALK.match(phrase):
            phrases.append(phrase)
    return list(dict.fromkeys(phrases))[:_MOST_ANSWERS]


def _is_phrase(text: str) -> bool:
    """Markup, addresses and control characters make none, so no such thing becomes a candidate."""
    words = text.split(" ")
    is_plain = text.isprintable() and not re.search(r"[<>\[\]()/\\=@|&$]", text)
    return is_plain and len(words) <= _MOST_WORDS and any(map(is_word, words))
