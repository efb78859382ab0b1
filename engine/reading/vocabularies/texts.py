"""A concept's labels, synonyms and definitions in every language, and those to show in one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from pyoxigraph import Literal

from kindof.engine.errors import KindofError
from kindof.engine.reading.vocabularies import uris
from kindof.engine.reading.vocabularies.concepts import TaggedText
from kindof.engine.reading.vocabularies.graph import Graph, Node, Value

_TAG = re.compile(r"[a-z]{2,8}(?:-[a-z0-9]{1,8})*", re.IGNORECASE)
_FOREIGN = 4  # the first rank in `closeness` that is another language's


class Stated(NamedTuple):
    """A text, and where the graph states it."""

    predicate: str
    value: Value  # the literal, or the resource that holds it
    inner_predicate: str  # from that resource to the literal
    literal: Literal
    text: str
    language: str


def stated(graph: Graph, node: Node, predicates: Iterable[str]) -> Iterator[Stated]:
    properties = graph.about(node)
    for predicate in predicates:
        for value in properties.get(predicate, ()):
            inner_predicate, literals = _literals(graph, value)
            for literal in literals:
                if text := tidied(literal.value):
                    yield Stated(predicate, value, inner_predicate, literal, text, spelled(literal.language or ""))


def _literals(graph: Graph, value: Value) -> tuple[str, list[Literal]]:
    if isinstance(value, Literal):
        return "", [value]
    if isinstance(value, Node):
        for predicate in uris.TEXT_OF_RESOURCE:
            if literals := graph.literals(value, predicate):
                return predicate, literals
    return "", []


def tidied(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def definition_properties(graph: Graph, concepts: list[Node]) -> tuple[str, ...]:
    """Comments and scope notes count only in a vocabulary that has more of them than of definitions."""

    def users(predicates: tuple[str, ...]) -> int:
        return sum(not graph.about(node).keys().isdisjoint(predicates) for node in concepts)

    if users(uris.REMARKS) > users(uris.DEFINITIONS):
        return uris.DEFINITIONS + uris.REMARKS
    return uris.DEFINITIONS


def tagged_texts(graph: Graph, node: Node, defining: tuple[str, ...]) -> list[TaggedText]:
    """A concept has one label in each language. Any further ones are synonyms."""
    labels: dict[str, str] = {}
    synonyms = []
    for found in stated(graph, node, uris.LABELS):
        labels.setdefault(found.language, found.text)
        synonyms.append(found)
    synonyms += stated(graph, node, uris.SYNONYMS)

    texts = [TaggedText("label", text, language) for language, text in labels.items()]
    for found in synonyms:
        if found.text != labels.get(found.language):
            texts.append(TaggedText("synonym", found.text, found.language))
    texts += [TaggedText("definition", found.text, found.language) for found in stated(graph, node, defining)]
    return list(dict.fromkeys(texts))


def choose_language(label_languages: Counter[str], asked: str, name: str) -> str:
    """The one asked for; else English, unless another has over twice as many labels. Empty if no label has a tag."""
    tags = [tag for tag, _ in label_languages.most_common() if tag]
    if asked:
        language = spelled(asked.strip())
        if not _TAG.fullmatch(language):
            raise KindofError(f'"{asked}" is not a language tag. Give one such as en, de or pt-BR.')
        if tags and _primary(language) not in map(_primary, tags) and not _mostly_untagged(label_languages):
            raise KindofError(f'{name} has no labels in "{asked}". Choose one of its languages: {", ".join(tags)}.')
        return language

    english = [tag for tag in tags if _primary(tag) == "en"]
    in_english = sum(label_languages[tag] for tag in english) + label_languages[""]
    if tags and label_languages[tags[0]] > 2 * in_english:
        return tags[0]
    return english[0] if english else ""


def _mostly_untagged(label_languages: Counter[str]) -> bool:
    return label_languages.most_common(1)[0][0] == ""


@cache
def closeness(tag: str, language: str) -> tuple[int, str]:
    """Sorts tags for a reader of the language: itself, its regional kin, no tag, English, then any."""
    if tag == language:
        return 0, tag
    if _primary(tag) == _primary(language or "en"):
        return (1 if tag == _primary(tag) else 2), tag
    if not tag:
        return 3, tag
    return (_FOREIGN if _primary(tag) == "en" else _FOREIGN + 1), tag


def is_foreign(tag: str, language: str) -> bool:
    return closeness(tag, language)[0] >= _FOREIGN


def closest(texts: list[TaggedText], role: str, language: str) -> TaggedText | None:
    candidates = [text for text in texts if text.role == role]
    return min(candidates, key=lambda text: closeness(text.language, language), default=None)


def synonyms_in(texts: list[TaggedText], label: TaggedText, language: str) -> tuple[str, ...]:
    """With the labels of regional kin, such as "colour" beside "color"."""
    synonyms = []
    for role, text, tag in texts:
        if role != "definition" and text != label.text and (tag == label.language or not is_foreign(tag, language)):
            synonyms.append(text)
    return tuple(dict.fromkeys(synonyms))


def end_of_uri(uri: str) -> str:
    end = re.split(r"[/#:]", uri.rstrip("/#:"))[-1]
    return tidied(unquote(end)) or uri


@cache
def spelled(tag: str) -> str:
    """A tag in its usual case, such as "zh-Hant-TW". The parser gives most in lower case."""
    primary, *subtags = tag.lower().replace("_", "-").split("-")
    for position, subtag in enumerate(subtags):
        if len(subtag) == 1:  # what follows is private, or an extension
            break
        if len(subtag) in (2, 4):
            subtags[position] = subtag.upper() if len(subtag) == 2 else subtag.capitalize()
    return "-".join([primary, *subtags])


def _primary(tag: str) -> str:
    return tag.partition("-")[0]
