"""The original sentence around a place in the corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Ints
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.store import tables
from kindof.engine.text.markers import END_ID
from kindof.engine.text.tokens import token_spans

_CONTEXT = 140  # characters kept on each side of the marked words
_LONGEST_SENTENCE = 20_000  # tokens; passages are shorter


@dataclass(frozen=True)
class Quote:
    before: str
    marked: str
    after: str
    source: str


class _Sentence(NamedTuple):
    text: str
    source: str
    length: int  # tokens, without the marker at its end


def quotes(corpus: Corpus, positions: Ints, lengths: Ints | int = 1) -> list[Quote]:
    """The sentence at each position, with `lengths` tokens marked from there on."""
    starts = [_sentence_start(corpus.tokens, position) for position in positions.tolist()]
    sentence_at = _read_sentences(corpus, starts)
    lengths = np.broadcast_to(lengths, len(starts))
    return [
        _quote(sentence_at[start], position - start, length, corpus.tokenised)
        for start, position, length in zip(starts, positions.tolist(), lengths.tolist(), strict=True)
    ]


def _sentence_start(tokens: Ints, position: int) -> int:
    earliest = max(position - _LONGEST_SENTENCE, 0)
    markers = np.flatnonzero(tokens[earliest:position] == END_ID)
    if not len(markers):
        return 0
    return earliest + int(markers[-1]) + 1


def _read_sentences(corpus: Corpus, starts: list[int]) -> dict[int, _Sentence]:
    """The sentences that start at these positions, by position."""
    wanted = ", ".join(str(start) for start in [-1, *starts])  # SQL allows no empty list
    sql = f"SELECT start, stop, text, source FROM sentences WHERE start IN ({wanted})"
    columns = tables.read(corpus.artifact.folder, sql)
    rows = zip(columns["start"], columns["stop"], columns["text"], columns["source"], strict=True)
    return {start: _Sentence(text, source, stop - start - 1) for start, stop, text, source in rows}


def _quote(sentence: _Sentence, first_token: int, length: int, tokenised: bool) -> Quote:
    text = sentence.text
    spans = token_spans(text, tokenised)
    if len(spans) != sentence.length:  # imported under other rules or Unicode tables, so no word can be singled out
        return Quote("", text, "", sentence.source)

    start = spans[first_token][0]
    end = spans[first_token + length - 1][1]
    return Quote(_shorten_start(text[:start]), text[start:end], _shorten_end(text[end:]), sentence.source)


def _shorten_start(text: str) -> str:
    if len(text) <= _CONTEXT:
        return text
    _, _, whole_words = text[-_CONTEXT:].partition(" ")
    return f"… {whole_words}"


def _shorten_end(text: str) -> str:
    if len(text) <= _CONTEXT:
        return text
    whole_words, _, _ = text[:_CONTEXT].rpartition(" ")
    return f"{whole_words} …"
