"""Turns passages into token ids and sentences.

A chunk is what lies between spaces: "(3.14)." is one chunk of four tokens. Text repeats itself, so each distinct chunk
is tokenised once. Each further occurrence costs one dictionary look-up and some array arithmetic.
"""

import itertools
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kindof.engine.arrays import Bools, Ints
from kindof.engine.text.markers import END, END_ID, FIRST_WORD_ID, UNKNOWN, UNKNOWN_ID
from kindof.engine.text.tokens import split_tokenised, tokenise

_PASSAGE_BREAK = "\0"  # a chunk of its own, after each passage
_PASSAGE_BREAK_ID = 0

# These match one chunk, and are in the syntax of Arrow's RE2.
_SENTENCE_START = r"^[\"'“‘(\[¿¡]*[\p{Lu}\p{Lo}]"  # Lo: letters of scripts that have no capitals
_SENTENCE_END = r"[.!?。\x{ff01}\x{ff1f}\x{61f}\x{964}][\"'”’)\]]*$"
_SMALL_LETTER = r"\p{Ll}"
_CAPITALS = r"[A-Z]{2}"
_ABBREVIATION = (
    r"^[^\pL\pN_]*([A-Z]\.|([A-Za-z]\.){2,}|(Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Op|Vol|vs|cf|al|ca|approx)\.)$"
)
# Most chunks are one plain word with marks around it. Arrow tokenises those, each mark as a token of its own.
_MARKS = '()[]",.;:!?'
_PLAIN_WORD = r'^[(\["]*[A-Za-z0-9]+(-[A-Za-z0-9]+)*[)\]",.;:!?]*$'
# An acronym is a noun, and so follows these. A word that is in capitals for emphasis, as in "you MUST", does not.
_ARTICLES = ("the", "The", "a", "A", "an", "An")
_BEFORE_A_NOUN = ("(", *_ARTICLES, "of", "with", "in", "on", "for", "from", "by", "as", "about", "against", "has")


@dataclass(frozen=True)
class Encoded:
    """One batch of passages, as tokens and sentences."""

    tokens: Ints  # ids of spellings, with END after each sentence
    sentence_starts: Ints  # positions in `tokens`
    sentence_passages: Ints  # which passage each sentence came from
    sentence_chunks: pa.LargeListArray
    before_a_noun: list[int]  # ids of the spellings that a noun is likely to follow

    def sentence_texts(self) -> pa.Array:
        chunks = self.sentence_chunks.cast(pa.large_list(pa.large_string()))
        return pc.binary_join(chunks, pa.scalar(" ", pa.large_string()))


def chunked(passages: Sequence[str]) -> pa.DictionaryArray:
    """The chunks of all passages, with a break after each passage. Arrow splits them without holding the GIL."""
    text = f" {_PASSAGE_BREAK} ".join([*passages, ""]).strip()
    chunks = pc.utf8_split_whitespace(pa.array([text], pa.large_string()))
    return chunks.flatten().dictionary_encode()


class Encoder:
    """Encodes batch after batch. `spellings` numbers the tokens in the order of their first use, case and all."""

    def __init__(self, tokenised: bool = False, exact_case: bool = False) -> None:
        """In a `tokenised` text, spaces part the tokens and each passage is a sentence.

        Without `exact_case`, a sentence that is all in capitals is read in lower case: "WHO WE ARE" has no acronym.
        """
        self._tokenised = tokenised
        self._exact_case = exact_case

        # Looking up a new key in either of these gives it the next id.
        markers = {END: END_ID, UNKNOWN: UNKNOWN_ID}
        self.spellings: dict[str, int] = defaultdict(itertools.count(FIRST_WORD_ID).__next__, markers)
        self._chunk_ids: dict[str, int] = defaultdict(itertools.count().__next__)

        # The tokens of chunk i are _chunk_tokens[_chunk_offsets[i] : _chunk_offsets[i + 1]].
        self._chunk_tokens = array("i")
        self._chunk_offsets = array("q", [0])
        # By chunk id: whether the chunk can end a sentence, and whether it can start one.
        self._can_end = np.zeros(0, bool)
        self._can_start = np.zeros(0, bool)
        # Likewise: whether it has a small letter, and whether it has capitals in a row.
        self._has_small_letter = np.zeros(0, bool)
        self._has_capitals = np.zeros(0, bool)

        self._ids_of(pa.array([_PASSAGE_BREAK]))  # first, so that it gets _PASSAGE_BREAK_ID

    def encode(self, texts: pa.DictionaryArray) -> Encoded:
        """Encode a batch that `chunked` has split."""
        chunks = self._ids_of(texts.dictionary)[texts.indices.to_numpy()]
        is_break = chunks == _PASSAGE_BREAK_ID
        is_text = ~is_break

        ends_sentence = self._sentence_ends(chunks, is_break)[is_text]
        passage_of_chunk = np.cumsum(is_break)[is_text]
        # Sentence i has the chunks from bounds[i] up to bounds[i + 1].
        bounds = np.concatenate([[0], np.flatnonzero(ends_sentence) + 1])
        first_chunks = bounds[:-1]

        text_chunks = texts.filter(is_text)
        chunk_ids = chunks[is_text]
        if not self._exact_case:
            in_headings = self._capitals_in_headings(chunk_ids, bounds)
            lower_case = pc.ascii_lower(text_chunks.take(in_headings).dictionary_decode()).dictionary_encode()
            chunk_ids[in_headings] = self._ids_of(lower_case.dictionary)[lower_case.indices.to_numpy()]

        tokens, tokens_before = self._expand(chunk_ids)
        markers_before = np.arange(len(first_chunks))
        return Encoded(
            tokens=np.insert(tokens, tokens_before[bounds[1:]], END_ID),
            sentence_starts=tokens_before[first_chunks] + markers_before,
            sentence_passages=passage_of_chunk[first_chunks],
            sentence_chunks=pa.LargeListArray.from_arrays(bounds, text_chunks),
            before_a_noun=[self.spellings[word] for word in _BEFORE_A_NOUN if word in self.spellings],
        )

    def _capitals_in_headings(self, chunks: Ints, bounds: Ints) -> Ints:
        """The places of the chunks in capitals, in sentences that have several of them and no small letter."""
        places = np.flatnonzero(self._has_capitals[chunks])
        sentences = np.searchsorted(bounds, places, "right") - 1
        has_small_letter = np.logical_or.reduceat(self._has_small_letter[chunks], bounds[:-1])
        has_several = np.bincount(sentences, minlength=len(has_small_letter)) > 1
        in_headings: Ints = places[(has_several & ~has_small_letter)[sentences]]
        return in_headings

    def _sentence_ends(self, chunks: Ints, is_break: Bools) -> Bools:
        """Whether each chunk is the last of its sentence."""
        next_can_start = np.roll(self._can_start[chunks], -1)
        ends_passage = np.roll(is_break, -1)
        return (self._can_end[chunks] & next_can_start) | ends_passage

    def _expand(self, chunks: Ints) -> tuple[Ints, Ints]:
        """The chunks' tokens end to end, and how many tokens come before each chunk and before the end."""
        offsets = np.frombuffer(self._chunk_offsets, np.int64)
        lengths = offsets[chunks + 1] - offsets[chunks]
        tokens_before = np.concatenate([[0], np.cumsum(lengths)])

        # A token's place in `_chunk_tokens` is its place in the result, shifted by an amount that its chunk shares.
        places = np.repeat(offsets[chunks] - tokens_before[:-1], lengths)
        places += np.arange(len(places))
        return np.frombuffer(self._chunk_tokens, np.int32)[places], tokens_before

    def _ids_of(self, distinct_chunks: pa.Array) -> Ints:
        """The id of each chunk. Chunks that no earlier batch had are tokenised here."""
        first_new_id = len(self._chunk_ids)
        ids = _look_up(self._chunk_ids, distinct_chunks)

        new_chunks = distinct_chunks.filter(ids >= first_new_id)
        self._add_tokens(new_chunks)
        self._add_marks(new_chunks)
        return ids

    def _add_tokens(self, new_chunks: pa.Array) -> None:
        tokens_by_chunk = _tokens_of(new_chunks, self._tokenised)
        lengths = tokens_by_chunk.value_lengths().to_numpy()
        ends = self._chunk_offsets[-1] + np.cumsum(lengths, dtype=np.int64)
        self._chunk_offsets.frombytes(ends.tobytes())

        tokens = tokens_by_chunk.flatten().dictionary_encode()
        ids = _look_up(self.spellings, tokens.dictionary).astype(np.int32)
        self._chunk_tokens.frombytes(ids[tokens.indices.to_numpy()].tobytes())

    def _add_marks(self, new_chunks: pa.Array) -> None:
        if self._tokenised:
            can_end = np.zeros(len(new_chunks), bool)
        else:
            can_end = _matching(new_chunks, _SENTENCE_END) & ~_matching(new_chunks, _ABBREVIATION)
        self._can_end = np.append(self._can_end, can_end)
        self._can_start = np.append(self._can_start, _matching(new_chunks, _SENTENCE_START))
        self._has_small_letter = np.append(self._has_small_letter, _matching(new_chunks, _SMALL_LETTER))
        self._has_capitals = np.append(self._has_capitals, _matching(new_chunks, _CAPITALS))


def _tokens_of(chunks: pa.Array, tokenised: bool) -> pa.ListArray:
    """A list of tokens for each chunk."""
    list_type = pa.list_(pa.large_string())
    if tokenised:
        return pa.array(map(split_tokenised, chunks.to_pylist()), list_type)

    is_plain = _matching(chunks, _PLAIN_WORD)
    spaced = chunks.filter(is_plain).cast(pa.large_string())
    for mark in _MARKS:
        spaced = pc.replace_substring(spaced, mark, f" {mark} ")
    plain_tokens = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))
    other_tokens = pa.array(map(tokenise, chunks.filter(~is_plain).to_pylist()), list_type)

    places = np.concatenate([np.flatnonzero(is_plain), np.flatnonzero(~is_plain)])
    return pa.concat_arrays([plain_tokens, other_tokens]).take(np.argsort(places, kind="stable"))


def _look_up(ids: dict[str, int], keys: pa.Array) -> Ints:
    return np.fromiter(map(ids.__getitem__, keys.to_pylist()), np.int64, len(keys))


def _matching(chunks: pa.Array, pattern: str) -> Bools:
    matches: Bools = pc.match_substring_regex(chunks, pattern).to_numpy(zero_copy_only=False)
    return matches
