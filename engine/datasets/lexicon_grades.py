"""WordNet's pairs labelled yes or no, which SDSN learns from before a pair set's own (+AS).

A yes is a hypernym or a synonym. A no is a reversed hypernym, a sibling, a part, a whole, an antonym or a random word.
The words are WordNet's commonest, so no pair set has a say in which pairs exist.
"""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.pair_sets import SCALE, Pair, PairSet, texts_of
from kindof.engine.lexicon import wordnet
from kindof.engine.progress import Progress, Report
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.text.morphology import singular_guesses

_PARTS_OF_SPEECH = ("n", "v")
_TOP_LEVELS = {"n": 2, "v": 0}  # left out: "entity" is true of every noun; verbs have no such root
_SENSES = 2  # of each word in each part of speech, the commonest
_NAMES = 2  # of each synset: its later names mostly mean something else
_SIBLINGS = 4  # for each sense, of what may be hundreds
_RANDOM_WORDS = 2  # for each word
_SHORTEST_WORD = 3  # letters

_GLOSS = re.compile(r"\|(.*)")  # in a line of WordNet's data files: the definition and the examples
_WORD = re.compile(f"[a-z]{{{_SHORTEST_WORD},}}")


def ensure_lexicon(store: Store, size: int, report: Report) -> Artifact:
    """The labelled pairs among WordNet's `size` commonest nouns and verbs."""

    def make(draft: Draft) -> Facts:
        report(Progress("Collecting WordNet pairs"))
        labels = _label_pairs(_common_words(size))
        columns = {
            "term": [term for term, _ in labels],
            "candidate": [candidate for _, candidate in labels],
            "gold": SCALE * np.array(list(labels.values()), np.float32),
        }
        with tables.writing(draft.folder) as writer:
            writer.append("pairs", columns)
        return {"pairs": len(labels), "true": sum(labels.values())}

    return store.ensure(Spec("models", "lexicon pairs", 1, settings={"words": size}), make)


def load_lexicon(lexicon: Artifact, keep: Callable[[Pair], bool] = lambda pair: True) -> tuple[list[Pair], Floats]:
    """The pairs that `keep` accepts, and their gold grades: SCALE for a yes and 0 for a no."""
    columns = tables.read(lexicon.folder, "FROM pairs")
    pairs = list(zip(columns["term"].tolist(), columns["candidate"].tolist(), strict=True))
    kept = [place for place, pair in enumerate(pairs) if keep(pair)]
    return [pairs[place] for place in kept], columns["gold"][kept]


def allowed_beside(pair_set: PairSet, withhold_words: bool) -> Callable[[Pair], bool]:
    """A test of whether a lexicon pair may be learnt by a model that the pair set will judge.

    The pair set's pairs are withheld, in either order and in the singular too. Its training pairs are among them, or
    the model would know those better than the pairs that it is judged on.
    """
    withheld_pairs = set()
    for split in pair_set.splits.values():
        for term, candidate in split.pairs:
            for forms in product(_forms(term), _forms(candidate)):
                withheld_pairs.add(frozenset(forms))

    withheld_words: set[str] = set()
    if withhold_words:
        for text in texts_of(pair_set.judged_pairs):
            withheld_words |= _forms(text)

    def is_allowed(pair: Pair) -> bool:
        return frozenset(pair) not in withheld_pairs and withheld_words.isdisjoint(pair)

    return is_allowed


def _forms(text: str) -> set[str]:
    """The text, and whatever might be its singular."""
    singular = wordnet.parts_of_speech().singulars.get(text, text)
    return {text, singular, *singular_guesses(text)}


def _common_words(size: int) -> list[str]:
    """Nouns and verbs, by their count in WordNet's own definitions and examples. Ties are in alphabetical order."""
    reader = wordnet.reader()
    counts = Counter[str]()
    for part in ("noun", "verb", "adj"):
        with reader.open(f"data.{part}") as file:
            glosses = _GLOSS.findall(file.read())
        counts.update(_WORD.findall(" ".join(glosses)))

    names = {name for part in _PARTS_OF_SPEECH for name in reader.all_lemma_names(part)}
    words = [name for name in sorted(names) if name.isalpha() and len(name) >= _SHORTEST_WORD]
    words.sort(key=lambda word: counts[word] + counts[f"{word}s"], reverse=True)
    return words[:size]


def _label_pairs(words: list[str]) -> dict[Pair, bool]:
    """For pairs of the words, whether the first is a kind of the second."""
    reader = wordnet.reader()
    known = set(words)
    chance = random.Random(0)

    labels: dict[Pair, bool] = {}
    for word in words:
        labelled: list[tuple[Pair, bool]] = []
        for part in _PARTS_OF_SPEECH:
            for lemma in reader.lemmas(word, part)[:_SENSES]:
                labelled += _pairs_of_sense(word, lemma, known, chance)
        for random_word in chance.choices(words, k=_RANDOM_WORDS):
            labelled.append(((word, random_word), False))

        for (term, candidate), holds in labelled:
            if term != candidate:
                # One sense in which it holds is enough.
                labels[term, candidate] = holds or labels.get((term, candidate), False)
    return labels


def _pairs_of_sense(word: str, lemma: Any, known: set[str], chance: random.Random) -> Iterator[tuple[Pair, bool]]:
    """The labelled pairs that one sense of a word has with the known words."""
    synset = lemma.synset()
    ancestors = wordnet.ancestors(synset, _TOP_LEVELS[synset.pos()])
    for hypernym in _known_names(ancestors, known):
        yield (word, hypernym), True
        yield (hypernym, word), False
    for synonym in _known_names([synset], known):
        yield (word, synonym), True

    sibling_synsets = [child for parent in synset.hypernyms() for child in parent.hyponyms() if child != synset]
    all_siblings = _known_names(sibling_synsets, known)
    siblings = chance.sample(all_siblings, min(_SIBLINGS, len(all_siblings)))
    wholes = _known_names(synset.part_holonyms() + synset.member_holonyms() + synset.substance_holonyms(), known)
    antonyms = sorted(antonym.name() for antonym in lemma.antonyms() if antonym.name() in known)
    for related in (*siblings, *wholes, *antonyms):
        yield (word, related), False
    for whole in wholes:
        yield (whole, word), False


def _known_names(synsets: Iterable[Any], known: set[str]) -> list[str]:
    names = []
    for synset in sorted(synsets):
        names += [name for name in synset.lemma_names()[:_NAMES] if name in known]
    return names
