"""Examples from a list's own links, made to look like the terms that are to be placed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import torch

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.placement.placing import Placer
from kindof.engine.taxonomy.placement.ranker import Examples

FEWEST_LEAVES = 20
_MOST_EXAMPLES = 3000
_BARE_SHARE = 1 / 3  # of the leaves lose their definitions at a time, so that most neighbours keep theirs


def lack_definitions(concepts: Sequence[Concept], placer: Placer, terms: Sequence[str]) -> bool:
    """Whether the terms are defined much less often than the list's leaves."""
    of_terms = [bool(concepts[placer.row_of[term]].definition) for term in terms]
    of_leaves = [bool(concepts[row].definition) for row in placer.leaves.tolist()]
    return sum(of_terms) / len(of_terms) < sum(of_leaves) / len(of_leaves) / 2


def examples(
    concepts: Sequence[Concept], placer: Placer, placer_of: Callable[[Sequence[Concept]], Placer], are_bare: bool
) -> Examples:
    """`placer` is `placer_of(concepts)`. With `are_bare`, the examples have no definitions and no synonyms."""
    leaves = placer.leaves
    order = torch.randperm(len(leaves), generator=torch.Generator().manual_seed(0))
    chosen = leaves[order[:_MOST_EXAMPLES]]
    if not are_bare:
        return placer.examples(chosen)

    parts = []
    for rows in chosen.split(int(_BARE_SHARE * len(leaves)) + 1):
        changed = list(concepts)
        for row in rows.tolist():
            changed[row] = replace(concepts[row], definition="", synonyms=())
        parts.append(placer_of(changed).examples(rows))
    return Examples.joined(parts)
