"""Tells hard-wrapped prose from one item a line, and joins the lines of the former into paragraphs.

Wrapping leaves a mark that lists lack: a line that stops in mid-sentence had no room for the next word.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from kindof.engine.reading.files import pieces

LONGEST_PASSAGE = 10_000  # characters, so also within the 10,000 tokens after which gensim drops the rest
_SAMPLED_LINES = 2000  # from the start of the text, to tell whether it is wrapped
_TITLE_LINES = 3  # an empty line among these may only set off a title
_MARGINS = range(30, 201)  # the widths at which text is ever wrapped
_NEARLY = 0.9  # of the margin counts as a full line: fmt and people break a little early, to even the lines
# In wrapped text, the full lines that stop in mid-sentence are at least these shares
_FULL_SHARE_OF_BROKEN = 0.7  # of the lines that stop in mid-sentence,
_FULL_SHARE_OF_ALL = 0.1  # and of all the lines that another follows.
_SENTENCE_END = re.compile(r"[.!?\u3002][\"')\]”’]*$")
_LONGEST_SENTENCE_END = 5  # characters: the stop, then closing quotes and brackets
_BROKEN_AT_HYPHEN = re.compile(r"(?<=\w-)\n(?!(?:and|or)\s)")  # but not "pre- and postnatal"


def paragraphs(lines: Iterable[str], keep_lines: bool = False) -> Iterator[str]:
    """The paragraphs of wrapped text, else its lines: single-spaced, never empty, at most LONGEST_PASSAGE long."""
    stripped = map(str.rstrip, lines)
    sample = list(islice(stripped, _SAMPLED_LINES))
    margin = None if keep_lines else _wrapping_margin(sample)

    texts: Iterable[str] = chain(sample, stripped)
    if margin is not None:
        texts = _join_wrapped(texts, margin)

    for text in texts:
        if "  " in text or "\t" in text:
            text = " ".join(text.split())
        for piece in pieces(text, LONGEST_PASSAGE):
            passage = piece.strip()
            if passage:
                yield passage


def _wrapping_margin(lines: list[str]) -> int | None:
    """The width at which the lines were wrapped, or None if they were not."""
    neighbours = [(line, next_line) for line, next_line in pairwise(lines) if line and next_line]
    broken = [(line, next_line) for line, next_line in neighbours if not _ends_sentence(line)]
    if not broken:
        return None

    # The ninth decile rather than the maximum, since a long URL overruns any margin.
    lengths = sorted(len(line) for line, _ in broken)
    usual_length = lengths[len(lengths) * 9 // 10]
    margin = max(len(line) for line in lines if len(line) * _NEARLY <= usual_length)
    if margin not in _MARGINS:
        return None

    after_full_lines = [next_line for line, next_line in broken if _is_full(line, next_line, margin)]
    if len(after_full_lines) < max(_FULL_SHARE_OF_BROKEN * len(broken), _FULL_SHARE_OF_ALL * len(neighbours)):
        return None

    # Titles of even length are full lines too, but each starts with a capital, or none ends a sentence.
    continuations = sum(not _starts_item(line) for line in after_full_lines)
    a_third_continue = 3 * continuations >= len(after_full_lines)
    return margin if a_third_continue and _has_sentences_or_paragraphs(lines) else None


def _has_sentences_or_paragraphs(lines: list[str]) -> bool:
    if any(_ends_sentence(line) for line in lines):
        return True
    return any(not line and next_line for line, next_line in pairwise(lines[_TITLE_LINES:]))


def _join_wrapped(lines: Iterable[str], margin: int) -> Iterator[str]:
    """Each paragraph as one line. A very long one comes in pieces, so that it is never held whole."""
    paragraph = ""
    for line, next_line in pairwise(chain(lines, [""])):
        paragraph += line.lstrip()
        if line and next_line and _runs_on(line, next_line, margin):
            if len(paragraph) > 2 * LONGEST_PASSAGE:
                *full_pieces, paragraph = pieces(_as_one_line(paragraph), LONGEST_PASSAGE)
                yield from full_pieces
            paragraph += "\n"
        else:
            yield _as_one_line(paragraph)
            paragraph = ""


def _as_one_line(paragraph: str) -> str:
    if "-\n" in paragraph:
        paragraph = _BROKEN_AT_HYPHEN.sub("", paragraph)
    return paragraph.replace("\n", " ")


def _runs_on(line: str, next_line: str, margin: int) -> bool:
    """Whether the next line belongs to the same paragraph."""
    if _ends_sentence(line):
        return len(line) <= margin < _length_with_next_word(line, next_line)
    return next_line.lstrip()[0].islower() or _is_full(line, next_line, margin)


def _is_full(line: str, next_line: str, margin: int) -> bool:
    return _length_with_next_word(line, next_line) > margin * _NEARLY


def _length_with_next_word(line: str, next_line: str) -> int:
    word = next_line.split(maxsplit=1)[0]
    # Chinese and Japanese have no spaces, and break after any character.
    if unicodedata.east_asian_width(word[0]) == "W":
        return len(line) + 1
    return len(line) + 1 + len(word)


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-_LONGEST_SENTENCE_END:]))


def _starts_item(line: str) -> bool:
    """Whether the line starts as an item of a list would: with a capital, a number or a bullet."""
    first = line.lstrip()[0]
    return first.isupper() or not first.isalpha()
