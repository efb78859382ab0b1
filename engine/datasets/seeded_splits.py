"""Deals labelled terms into splits by a seed. A term's spellings and plurals stay together, whatever the row order."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from kindof.engine.lexicon.wordnet import parts_of_speech

Name = TypeVar("Name")
# All that a regular plural can add or change. Cutting too much only keeps two terms in one split.
_ENDING = re.compile(r"[eisy]+$|(?<=m)[ae]n$")


def deal(terms: Sequence[str], classes: Sequence[str], shares: Mapping[Name, int], seed: int) -> list[Name]:
    """The split of each row. Terms with the same classes are shared out among themselves, so splits are alike."""
    groups: dict[str, list[int]] = {}
    for row, term in enumerate(terms):
        groups.setdefault(_stem(term), []).append(row)
    dealt: dict[int, Name] = {}
    sizes: dict[frozenset[str], Counter[Name]] = {}
    totals: Counter[Name] = Counter()
    for stem in sorted(groups, key=lambda stem: hashlib.sha256(f"{seed} {stem}".encode()).digest()):
        rows = groups[stem]
        alike = sizes.setdefault(frozenset(classes[row] for row in rows), Counter())
        need = {name: (alike[name] / share, totals[name] / share) for name, share in shares.items()}
        split = min(need, key=need.__getitem__)
        alike[split] += len(rows)
        totals[split] += len(rows)
        dealt |= dict.fromkeys(rows, split)
    return [dealt[row] for row in range(len(terms))]


def _stem(term: str) -> str:
    start, _, last = term.replace("-", " ").rpartition(" ")
    return _ENDING.sub("", start.replace(" ", "") + parts_of_speech().singulars.get(last, last))
