"""What WordNet can teach about a corpus's candidates: true pairs, each with a weight, and near misses."""

from collections.abc import Container, Mapping
from functools import cache

from kindof.engine.lexicon.hierarchy import hierarchy

_TOP_LEVELS = 4  # left out: "entity", "object", "whole" and their like are true of everything
_SENSES = 3  # of each noun, the commonest
_DECAY = 0.6  # of the weight, for each level further up


def nouns_made_of(words: Container[str]) -> list[str]:
    """WordNet's nouns, phrases included, that have no other words than these."""
    return [name for name in hierarchy().senses if all(word in words for word in name.split())]


def nouns_near(counts: Mapping[str, int], limit: int) -> list[str]:
    """The nouns that best show what a corpus's candidates are the hypernyms of, whether or not it has them.

    A candidate's count goes to its commonest sense. Each sense shares what it has among those below it.
    """
    nouns = hierarchy()
    own_counts = [0.0] * len(nouns.names)
    for name, count in counts.items():
        if name in nouns.senses:
            own_counts[nouns.senses[name][0]] += count

    @cache
    def nearness(sense: int) -> float:
        shares = [nearness(parent) / len(_children()[parent]) for parent in nouns.parents[sense]]
        return own_counts[sense] + max(shares, default=0)

    def priority(name: str) -> float:
        sense = nouns.senses[name][0]
        return nearness(sense) / (1 + nouns.names[sense].index(name)) ** 2

    return sorted(nouns.senses, key=priority, reverse=True)[:limit]


def hypernym_weights(noun: str, candidates: Container[str]) -> dict[str, float]:
    """The noun's hypernyms among the candidates. Rare senses, rare synonyms and distant ancestors weigh less."""
    nouns = hierarchy()
    weights: dict[str, float] = {}
    for sense_rank, sense in enumerate(nouns.senses[noun][:_SENSES], start=1):
        for ancestor, distance in nouns.above(sense).items():
            if nouns.depths[ancestor] < _TOP_LEVELS:
                continue
            for synonym_rank, hypernym in enumerate(nouns.names[ancestor], start=1):
                if hypernym in candidates and hypernym != noun:
                    hypernym_sense_rank = 1 + nouns.senses[hypernym].index(ancestor)
                    weight = _DECAY ** (distance - 1) / sense_rank**2 / synonym_rank / hypernym_sense_rank**0.5
                    weights[hypernym] = max(weight, weights.get(hypernym, 0))
    return weights


def siblings_and_hyponyms(noun: str, most: int) -> tuple[list[str], list[str]]:
    """Of the noun's commonest sense, up to `most` of each."""
    nouns = hierarchy()
    sense = nouns.senses[noun][0]
    siblings = [child for parent in nouns.parents[sense] for child in _children()[parent][:most] if child != sense]
    hyponyms = _children()[sense]
    return [nouns.names[other][0] for other in siblings[:most]], [nouns.names[other][0] for other in hyponyms[:most]]


@cache
def _children() -> list[list[int]]:
    """The senses right below each sense. Those with the most kinds, which best pass for hypernyms, come first."""
    nouns = hierarchy()
    children: list[list[int]] = [[] for _ in nouns.parents]
    for sense in sorted(range(len(children)), key=nouns.kinds.__getitem__, reverse=True):
        for parent in nouns.parents[sense]:
            children[parent].append(sense)
    return children
