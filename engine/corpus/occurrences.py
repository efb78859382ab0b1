"""Where words and phrases occur. Scanning the token ids is fast enough that no index is stored."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Ints

BLOCK = 4_000_000  # tokens that `matches` scans at a time
_ROOT = 0
_NO_PHRASE = -1


class Occurrences(NamedTuple):
    starts: Ints  # in rising order
    lengths: Ints  # tokens


def positions(tokens: Ints, phrase: Sequence[int], find_word: Callable[[int], Ints] | None = None) -> Ints:
    """Where each occurrence of one word or phrase starts. `find_word` gives a word's positions in place of a scan."""
    rarest = int(np.argmax(phrase))  # ids rise as counts fall
    word_positions = find_word(phrase[rarest]) if find_word else np.flatnonzero(tokens == phrase[rarest])
    starts = word_positions - rarest
    starts = starts[(starts >= 0) & (starts + len(phrase) <= len(tokens))]
    for offset, word in enumerate(phrase):
        if offset != rarest:
            starts = starts[tokens[starts + offset] == word]
    return starts


def matches(tokens: Ints, phrases: Sequence[tuple[int, ...]], vocabulary_size: int) -> Iterator[tuple[Ints, Ints]]:
    """Occurrences of many distinct phrases, as batches of (starts, indices of the phrases).

    All positions of a block walk down a trie together, one word a round. So the batches are not in the text's order.
    """
    if not phrases:
        return
    trie = _Trie(phrases, vocabulary_size)
    for block_start in range(0, len(tokens), BLOCK):
        first_nodes = trie.first_node[tokens[block_start : block_start + BLOCK]]
        offsets = np.flatnonzero(first_nodes)
        starts = block_start + offsets
        nodes: Ints = first_nodes[offsets]

        depth = 1
        while len(starts):
            which = trie.phrase_at[nodes]
            is_complete = which != _NO_PHRASE
            yield starts[is_complete], which[is_complete]

            next_words = tokens[starts + depth]  # in range: the text ends with a marker, which no phrase holds
            may_continue = trie.is_later_word[next_words]
            continues, nodes = trie.follow(nodes[may_continue], next_words[may_continue])
            starts = starts[may_continue][continues]
            depth += 1


class _Trie:
    """Phrases as a trie in arrays. The edge that leaves a node by a word has the key node * vocabulary_size + word."""

    def __init__(self, phrases: Sequence[tuple[int, ...]], vocabulary_size: int) -> None:
        self._vocabulary_size = vocabulary_size
        child_by_edge: dict[int, int] = {}
        last_nodes = []
        for phrase in phrases:
            node = _ROOT
            for word in phrase:
                node = child_by_edge.setdefault(node * vocabulary_size + word, len(child_by_edge) + 1)
            last_nodes.append(node)

        self._edges = np.array(sorted(child_by_edge), np.int64)
        self._children = np.array([child_by_edge[edge] for edge in self._edges.tolist()], np.int64)

        # By node: the index of the phrase that ends there.
        self.phrase_at = np.full(len(child_by_edge) + 1, _NO_PHRASE)
        self.phrase_at[last_nodes] = np.arange(len(phrases))

        # By word, so that most positions need no search of the edges: the node that a phrase's first word leads to
        # (else the root), and whether any phrase has the word after its first.
        from_root = self._edges < vocabulary_size
        self.first_node = np.zeros(vocabulary_size, np.int64)
        self.first_node[self._edges[from_root]] = self._children[from_root]
        self.is_later_word = np.zeros(vocabulary_size, bool)
        self.is_later_word[self._edges[~from_root] % vocabulary_size] = True

    def follow(self, nodes: Ints, words: Ints) -> tuple[Bools, Ints]:
        """Which of the nodes have an edge for their word, and the nodes to which those edges lead."""
        keys = nodes * self._vocabulary_size + words
        places = np.searchsorted(self._edges, keys).clip(max=len(self._edges) - 1)
        has_edge = self._edges[places] == keys
        return has_edge, self._children[places[has_edge]]
