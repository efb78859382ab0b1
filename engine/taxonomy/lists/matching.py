"""Which concept of a list's new version is which of the earlier ones. A doubtful pair is left unmatched."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import takewhile
from urllib.parse import unquote

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.tokens import normalise

Concepts = Mapping[str, Concept]
Keys = Callable[[Concept, Concepts], Iterable[Hashable]]  # two concepts that share one may be the same
AreDifferentWords = Callable[[str, str], bool]

_SHORTEST_MISSPELT_WORD = 5
_SHORTEST_TELLING_DEFINITION = 20  # characters
_MOST_RIVALS = 30  # a key that more concepts share tells nothing, and would take quadratic time
_SEPARATORS = re.compile(r"[\s\-'’.,]+")


def has_own_id(concept: Concept) -> bool:
    """Whether the source gave its id, which is otherwise made from its label."""
    return concept.id.rsplit(" #", 1)[0] != normalise(concept.label)


def match(
    old: Concepts, new: Concepts, settled: Mapping[str, str], are_different_words: AreDifferentWords
) -> dict[str, str]:
    """From old ids to new ones: those that are `settled`, and those of the others that their wording tells."""
    matches = dict(settled)
    taken = set(settled.values())

    def pair(keys: Keys, fits: Callable[[Concept, Concept], bool]) -> None:
        old_left = [concept for concept in old.values() if concept.id not in matches]
        new_left = [concept for concept in new.values() if concept.id not in taken]
        if not (old_left and new_left):
            return
        old_by_key: dict[Hashable, list[Concept]] = {}
        for concept in old_left:
            for key in keys(concept, old):
                old_by_key.setdefault(key, []).append(concept)
        pairs: set[tuple[str, str]] = set()
        for concept in new_left:
            for key in keys(concept, new):
                rivals = old_by_key.get(key, [])
                if len(rivals) <= _MOST_RIVALS:
                    pairs.update((earlier.id, concept.id) for earlier in rivals if fits(earlier, concept))
        found = _one_to_one(pairs)
        matches.update(found)
        taken.update(found.values())

    def lacks_ids(earlier: Concept, later: Concept) -> bool:
        return not (has_own_id(earlier) and has_own_id(later))

    def is_respelled(earlier: Concept, later: Concept) -> bool:
        return lacks_ids(earlier, later) and _is_typo(earlier.label, later.label, are_different_words)

    for keys in (_label_and_definition, _label_and_parents, _label, _term):
        pair(keys, lambda earlier, later: True)
    pair(_end_of_id, _has_gained_a_uri)
    pair(_forms, lacks_ids)
    pair(_names, _is_renamed)
    pair(_definition, lacks_ids)
    pair(_with_a_letter_less, is_respelled)
    return matches


def _one_to_one(pairs: set[tuple[str, str]]) -> dict[str, str]:
    new_by_old: dict[str, list[str]] = {}
    old_by_new: dict[str, list[str]] = {}
    for old, new in sorted(pairs):
        new_by_old.setdefault(old, []).append(new)
        old_by_new.setdefault(new, []).append(old)
    return {old: news[0] for old, news in new_by_old.items() if len(news) == len(old_by_new[news[0]]) == 1}


def _label_and_definition(concept: Concept, _: Concepts) -> list[Hashable]:
    return [(concept.label, concept.definition)] if concept.definition else []


def _label_and_parents(concept: Concept, concepts: Concepts) -> list[Hashable]:
    return [(concept.label, concepts[parent].label) for parent in concept.parents if parent in concepts]


def _label(concept: Concept, _: Concepts) -> list[str]:
    return [concept.label]


def _term(concept: Concept, _: Concepts) -> list[str]:
    return [normalise(concept.label)]


def _end_of_id(concept: Concept, _: Concepts) -> list[str]:
    """Our exports make a concept's URI by putting its id after a base."""
    end = re.split(r"[/#:]", concept.id)[-1] if _is_uri(concept.id) else concept.id
    return [normalise(unquote(end))]


def _has_gained_a_uri(earlier: Concept, later: Concept) -> bool:
    return _is_uri(later.id) and not _is_uri(earlier.id)


def _is_uri(concept_id: str) -> bool:
    return "://" in concept_id or concept_id.startswith("urn:")


def _forms(concept: Concept, _: Concepts) -> list[str]:
    """The term without spaces and hyphens, also with any one word in the singular."""
    words = _SEPARATORS.split(normalise(concept.label))
    forms = [words]
    for place, word in enumerate(words):
        forms += [[*words[:place], singular, *words[place + 1 :]] for singular in singular_guesses(word)]
    # Numbers stay apart: "1,2-diol" is not "12-diol".
    return [re.sub(r"(?<!\d) | (?!\d)", "", " ".join(form)) for form in forms]


def _names(concept: Concept, _: Concepts) -> list[str]:
    return [normalise(name) for name in (concept.label, *concept.synonyms)]


def _is_renamed(earlier: Concept, later: Concept) -> bool:
    """Whether one's label is the other's synonym. A synonym that they only share may belong to two concepts."""
    if has_own_id(earlier) and has_own_id(later):
        return False
    return normalise(earlier.label) in _names(later, {}) or normalise(later.label) in _names(earlier, {})


def _definition(concept: Concept, _: Concepts) -> list[str]:
    return [concept.definition] if len(concept.definition) >= _SHORTEST_TELLING_DEFINITION else []


def _with_a_letter_less(concept: Concept, _: Concepts) -> Iterator[int]:
    """Two terms that are one slip apart share one of these, so no term is compared with all the others."""
    term = normalise(concept.label)
    yield hash(term)
    for place, character in enumerate(term):
        if character.isalpha():
            yield hash(term[:place] + term[place + 1 :])


def _is_typo(first: str, second: str, are_different_words: AreDifferentWords) -> bool:
    """Whether a letter of one long word was added, dropped, changed or swapped with the next."""
    first_words = re.split(r"[ -]", normalise(first))
    second_words = re.split(r"[ -]", normalise(second))
    if len(first_words) != len(second_words):
        return False
    changed = [(one, other) for one, other in zip(first_words, second_words, strict=True) if one != other]
    if len(changed) != 1:
        return False
    one, other = changed[0]
    if max(len(one), len(other)) < _SHORTEST_MISSPELT_WORD or not (one + other).isalpha():
        return False

    start = len(list(takewhile(lambda letters: letters[0] == letters[1], zip(one, other, strict=False))))
    one_rest = one[start:]
    other_rest = other[start:]
    is_swap = one_rest[:2] == other_rest[1::-1] and one_rest[2:] == other_rest[2:]
    is_one_letter = one_rest[1:] in (other_rest, other_rest[1:]) or one_rest == other_rest[1:]
    return (is_swap or is_one_letter) and not are_different_words(one, other)
