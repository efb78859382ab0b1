"""WordNet's hypernym pairs among a corpus's own words."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from kindof.engine.lexicon import wordnet

_TOP_LEVELS = 3  # "entity", "physical entity", "object" and their like are true of everything
_SENSES = 3
_DECAY = 0.7


@dataclass(frozen=True)
class LexiconPair:
    term: str
    hypernym: str
    weight: float  # lower for rare senses, rare synonyms and distant ancestors


def lexicon_pairs(words: Container[str], is_withheld: Callable[[str], bool]) -> list[LexiconPair]:
    """Every noun made only of `words`, with those of its hypernyms that are among `words`."""
    reader = wordnet.reader()
    pairs = []
    for name in sorted(reader.all_lemma_names("n")):
        term = name.replace("_", " ")
        if not all(word in words for word in term.split()) or is_withheld(term):
            continue
        weights: dict[str, float] = {}
        for sense, lemma in enumerate(reader.lemmas(name, "n")[:_SENSES]):
            for ancestor, distance in wordnet.ancestors(lemma.synset(), _TOP_LEVELS).items():
                for place, hypernym in enumerate(map(str.lower, wordnet.lemma_names(ancestor))):
                    if hypernym in words and hypernym != term:
                        weight = _DECAY ** (distance - 1) / (1 + sense) ** 2 / (1 + place)
                        weights[hypernym] = max(weight, weights.get(hypernym, 0))
        pairs += [LexiconPair(term, hypernym, weight) for hypernym, weight in weights.items()]
    return pairs
