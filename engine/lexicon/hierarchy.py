"""WordNet's nouns as plain lists, in which a walk upwards takes microseconds. A sense is a number that indexes them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.noun_synsets import noun_synsets

_TOP_LEVELS = 4  # are left out: "entity", "object", "whole" and their like are true of everything
_STEP_FACTOR = 0.75  # what is left of a hypernym's weight one step further up
_SENSE_POWER = 0.25  # the weight falls with the sense's number, since WordNet lists the commonest sense first
_SYNONYM_POWER = 0.12  # it also falls with the name's place among its synonyms
_CACHED_NAMES = 4096


class Hypernym(NamedTuple):
    weight: float
    sense: int  # the one that leads to it
    distance: int  # steps up from that sense


@dataclass(frozen=True, eq=False)
class Hierarchy:
    senses: dict[str, list[int]]  # by name in lower case, the commonest first
    names: list[list[str]]
    glosses: list[str]
    parents: list[list[int]]
    depths: list[int]
    kinds: list[int]  # how many senses lie below each

    def sense_weights(self, name: str) -> dict[int, float]:
        """The name's senses, weighted by how common they are in everyday English."""
        return {sense: number**-_SENSE_POWER for number, sense in enumerate(self.senses.get(name, ()), 1)}

    def hypernyms(self, senses: Mapping[int, float], with_own_names: bool = False) -> dict[str, Hypernym]:
        """Every name above any of these weighted senses. One that is reached in several ways takes the heaviest."""
        heaviest: dict[str, Hypernym] = {}
        for sense, sense_weight in senses.items():
            distances = {sense: 0} if with_own_names else {}
            distances.update({above: steps for above, steps in self.above(sense).items() if self._is_telling(above)})
            for above, distance in distances.items():
                for place, name in enumerate(self.names[above], 1):
                    weight = sense_weight * _STEP_FACTOR ** max(distance - 1, 0) / place**_SYNONYM_POWER
                    if name not in heaviest or weight > heaviest[name].weight:
                        heaviest[name] = Hypernym(weight, sense, distance)
        return heaviest

    def above(self, sense: int) -> dict[int, int]:
        """The senses above this one, each with its distance, nearest first."""
        return _ancestors(sense, self.parents)

    def kinds_of(self, name: str) -> int:
        """How many senses lie below the name, in whichever of its senses has the most."""
        return max((self.kinds[sense] for sense in self.senses.get(name, ())), default=0)

    def _is_telling(self, sense: int) -> bool:
        return self.depths[sense] >= _TOP_LEVELS


@cache
def hierarchy() -> Hierarchy:
    return Hierarchy(**wordnet.cached("noun-hierarchy", _collect))


@lru_cache(_CACHED_NAMES)
def usual_hypernyms(name: str) -> dict[str, float]:
    """The weight of every name above this one, when nothing tells its sense."""
    nouns = hierarchy()
    return {above: hypernym.weight for above, hypernym in nouns.hypernyms(nouns.sense_weights(name)).items()}


@lru_cache(_CACHED_NAMES)
def synonyms(name: str) -> dict[str, float]:
    """The other names of its senses, each with the weight of the commonest sense that they share."""
    nouns = hierarchy()
    weights: dict[str, float] = {}
    for sense, weight in nouns.sense_weights(name).items():
        for synonym in nouns.names[sense]:
            weights.setdefault(synonym, weight)
    weights.pop(name, None)
    return weights


def _ancestors(sense: int, parents: list[list[int]]) -> dict[int, int]:
    distances: dict[int, int] = {}
    level = parents[sense]
    distance = 1
    while level:
        distances.update(dict.fromkeys(level, distance))
        level = sorted({parent for child in level for parent in parents[child] if parent not in distances})
        distance += 1
    return distances


def _collect() -> dict[str, Any]:
    """The fields of `Hierarchy`, ready for JSON."""
    synsets = noun_synsets()
    sense_of = {synset.offset: sense for sense, synset in enumerate(synsets)}
    parents = [sorted(sense_of[offset] for offset in synset.parent_offsets) for synset in synsets]

    senses = {}
    for name, _, count, *fields in sorted(map(str.split, wordnet.lines("index.noun"))):
        offsets = fields[-int(count) :]  # the commonest sense first
        senses[name.replace("_", " ")] = [sense_of[int(offset)] for offset in offsets]

    ancestors = [_ancestors(sense, parents) for sense in range(len(synsets))]
    kinds = Counter(ancestor for distances in ancestors for ancestor in distances)
    return {
        "senses": senses,
        "names": [[name.lower() for name in synset.names] for synset in synsets],
        "glosses": [synset.definition for synset in synsets],
        "parents": parents,
        # The one sense without parents is the root.
        "depths": [sum(steps for above, steps in found.items() if not parents[above]) for found in ancestors],
        "kinds": [kinds[sense] for sense in range(len(synsets))],
    }
