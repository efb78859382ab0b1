"""Where words and phrases occur. Scanning the token ids is fast enough that no index is stored."""

from collections.abc import Iterator, Sequence

import numpy as np

from kindof.engine.arrays import Ints

BLOCK = 4_000_000


def positions(tokens: Ints, phrase: Sequence[int]) -> Ints:
    """Where one word or phrase starts."""
    anchor = int(np.argmax(phrase))  # ids rise as counts fall, so this is its rarest word
    starts = np.flatnonzero(tokens[anchor : max(len(tokens) - len(phrase) + 1, 0) + anchor] == phrase[anchor])
    for offset, word in enumerate(phrase):
        starts = starts[tokens[starts + offset] == word]
    return starts


def matches(tokens: Ints, phrases: Sequence[tuple[int, ...]], vocabulary_size: int) -> Iterator[tuple[Ints, Ints]]:
    """Occurrences of many distinct phrases, as batches of (start, index of the phrase).

    All positions walk down a trie together, one word a round.
    """
    nodes: dict[int, int] = {}  # parent * vocabulary_size + word -> node; the root is 0
    leaves = []
    for phrase in phrases:
        node = 0
        for word in phrase:
            node = nodes.setdefault(node * vocabulary_size + word, len(nodes) + 1)
        leaves.append(node)
    phrase_at = np.full(len(nodes) + 1, -1)
    phrase_at[leaves] = np.arange(len(phrases))
    edges = np.array(sorted(nodes), np.int64)
    children = np.array([nodes[edge] for edge in edges.tolist()], np.int64)
    first = np.zeros(vocabulary_size, np.int64)
    first[edges[edges < vocabulary_size]] = children[edges < vocabulary_size]
    continues = np.zeros(vocabulary_size, bool)
    continues[edges[edges >= vocabulary_size] % vocabulary_size] = True

    for block in range(0, len(tokens), BLOCK):
        at = first[tokens[block : block + BLOCK]]
        starts = block + np.flatnonzero(at)
        at, depth = at[at > 0], 1
        while len(starts):
            ends_here = phrase_at[at] >= 0
            yield starts[ends_here], phrase_at[at[ends_here]]
            words = tokens[starts + depth]  # the text ends with a marker, which no phrase holds
            alive = continues[words]
            keys = at[alive] * vocabulary_size + words[alive]
            found = np.searchsorted(edges, keys).clip(max=len(edges) - 1)
            exists = edges[found] == keys
            starts, at, depth = starts[alive][exists], children[found[exists]], depth + 1
