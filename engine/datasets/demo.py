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
METHODS = ("lm-measure", "clogp", "sdsn", "blend-corpus")  # none of them downloads a model
EXAMPLES = ("copper", "shirt", "truck", "beetle", "trout")
ALPHA_EXAMPLE = "trout"  # its top five change as soon as α moves
_EVERYDAY = {f"noun.{topic}" for topic in ("animal", "artifact", "body", "food", "person", "plant", "substance")}
_TERMS = 500
_MAX_DISTANCE = 4


def sentences() -> Iterator[str]:
    for synset in wordnet.reader().all_synsets("n"):
        # Proper and Latin names would double the training time and teach little.
        names = [name for name in wordnet.lemma_names(synset) if name.islower()]
        if names:
            subject = f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else names[0]
            examples = (f"{example[0].upper()}{example[1:].rstrip('.')}." for example in synset.examples() if example)
            yield " ".join([f"The {subject} is {synset.definition().strip('; ')}.", *examples])


def gold_splits(corpus: Corpus) -> dict[Split, list[Entry]]:
    frequent = corpus.words[corpus.is_word & (corpus.counts >= THIN_EVIDENCE)]
    entries = {entry.term: entry for word in sorted(frequent) if (entry := _entry(word, corpus))}
    shown = [entries.pop(term) for term in EXAMPLES if term in entries]
    chosen = shown + random.Random(0).sample(list(entries.values()), _TERMS - len(shown))
    return {"test": chosen[: _TERMS // 2], "validation": chosen[_TERMS // 2 :]}


def _entry(word: str, corpus: Corpus) -> Entry | None:
    """For a word whose commonest sense is an everyday thing."""
    senses: list[Any] = wordnet.reader().lemmas(word)
    if not senses or corpus.spelling(word) != word:
        return None
    sense = max(senses, key=lambda lemma: lemma.count()).synset()
    if sense.lexname() not in _EVERYDAY:
        return None
    near = [parent for parent, distance in wordnet.ancestors(sense, min_depth=3).items() if distance <= _MAX_DISTANCE]
    names = dict.fromkeys(name for parent in near for name in wordnet.lemma_names(parent) if name != word)
    hypernyms = tuple(name for name in names if name in corpus.ids)
    return Entry(word, "concept", hypernyms) if len(hypernyms) >= 2 else None
