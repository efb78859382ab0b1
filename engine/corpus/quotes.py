"""The original sentence around a place in the corpus."""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.store import tables
from kindof.engine.text.tokens import token_spans

_SIDE = 140  # characters kept on each side
_LONGEST_SENTENCE = 20_000  # tokens; passages are shorter


@dataclass(frozen=True)
class Quote:
    before: str
    marked: str
    after: str
    source: str


def quotes(corpus: Corpus, positions: Ints, lengths: Ints | int = 1) -> list[Quote]:
    """The sentences in which `lengths` tokens from each position are marked."""
    starts = [_sentence_start(corpus.tokens, position) for position in positions.tolist()]
    sql = f"SELECT start, stop, text, source FROM sentences WHERE start IN ({', '.join(map(str, [-1, *starts]))})"
    rows = {start: rest for start, *rest in zip(*tables.read(corpus.artifact.folder, sql).values(), strict=True)}
    found = []
    for position, length, start in zip(positions, np.broadcast_to(lengths, len(starts)), starts, strict=True):
        stop, text, source = rows[start]
        spans = token_spans(text, corpus.tokenised)
        if len(spans) != stop - start - 1:  # imported under other rules or Unicode tables, so no word can be marked
            spans = [(0, len(text))] * (stop - start)
        low, high = spans[position - start][0], spans[position - start + length - 1][1]
        before = text[:low] if low <= _SIDE else "… " + text[low - _SIDE : low].partition(" ")[2]
        after = text[high:] if len(text) - high <= _SIDE else text[high : high + _SIDE].rpartition(" ")[0] + " …"
        found.append(Quote(before, text[low:high], after, source))
    return found


def _sentence_start(tokens: Ints, position: int) -> int:
    low = max(position - _LONGEST_SENTENCE, 0)
    ends = np.flatnonzero(tokens[low:position] == 0)
    return low + int(ends[-1]) + 1 if len(ends) else 0
