"""A concept's words, in a form in which "Dwarf planets" matches "dwarf-planet"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.text.heads import up_to_head, without_remark
from kindof.engine.text.named_classes import ClassPhrase, named_classes
from kindof.engine.text.noun_runs import singular

Words = tuple[str, ...]  # in lower case and in the singular

_WORD = re.compile(r"\w+")
_DEFINITION_WORDS = 50  # what follows seldom says what a thing is
_MOST_SYNONYMS = 6

_singular = lru_cache(100_000)(singular)


@dataclass(frozen=True, slots=True)
class Wording:
    label: Words
    name: Words  # without a remark in brackets
    up_to_head: Words  # "cancer" of "cancer of the liver"
    synonyms: tuple[Words, ...]
    definition: Words
    classes: tuple[ClassPhrase, ...]  # that the definition names, the likeliest first

    @classmethod
    def of(cls, concept: Concept) -> "Wording":
        label = concept.label.lower()
        name = words(without_remark(label)) or (label,)
        definition = opening(concept.definition)
        return cls(
            label=words(label) or name,
            name=name,
            up_to_head=words(up_to_head(label)) or name,
            synonyms=tuple(filter(None, map(words, concept.synonyms[:_MOST_SYNONYMS]))),
            definition=words(definition),
            classes=tuple(named_classes(definition)) if definition else (),
        )

    @property
    def head(self) -> str:
        return self.up_to_head[-1]


@lru_cache(100_000)
def words(text: str) -> Words:
    return tuple(map(_singular, _WORD.findall(text.lower())))


def opening(definition: str) -> str:
    return " ".join(definition.split()[:_DEFINITION_WORDS])


def ends(phrase: Words) -> list[Words]:
    """The runs of words that reach the last one, the longest first."""
    return [phrase[start:] for start in range(len(phrase))]
