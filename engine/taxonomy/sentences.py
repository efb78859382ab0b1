"""Sentences that help to judge a proposed parent: those in which it stands nearest to the term."""

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.quotes import Quote, quotes

_QUOTED = 3
_REACH = 12  # tokens


def supporting(corpus: Corpus, term: str, parent: str) -> tuple[list[Quote], list[Quote]]:
    """Sentences with both, marked from one to the other, and then, to make up the number, with the term alone."""
    (own, length), (other, other_length) = _places(corpus, term), _places(corpus, parent)
    if not len(own):
        return [], []
    other = np.setdiff1d(other, own[:, None] + np.arange(length))  # "belt" in "seat belt" shows nothing
    spans: dict[int, int] = {}
    if len(other):
        sides = np.searchsorted(other, own - other_length, "right") - 1, np.searchsorted(other, own + length)
        starts, others = np.tile(own, 2), other[np.concatenate(sides).clip(0, len(other) - 1)]
        lows, highs = np.minimum(starts, others), np.maximum(starts + length, others + other_length)
        gaps = highs - lows - length - other_length
        near = np.flatnonzero((gaps >= 0) & (gaps <= _REACH))
        for place in near[np.argsort(np.abs(gaps[near] - 2.1), kind="stable")]:  # as in "X is a Y" or "Y such as X"
            if len(spans) == _QUOTED:
                break
            within_a_sentence = corpus.tokens[lows[place] : highs[place]].all()
            if within_a_sentence and all(abs(lows[place] - low) > 2 * _REACH for low in spans):
                spans.setdefault(int(lows[place]), int(highs[place] - lows[place]))
    rest = (
        place for place in own[:: len(own) // 6 + 1].tolist() if all(abs(place - low) > 2 * _REACH for low in spans)
    )
    alone = list(rest)[: _QUOTED - len(spans)]
    found = quotes(
        corpus, np.array([*spans, *alone], np.int64), np.array([*spans.values(), *[length] * len(alone)], np.int64)
    )
    return found[: len(spans)], found[len(spans) :]


def _places(corpus: Corpus, term: str) -> tuple[Ints, int]:
    forms = corpus.inflections(term)
    found = np.sort(np.concatenate([np.zeros(0, np.int64), *map(corpus.positions, forms)]))
    return found, max(map(len, map(corpus.encode, forms)), default=0)
