"""WordNet's hypernym pairs among a corpus's own words, each with a weight for training."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from kindof.engine.lexicon import wordnet

_TOP_LEVELS = 3  # left out: "entity", "physical entity", "object" and their like are true of everything
_SENSES = 3  # of each noun, the commonest
_DECAY = 0.7  # of the weight, for each level further up


@dataclass(frozen=True)
class LexiconPair:
    term: str
    hypernym: str
    weight: float  # lower for rare senses, rare synonyms and distant ancestors


def lexicon_pairs(words: Container[str], is_withheld: Callable[[str], bool]) -> list[LexiconPair]:
    """Every noun that is made only of `words` and is not withheld, paired with each of its hypernyms among `words`."""
    pairs = []
    for name in sorted(wordnet.reader().all_lemma_names("n")):
        term = name.replace("_", " ")
        if not all(word in words for word in term.split()) or is_withheld(term):
            continue
        for hypernym, weight in _hypernym_weights(name, words).items():
            if hypernym != term:
                pairs.append(LexiconPair(term, hypernym, weight))
    return pairs


def _hypernym_weights(name: str, words: Container[str]) -> dict[str, float]:
    """For a noun as WordNet spells it. A hypernym that is reached in several ways has the highest of their weights."""
    weights: dict[str, float] = {}
    for sense, lemma in enumerate(wordnet.reader().lemmas(name, "n")[:_SENSES], start=1):
        for ancestor, distance in wordnet.ancestors(lemma.synset(), _TOP_LEVELS).items():
            for synonym_rank, synonym in enumerate(wordnet.lemma_names(ancestor), start=1):
                hypernym = synonym.lower()
                if hypernym in words:
                    weight = _DECAY ** (distance - 1) / sense**2 / synonym_rank
                    weights[hypernym] = max(weight, weights.get(hypernym, 0))
    return weights
