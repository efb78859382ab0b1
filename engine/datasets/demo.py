"""The demo's data: WordNet's noun definitions written out as sentences, and a gold set from WordNet's links."""

import random
from collections.abc import Iterator
from typing import Any

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.datasets.gold import Split
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.lexicon import wordnet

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

_EVERYDAY_TOPICS = {f"noun.{topic}" for topic in ("animal", "artifact", "body", "food", "person", "plant", "substance")}
_GOLD_TERMS = 500  # in both splits together
# Links from a term up to a gold hypernym. Further up they are all frequent words, and α is tuned to its slider's end.
_MAX_DISTANCE = 1
_MIN_DEPTH = 3  # links from WordNet's root down to a gold hypernym; above that they are as vague as "entity"


def sentences() -> Iterator[str]:
    """A passage for each noun sense: "The dog, or domestic dog, is <definition>.", then its examples."""
    for synset in wordnet.reader().all_synsets("n"):
        # Proper and Latin names would double the training time and teach little.
        names = [name for name in wordnet.lemma_names(synset) if name.islower()]
        if not names:
            continue
        definition = synset.definition().strip("; ")
        examples = [_as_sentence(example) for example in synset.examples() if example]
        yield " ".join([f"The {_with_synonyms(names)} is {definition}.", *examples])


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
    """The word with the hypernyms of its commonest sense. None unless that sense is an everyday thing."""
    senses: list[Any] = wordnet.reader().lemmas(word)
    if not senses or corpus.spelling(word) != word:
        return None
    commonest = max(senses, key=lambda sense: sense.count()).synset()
    if commonest.lexname() not in _EVERYDAY_TOPICS:
        return None

    names = []
    for ancestor, distance in wordnet.ancestors(commonest, min_depth=_MIN_DEPTH).items():
        if distance <= _MAX_DISTANCE:
            names += wordnet.lemma_names(ancestor)
    hypernyms = tuple(name for name in dict.fromkeys(names) if name != word and name in corpus.ids)
    if not hypernyms:
        return None
    return Entry(word, "concept", hypernyms)
