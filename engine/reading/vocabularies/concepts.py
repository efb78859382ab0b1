"""A concept, as every reader of a term list gives it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple


class TaggedText(NamedTuple):
    role: Literal["label", "synonym", "definition"]
    text: str
    language: str  # empty if the source gives no tag


@dataclass(frozen=True, slots=True)
class Concept:
    """`label`, `synonyms` and `definition` are in the list's language, as the source writes them."""

    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    parents: tuple[str, ...] = ()  # ids
    is_top: bool = False  # the source puts it at the top, so it needs no parent
    texts: tuple[TaggedText, ...] = ()  # in every language; empty if the source has no language tags
