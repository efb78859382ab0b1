"""The groups that a list lacks, such as "process" or "law": classes that its terms belong to, but are not on it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor

from kindof.engine.arrays import Floats
from kindof.engine.lexicon import hierarchy
from kindof.engine.lexicon.wordnet import has_noun, tagged_counts
from kindof.engine.methods.consensus.meanings import sigmoid
from kindof.engine.taxonomy.placement.clues import Said
from kindof.engine.taxonomy.placement.profiles import Profiles
from kindof.engine.taxonomy.placement.spaces import MEANING
from kindof.engine.taxonomy.placement.wording import words
from kindof.engine.text.vagueness import VAGUE_HEADS

SOURCES = ("class head", "class phrase", "own head", "wordnet", "vote", "judge")
_PER_SOURCE = 6
_LONGEST = 3  # words
_FEWEST_TERMS = 2  # that a group must gather
_LEAST_CHANCE = 0.25  # of being a true class of the term
_VAGUE = 0.6  # what is left of the chance of "object" or "phenomenon", so that a telling class goes first
_KEPT = 4  # for each term

Chances = dict[str, float]  # by a group's name, the likeliest first


class GroupFinder:
    def __init__(self, profiles: Profiles, classes: Sequence[str], class_vectors: Floats | None, wordnet: bool) -> None:
        """`classes` are those that the judge proposes from."""
        self._profiles = profiles
        self._wordnet = wordnet
        self._classes = classes
        self._class_columns = {name: column for column, name in enumerate(classes)}
        self._class_outputs: Tensor | None = None
        if profiles.judge and class_vectors is not None:
            self._class_outputs = profiles.judge.class_outputs(class_vectors.astype(np.float32))

    def chances(self, row: int, said: Said, weights: Floats) -> Chances:
        """That each unlisted class is a true one of the term. Consensus knows best; `weights` do without it."""
        if said.consensus:
            found = {name: chance for name, chance in said.consensus.items() if self._is_missing(name)}
        else:
            names, features = self.candidates(row, said)
            found = dict(zip(names, sigmoid(features @ weights).tolist(), strict=True)) if names else {}
        for name in found:
            if name.rpartition(" ")[2] in VAGUE_HEADS:
                found[name] *= _VAGUE
        return dict(sorted(found.items(), key=lambda item: -item[1])[:_KEPT])

    def candidates(self, row: int, said: Said) -> tuple[list[str], Floats]:
        """Unlisted classes that anything suggests for the term, and their features."""
        wording = self._profiles.wordings[row]
        strengths: dict[str, dict[str, float]] = defaultdict(dict)
        for phrase in reversed(wording.classes):
            strengths[phrase.head]["class head"] = phrase.weight
            for length in range(2, min(len(phrase.words), _LONGEST) + 1):
                strengths[" ".join(phrase.words[-length:])]["class phrase"] = phrase.weight
        if len(wording.name) > 1:
            strengths[wording.head]["own head"] = 1
        if self._wordnet:
            hypernyms = hierarchy.usual_hypernyms(" ".join(wording.name))
            for name in sorted(hypernyms, key=lambda name: -hypernyms[name])[:_PER_SOURCE]:
                strengths[name]["wordnet"] = hypernyms[name]
        for name, vote in islice(said.votes.items(), _PER_SOURCE):
            strengths[name]["vote"] = vote
        if self._class_outputs is not None:
            judged = (self._class_outputs @ self._profiles.as_terms[row, MEANING]).sigmoid()
            picks = [self._classes[column] for column in torch.topk(judged, _PER_SOURCE).indices.tolist()]
            for name in self._class_columns.keys() & {*strengths, *picks}:
                strengths[name]["judge"] = float(judged[self._class_columns[name]]) ** 0.5

        names = sorted(filter(self._is_missing, strengths))
        uses = tagged_counts(only_nouns=True)
        features = []
        for name in names:
            of_sources = [strengths[name].get(source, 0) for source in SOURCES]
            standing = [has_noun(name), np.log1p(uses[name]) / 5, name in self._class_columns]
            features.append([*of_sources, *standing, self._class_outputs is not None, bool(wording.definition), 1])
        return names, np.array(features, np.float32)

    def _is_missing(self, name: str) -> bool:
        return words(name) not in self._profiles.clues.rows_by_name


def gathering(chances: Mapping[int, Chances], needed: Mapping[int, float]) -> dict[int, str]:
    """The group of each term that has one which other terms join too.

    `needed` is the chance that a group must have to beat the term's best listed parent.
    """
    open_to = {
        row: [name for name, chance in found.items() if chance > max(needed[row], _LEAST_CHANCE)]
        for row, found in chances.items()
    }
    while True:
        chosen = {row: names[0] for row, names in open_to.items() if names}
        joined = Counter(chosen.values())
        lonely = [name for name in joined if joined[name] < _FEWEST_TERMS]
        if not lonely:
            return chosen

        # Only the less wanted half are given up, since their terms may yet join the others.
        wanted: dict[str, float] = defaultdict(float)
        for row, names in open_to.items():
            for name in names:
                wanted[name] += chances[row][name]
        given_up = set(sorted(lonely, key=wanted.__getitem__)[: (len(lonely) + 1) // 2])
        open_to = {row: [name for name in names if name not in given_up] for row, names in open_to.items()}
