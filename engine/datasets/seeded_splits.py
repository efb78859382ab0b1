"""Deals labelled terms into splits by a seed. A term's spellings and plurals stay together, whatever the row order."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeVar

from kindof.engine.lexicon.wordnet import parts_of_speech

SplitName = TypeVar("SplitName")
# All that a regular plural can add or change. Cutting too much is harmless: it only keeps two terms in one split.
_PLURAL_ENDING = re.compile(r"[eisy]+$|(?<=m)[ae]n$")


def deal(terms: Sequence[str], classes: Sequence[str], shares: Mapping[SplitName, int], seed: int) -> list[SplitName]:
    """The split of each row, given each row's term and class, and the splits' relative sizes.

    The rows of a term go together, to the split that is furthest below its share of such terms: those whose rows
    have the same classes. So the splits come out alike. A tie goes to the split furthest below its share of all rows.
    """
    rows_by_stem: dict[str, list[int]] = defaultdict(list)
    for row, term in enumerate(terms):
        rows_by_stem[_stem(term)].append(row)

    split_of_row: dict[int, SplitName] = {}
    sizes: Counter[SplitName] = Counter()
    sizes_by_classes: dict[frozenset[str], Counter[SplitName]] = defaultdict(Counter)
    for stem in sorted(rows_by_stem, key=lambda stem: _shuffling_key(stem, seed)):
        rows = rows_by_stem[stem]
        stem_classes = frozenset(classes[row] for row in rows)
        class_sizes = sizes_by_classes[stem_classes]

        fullness = {split: (class_sizes[split] / share, sizes[split] / share) for split, share in shares.items()}
        emptiest = min(fullness, key=fullness.__getitem__)

        class_sizes[emptiest] += len(rows)
        sizes[emptiest] += len(rows)
        for row in rows:
            split_of_row[row] = emptiest
    return [split_of_row[row] for row in range(len(terms))]


def _shuffling_key(stem: str, seed: int) -> bytes:
    """Sorting by a hash shuffles the stems in a way that does not depend on the order that they came in."""
    return hashlib.sha256(f"{seed} {stem}".encode()).digest()


def _stem(term: str) -> str:
    """What the spellings and plurals of a term have in common: "tcell" for "t-cell" and "t cells"."""
    start, _, last_word = term.replace("-", " ").rpartition(" ")
    last_word = parts_of_speech().singulars.get(last_word, last_word)  # irregular plurals, such as "mice"
    return _PLURAL_ENDING.sub("", start.replace(" ", "") + last_word)
