"""Where a concept's own words, WordNet or a corpus name another concept as its parent.

Each clue has a strength from 0 to 1. They are found by looking names up, so their number grows only with the list.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.taxonomy.placement.wording import Wording, Words, ends, words

# Each clue, and its worth in drawing up a shortlist. The ranker's weights read them in this order.
CLUES = {
    "longest end": 2.0,
    "end": 1.0,
    "modifier": 0.6,
    "compound": 1.0,
    "in a synonym": 0.6,
    "class": 2.0,
    "longest class": 1.0,
    "mention": 0.8,
    "first mention": 1.0,
    "whole mention": 0.4,
    "wordnet": 0.6,
    "wordnet nearest": 2.0,
    "wordnet direct": 0.0,
    "wordnet likeliest sense": 0.0,
    "wordnet of the head": 0.6,
    "vote": 1.5,
    "consensus": 2.0,
}
COLUMNS = {clue: column for column, clue in enumerate(CLUES)}

_LONGEST_NAME = 6  # words, in a mention
_MOST_NAMESAKES = 4  # concepts that one name may lead to
_BY_SYNONYM = 0.7  # what is left of a clue that names a concept's synonym
_MOST_SENSES = 6
_VOTES_READ = 40
_SHORTEST_PARTS = (2, 3)  # in letters, of a compound such as "lifeboat"

Clue = tuple[str, Words, float]  # its kind, the name that it gives, and its strength


@dataclass(frozen=True)
class Said:
    """What a corpus says of a term. Both map a candidate to a number from 0 to 1, the best first."""

    votes: Mapping[str, float] = field(default_factory=dict)  # of the quick methods together
    consensus: Mapping[str, float] = field(default_factory=dict)


class Clues:
    """The clues of all concepts, as a sparse (concepts, concepts, CLUES) array."""

    def __init__(self, wordings: Sequence[Wording], said: Mapping[int, Said], wordnet: bool) -> None:
        self.size = len(wordings)
        self.rows_by_name = _rows_by_name(wordings)
        self._first_words = {name[0] for name in self.rows_by_name}

        pairs = [np.array([-1])]  # matches nothing, and has no clue
        strengths = [np.zeros((1, len(CLUES)), np.float16)]
        for row, wording in enumerate(wordings):
            clues = [*self._in_name(wording), *self._in_definition(wording), *_in_corpus(said.get(row, Said()))]
            if wordnet:
                clues += self._in_wordnet(wording)
            by_parent = self._by_parent(row, clues)
            pairs.append(row * self.size + np.array(list(by_parent), np.int64))
            strengths.append(np.array(list(by_parent.values()), np.float16).reshape(-1, len(CLUES)))
        self._pairs = torch.from_numpy(np.concatenate(pairs))  # ascending
        self._strengths = torch.from_numpy(np.concatenate(strengths))

    def between(self, terms: Tensor, parents: Tensor) -> Tensor:
        """(..., CLUES), for rows that broadcast together."""
        pairs = terms * self.size + parents
        places = torch.searchsorted(self._pairs, pairs).clamp(max=len(self._pairs) - 1)
        return self._strengths[places].float() * (self._pairs[places] == pairs)[..., None]

    def of(self, terms: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """For every pair with a clue and one of these terms: the term's place in `terms`, the parent, the strengths."""
        starts = torch.searchsorted(self._pairs, terms * self.size)
        counts = torch.searchsorted(self._pairs, (terms + 1) * self.size) - starts
        places = torch.arange(len(terms)).repeat_interleave(counts)
        found = starts[places] + torch.arange(len(places)) - (counts.cumsum(0) - counts)[places]
        return places, self._pairs[found] % self.size, self._strengths[found].float()

    def _by_parent(self, row: int, clues: list[Clue]) -> dict[int, list[float]]:
        by_parent: dict[int, list[float]] = defaultdict(lambda: [0.0] * len(CLUES))
        for kind, name, strength in clues:
            for parent, share in self.rows_by_name.get(name, ()):
                if parent != row:
                    strengths = by_parent[parent]
                    strengths[COLUMNS[kind]] = max(strengths[COLUMNS[kind]], strength * share)
        return dict(sorted(by_parent.items()))

    def _listed(self, names: list[Words], wording: Wording) -> list[Words]:
        return [name for name in names if name in self.rows_by_name and name != wording.label]

    def _mentions(self, text: Words) -> Iterator[tuple[int, Words]]:
        """Each listed name in the text, with its place. Of those that start together, the longest comes first."""
        for start, word in enumerate(text):
            if word in self._first_words:
                for stop in range(min(start + _LONGEST_NAME, len(text)), start, -1):
                    if text[start:stop] in self.rows_by_name:
                        yield start, text[start:stop]

    def _in_name(self, wording: Wording) -> Iterator[Clue]:
        listed_ends = self._listed(ends(wording.up_to_head) + ends(wording.name), wording)
        for name in listed_ends[:1]:
            yield "longest end", name, 1
        for name in listed_ends:
            yield "end", name, len(name) / max(len(wording.name), len(name))
        for _, name in self._mentions(wording.name):
            if name not in listed_ends:
                yield "modifier", name, len(name) / len(wording.name)

        head = wording.head
        first_part, last_part = _SHORTEST_PARTS
        for start in range(first_part, len(head) - last_part + 1):
            yield "compound", (head[start:],), min(1, len(head[start:]) / 6)
        for synonym in wording.synonyms:
            for start, name in self._mentions(synonym):
                yield "in a synonym", name, 1 if start + len(name) == len(synonym) else 0.4

    def _in_definition(self, wording: Wording) -> Iterator[Clue]:
        for phrase in wording.classes:
            class_words = words(" ".join(phrase.words))
            listed_ends = self._listed(ends(class_words), wording)
            for name in listed_ends:
                yield "class", name, phrase.weight
            for name in listed_ends[:1]:
                yield "longest class", name, phrase.weight * len(name) / len(class_words)

        reached = 0
        for start, name in self._mentions(wording.definition):
            if name == wording.name:
                reached = max(reached, start + len(name))
                continue
            nearness = 4 / (4 + start)
            yield "mention", name, nearness
            if start + len(name) > reached:  # it is no mere part of a longer name
                yield "whole mention", name, min(1, len(name) / 3)
                if not reached:
                    yield "first mention", name, nearness
                reached = start + len(name)

    def _in_wordnet(self, wording: Wording) -> Iterator[Clue]:
        """The sense with the most listed ancestors is likely the list's own."""
        nouns = hierarchy()
        senses = wordnet_senses(wording.name)
        if not senses:
            for name in ends(wording.up_to_head):
                if wordnet_senses(name):
                    for number, sense in enumerate(wordnet_senses(name), 1):
                        for distance, above in self._listed_above(sense, wording):
                            yield "wordnet of the head", above, 0.85**distance / number**0.5
                        for synonym in nouns.names[sense]:
                            yield "wordnet of the head", words(synonym), 1 / number**0.5
                    return
            return

        ancestors = [self._listed_above(sense, wording) for sense in senses]
        worth = [sum(0.9**distance for distance, _ in found) / number**0.3 for number, found in enumerate(ancestors, 1)]
        for found, sense_worth in zip(ancestors, worth, strict=True):
            for distance, name in found:
                share = sense_worth / max(worth)
                yield "wordnet", name, 0.85**distance
                yield "wordnet likeliest sense", name, share
                if distance == found[0][0]:
                    yield "wordnet nearest", name, share
                if distance == 1:
                    yield "wordnet direct", name, share

    def _listed_above(self, sense: int, wording: Wording) -> list[tuple[float, Words]]:
        """The listed names above a sense, nearest first. One that is not its sense's first name is a little further."""
        nouns = hierarchy()
        found = []
        for above, distance in nouns.above(sense).items():
            names = [words(name) for name in nouns.names[above]]
            for place, name in enumerate(self._listed(names, wording)):
                found.append((distance + 0.2 * bool(place), name))
        return sorted(found)


def wordnet_senses(name: Words) -> list[int]:
    senses = hierarchy().senses
    spaced = " ".join(name)
    spellings = (spaced, "-".join(name), spaced.replace(" ", "-", 1), f"{spaced}s", spaced.replace(" s ", "'s "))
    return next((senses[spelling][:_MOST_SENSES] for spelling in spellings if spelling in senses), [])


def _in_corpus(said: Said) -> Iterator[Clue]:
    for kind, strength_of in (("vote", said.votes), ("consensus", said.consensus)):
        for candidate, strength in list(strength_of.items())[:_VOTES_READ]:
            yield kind, words(candidate), strength


def _rows_by_name(wordings: Sequence[Wording]) -> dict[Words, list[tuple[int, float]]]:
    """The concepts that each name may mean, with how much of a clue each gets."""
    rows: dict[Words, list[tuple[int, float]]] = defaultdict(list)
    for row, wording in enumerate(wordings):
        rows[wording.label].append((row, 1))
    for row, wording in enumerate(wordings):
        for synonym in {wording.name, *wording.synonyms} - {wording.label}:
            rows[synonym].append((row, _BY_SYNONYM))
    return {name: namesakes[:_MOST_NAMESAKES] for name, namesakes in rows.items()}
