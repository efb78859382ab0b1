"""Passages to token ids and sentences.

Text repeats itself, so each distinct space-delimited chunk is tokenised once. All that is done for
each occurrence is one dictionary look-up and array arithmetic.
"""

import itertools
import re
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
_SENTENCE_END = re.compile(r"[.!?。][\"'”’)\]]*$")
_ABBREVIATION = re.compile(
    r"\W*(?:[A-Z]\.|(?:[A-Za-z]\.){2,}|(?:Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Op|Vol|vs|cf|al|ca|approx)\.)"
)


@dataclass(frozen=True)
class Encoded:
    tokens: Ints  # ids of spellings, with END after each sentence
    sentence_starts: Ints  # positions in `tokens`
    sentence_passages: Ints  # which passage each sentence came from
    sentence_texts: pa.Array


class Encoder:
    def __init__(self, tokenised: bool = False) -> None:
        """In a `tokenised` text spaces part the tokens, and each passage is a sentence."""
        self._tokenised = tokenised
        self.spellings: dict[str, int] = defaultdict(itertools.count(2).__next__, {END: 0, UNKNOWN: 1})
        self._chunks: dict[str, int] = {}
        self._tokens = array("i")  # of all chunks, end to end
        self._offsets = array("q", [0])
        self._can_end = array("b")
        self._can_start = array("b")
        self._learn(_PASSAGE_BREAK)

    def encode(self, passages: Sequence[str]) -> Encoded:
        marked = pa.array([f" {_PASSAGE_BREAK} ".join([*passages, ""]).strip()], pa.large_string())
        texts = pc.utf8_split_whitespace(marked).flatten()
        distinct = texts.dictionary_encode()
        known = self._chunks
        ids = [known[chunk] if chunk in known else self._learn(chunk) for chunk in distinct.dictionary.to_pylist()]
        chunks = np.array(ids)[distinct.indices.to_numpy()]

        is_break = chunks == 0
        is_last = np.frombuffer(self._can_end, bool)[chunks] & np.roll(np.frombuffer(self._can_start, bool)[chunks], -1)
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
        sentences = pa.LargeListArray.from_arrays(bounds, texts.filter(~is_break))
        return Encoded(
            tokens=np.insert(tokens, before[bounds[1:]], 0),
            sentence_starts=before[bounds[:-1]] + np.arange(len(bounds) - 1),
            sentence_passages=passage_of[bounds[:-1]],
            sentence_texts=pc.binary_join(sentences, pa.scalar(" ", pa.large_string())),
        )

    def _learn(self, chunk: str) -> int:
        self._tokens.extend(map(self.spellings.__getitem__, as_given(chunk) if self._tokenised else tokenise(chunk)))
        self._offsets.append(len(self._tokens))
        self._can_end.append(not self._tokenised and not chunk[-1].isalnum() and _ends_sentence(chunk))
        self._can_start.append(chunk.lstrip("\"'“‘([¿¡")[:1].isupper())
        self._chunks[chunk] = len(self._chunks)
        return self._chunks[chunk]


def _ends_sentence(chunk: str) -> bool:
    return bool(_SENTENCE_END.search(chunk)) and not _ABBREVIATION.fullmatch(chunk)
