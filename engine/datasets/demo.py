"""The demo's data: WordNet's noun definitions written out as sentences, and a gold set from WordNet's links."""

import random
from collections.abc import Iterator
from functools import cache

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.datasets.gold import Split
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.lexicon.noun_synsets import noun_synsets

NAME = "wordnet-demo"  # of the corpus and of the gold set
METHODS = ("consensus", "lm-measure", "clogp", "sdsn")
# The demo downloads no model. Consensus comes first, so it has only voters that need no training. WordNet is not among
# them, since the gold set is made of its links.
SETTINGS = {
    "consensus.judge": False,
    "consensus.voters": "definitions,patterns,head-words",
    "patterns.siblings": 0,
    "sdsn.vector_encoder": "",
}
EXAMPLES = ("shirt", "whale", "cheese", "silk", "oak")
ALPHA_EXAMPLE = "oak"  # its first answer changes with α

_EVERYDAY_TOPICS = {5, 6, 8, 13, 18, 20, 27}  # animals, artifacts, the body, food, people, plants and substances
_GOLD_TERMS = 500  # in both splits together
_MIN_DEPTH = 3  # links from WordNet's root down to a gold hypernym; above that they are as vague as "entity"


def sentences() -> Iterator[str]:
    """A passage for each noun sense: "The dog, or domestic dog, is <definition>.", then its examples."""
    for synset in noun_synsets():
        # Proper and Latin names would double the training time and teach little.
        names = [name for name in synset.names if name.islower()]
        if not names:
            continue
        examples = [_as_sentence(example) for example in synset.examples if example]
        yield " ".join([f"The {_with_synonyms(names)} is {synset.definition}.", *examples])


def gold_splits(corpus: Corpus) -> dict[Split, list[Entry]]:
    """A fixed sample of the corpus's frequent everyday nouns. The EXAMPLES go to the test split."""
    frequent_words = corpus.words[corpus.is_word & (corpus.counts >= THIN_EVIDENCE)]
    entry_by_term = {}
    for word in sorted(frequent_words):
        entry = _gold_entry(word, corpus)
        if entry is not None:
            entry_by_term[word] = entry

    examples = [entry_by_term[term] for term in EXAMPLES if term in entry_by_term]
    others = [entry for entry in entry_by_term.values() if entry.term not in EXAMPLES]
    chosen = examples + random.Random(0).sample(others, _GOLD_TERMS - len(examples))
    half = _GOLD_TERMS // 2
    return {"test": chosen[:half], "validation": chosen[half:]}


def _with_synonyms(names: list[str]) -> str:
    """Set off by commas, so that the sentence still reads as a definition of the first name."""
    first, *synonyms = names
    return f"{first}, or {' or '.join(synonyms)}," if synonyms else first


def _as_sentence(example: str) -> str:
    return f"{example[0].upper()}{example[1:].rstrip('.')}."


def _gold_entry(word: str, corpus: Corpus) -> Entry | None:
    """The word with the hypernyms of its commonest sense. None unless that sense is an everyday thing.

    Only direct hypernyms count. Further up they are all frequent words, and α would be tuned to its slider's end.
    """
    nouns = hierarchy()
    synsets = noun_synsets()
    if word not in nouns.senses or corpus.spelling(word) != word:
        return None
    uses = {sense: wordnet.sense_counts().get(synsets[sense].sense_key(word), 0) for sense in nouns.senses[word]}
    commonest = max(uses, key=uses.__getitem__)
    if uses[commonest] < _most_uses_as_no_noun().get(word, 0) or synsets[commonest].topic not in _EVERYDAY_TOPICS:
        return None

    parents = [parent for parent in nouns.parents[commonest] if nouns.depths[parent] >= _MIN_DEPTH]
    names = [name for parent in parents for name in synsets[parent].names]
    hypernyms = tuple(name for name in dict.fromkeys(names) if name != word and name in corpus.ids)
    if not hypernyms:
        return None
    return Entry(word, "concept", hypernyms)


@cache
def _most_uses_as_no_noun() -> dict[str, int]:
    """By word, the count of its commonest sense as a verb, an adjective or an adverb."""
    most: dict[str, int] = {}
    for sense_key, count in wordnet.sense_counts().items():
        word, _, sense = sense_key.partition("%")
        if not sense.startswith(wordnet.NOUN_SENSE):
            most[word] = max(count, most.get(word, 0))
    return most
