"""Passages to token ids and sentences.

Text repeats itself, so each distinct space-delimited chunk is tokenised once. All that is done for
each occurrence is one dictionary look-up and array arithmetic.
"""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kindof.engine.arrays import Ints
from kindof.engine.text.markers import END, UNKNOWN
from kindof.engine.text.tokens import as_given, tokenise

_PASSAGE_BREAK = "\0"
# In the syntax of Arrow's RE2.
_SENTENCE_START = r"^[\"'“‘(\[¿¡]*[\p{Lu}\p{Lo}]"  # Lo: letters of scripts that have no capitals
_SENTENCE_END = r"[.!?。\x{ff01}\x{ff1f}\x{61f}\x{964}][\"'”’)\]]*$"
_ABBREVIATION = (
    r"^[^\pL\pN_]*([A-Z]\.|([A-Za-z]\.){2,}|(Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Op|Vol|vs|cf|al|ca|approx)\.)$"
)


@dataclass(frozen=True)
class Encoded:
    tokens: Ints  # ids of spellings, with END after each sentence
    sentence_starts: Ints  # positions in `tokens`
    sentence_passages: Ints  # which passage each sentence came from
    sentence_chunks: pa.LargeListArray

    def sentence_texts(self) -> pa.Array:
        chunks = self.sentence_chunks.cast(pa.large_list(pa.large_string()))
        return pc.binary_join(chunks, pa.scalar(" ", pa.large_string()))


def chunked(passages: Sequence[str]) -> pa.DictionaryArray:
    """The chunks of all passages, with a break after each. Arrow does this without holding the GIL."""
    marked = pa.array([f" {_PASSAGE_BREAK} ".join([*passages, ""]).strip()], pa.large_string())
    return pc.utf8_split_whitespace(marked).flatten().dictionary_encode()


class Encoder:
    def __init__(self, tokenised: bool = False) -> None:
        """In a `tokenised` text spaces part the tokens, and each passage is a sentence."""
        self._tokenised = tokenised
        self.spellings: dict[str, int] = defaultdict(itertools.count(2).__next__, {END: 0, UNKNOWN: 1})
        self._chunks: dict[str, int] = defaultdict(itertools.count().__next__)
        self._tokens = array("i")  # of all chunks, end to end
        self._offsets = array("q", [0])
        self._can_end = self._can_start = np.zeros(0, bool)
        self._number(pa.array([_PASSAGE_BREAK]))

    def encode(self, texts: pa.DictionaryArray) -> Encoded:
        """`texts` come from `chunked`."""
        chunks = self._number(texts.dictionary)[texts.indices.to_numpy()]

        is_break = chunks == 0
        is_last = self._can_end[chunks] & np.roll(self._can_start[chunks], -1)
        is_last = (is_last | np.roll(is_break, -1))[~is_break]
        passage_of = np.cumsum(is_break)[~is_break]
        chunks = chunks[~is_break]
        bounds = np.concatenate([[0], np.flatnonzero(is_last) + 1])

        offsets = np.frombuffer(self._offsets, np.int64)
        lengths = offsets[chunks + 1] - offsets[chunks]
        before = np.concatenate([[0], np.cumsum(lengths)])
        tokens = np.frombuffer(self._tokens, np.int32)[
            np.repeat(offsets[chunks] - before[:-1], lengths) + np.arange(before[-1])
        ]
        return Encoded(
            tokens=np.insert(tokens, before[bounds[1:]], 0),
            sentence_starts=before[bounds[:-1]] + np.arange(len(bounds) - 1),
            sentence_passages=passage_of[bounds[:-1]],
            sentence_chunks=pa.LargeListArray.from_arrays(bounds, texts.filter(~is_break)),
        )

    def _number(self, distinct: pa.Array) -> Ints:
        """The chunks' ids. Those that are new get tokenised."""
        known = len(self._chunks)
        ids = np.fromiter(map(self._chunks.__getitem__, distinct.to_pylist()), np.int64, len(distinct))
        new = distinct.filter(ids >= known)
        tokens = list(map(as_given if self._tokenised else tokenise, new.to_pylist()))
        self._offsets.extend(itertools.accumulate(map(len, tokens), initial=self._offsets.pop()))
        self._tokens.extend(map(self.spellings.__getitem__, itertools.chain.from_iterable(tokens)))
        ends, abbreviates, starts = (
            pc.match_substring_regex(new, pattern).to_numpy(zero_copy_only=False)
            for pattern in (_SENTENCE_END, _ABBREVIATION, _SENTENCE_START)
        )
        self._can_end = np.append(self._can_end, ends & ~abbreviates & (not self._tokenised))
        self._can_start = np.append(self._can_start, starts)
        return ids
