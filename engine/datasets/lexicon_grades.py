"""WordNet's pairs labelled yes or no, which SDSN learns from before a pair set's own (+AS).

A yes is a hypernym or a synonym. A no is a reversed hypernym, a sibling, a part, a whole, an antonym or a random word.
The words are WordNet's commonest, so no pair set has a say in which pairs exist.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import PAIR_SPLITS, SCALE, Pair, PairSet, texts_of
from kindof.engine.lexicon import wordnet
from kindof.engine.progress import Progress, Report
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store
from kindof.engine.text.morphology import singular_guesses

_SENSES = 2
_TOP_LEVELS = {"n": 2, "v": 0}  # "entity" is true of every noun; verbs have no such root
_SIBLINGS = 4  # for each sense, of what may be hundreds
_RANDOM = 2


def ensure_lexicon(store: Store, size: int, report: Report) -> Artifact:
    """The pairs among `size` nouns and verbs."""

    def make(draft: Draft) -> Facts:
        report(Progress("Collecting WordNet pairs"))
        labels = _labels(_common_words(size))
        terms, candidates = ([pair[side] for pair in labels] for side in (0, 1))
        with tables.writing(draft.folder) as writer:
            gold = SCALE * np.array(list(labels.values()), np.float32)
            writer.append("pairs", {"term": terms, "candidate": candidates, "gold": gold})
        return {"pairs": len(labels), "true": sum(labels.values())}

    return store.ensure(Spec("models", "lexicon pairs", 1, settings={"words": size}), make)


def load_lexicon(lexicon: Artifact, keep: Callable[[Pair], bool] = lambda pair: True) -> tuple[list[Pair], Floats]:
    terms, candidates, gold = tables.read(lexicon.folder, "FROM pairs").values()
    pairs = list(zip(terms.tolist(), candidates.tolist(), strict=True))
    kept = [place for place, pair in enumerate(pairs) if keep(pair)]
    return [pairs[place] for place in kept], gold[kept]


def allowed_beside(pair_set: PairSet, withhold_words: bool) -> Callable[[Pair], bool]:
    """Whether a lexicon pair may be learnt by a model that the pair set will judge.

    Its training pairs stay out too, or the model would know them better than the pairs that it is judged on.
    """
    own = (pair for split in PAIR_SPLITS for pair in pair_set.splits[split].pairs)
    pairs = {frozenset(forms) for pair in own for forms in product(*map(_forms, pair))}
    words = {form for text in texts_of(pair_set.judged_pairs) for form in _forms(text)} if withhold_words else set()
    return lambda pair: frozenset(pair) not in pairs and words.isdisjoint(pair)


def _forms(text: str) -> set[str]:
    return {text, wordnet.parts_of_speech().singulars.get(text, text), *singular_guesses(text)}


def _common_words(size: int) -> list[str]:
    """By their count in WordNet's own definitions and examples."""
    reader, counts = wordnet.reader(), Counter[str]()
    for part in ("noun", "verb", "adj"):
        with reader.open(f"data.{part}") as file:
            counts.update(re.findall("[a-z]{3,}", " ".join(re.findall(r"\|(.*)", file.read()))))
    entries = {name for part in _TOP_LEVELS for name in reader.all_lemma_names(part)}
    uses = {word: counts[word] + counts[f"{word}s"] for word in sorted(entries) if word.isalpha() and len(word) > 2}
    return sorted(uses, key=lambda word: -uses[word])[:size]


def _labels(words: list[str]) -> dict[Pair, bool]:
    reader, known, chance = wordnet.reader(), set(words), random.Random(0)

    def names(synsets: list[Any]) -> list[str]:
        """A synset's first two names: its later ones mostly mean something else."""
        return [name for synset in sorted(synsets) for name in synset.lemma_names()[:2] if name in known]

    def relations(word: str, lemma: Any) -> Iterator[tuple[Pair, bool]]:
        synset = lemma.synset()
        for hypernym in names(list(wordnet.ancestors(synset, _TOP_LEVELS[synset.pos()]))):
            yield from [((word, hypernym), True), ((hypernym, word), False)]
        yield from (((word, synonym), True) for synonym in names([synset]))
        siblings = names([child for parent in synset.hypernyms() for child in parent.hyponyms() if child != synset])
        wholes = names(synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms())
        opposites = sorted(other.name() for other in lemma.antonyms() if other.name() in known)
        others = [*chance.sample(siblings, min(_SIBLINGS, len(siblings))), *wholes, *opposites]
        yield from (((word, other), False) for other in others)
        yield from (((whole, word), False) for whole in wholes)

    labels: dict[Pair, bool] = {}
    for word in words:
        lemmas = [lemma for part in _TOP_LEVELS for lemma in reader.lemmas(word, part)[:_SENSES]]
        found = [one for lemma in lemmas for one in relations(word, lemma)]
        for pair, holds in [*found, *(((word, other), False) for other in chance.choices(words, k=_RANDOM))]:
            if pair[0] != pair[1]:
                labels[pair] = holds or labels.get(pair, False)  # one sense in which it holds is enough
    return labels
