"""Tells hard-wrapped prose from one item a line, and joins the former.

Wrapping leaves a mark that lists lack: a line that stops in mid-sentence had no room for the next word.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

from kindof.engine.reading.files import pieces

LONGEST_PASSAGE = 10_000  # characters, so also within the 10,000 tokens after which gensim drops the rest
_SAMPLE = 2000  # lines
_MARGINS = range(30, 201)
_NEARLY = 0.9  # fmt and people break a little early, to even the lines
_SENTENCE_END = re.compile(r"[.!?\u3002][\"')\]”’]*$")
_BROKEN_AT_HYPHEN = re.compile(r"(?<=\w-)\n(?!(?:and|or)\s)")  # but "pre- and postnatal"


def paragraphs(lines: Iterable[str], keep_lines: bool = False) -> Iterator[str]:
    """Paragraphs or lines, single-spaced, never empty, and no longer than LONGEST_PASSAGE."""
    rest = map(str.rstrip, lines)
    sample = list(islice(rest, _SAMPLE))
    margin = None if keep_lines else _margin(sample)
    for text in _joined(chain(sample, rest), margin) if margin else chain(sample, rest):
        spaced = " ".join(text.split()) if "  " in text or "\t" in text else text
        yield from filter(None, map(str.strip, pieces(spaced, LONGEST_PASSAGE)))


def _margin(lines: list[str]) -> int | None:
    """The width at which the lines were wrapped, if they were."""
    pairs = [(line, after) for line, after in pairwise(lines) if line and after]
    broken = [(line, after) for line, after in pairs if not _ends_sentence(line)]
    if not broken:
        return None
    # A high quantile rather than the maximum, since a long URL overruns any margin.
    usual = sorted(len(line) for line, _ in broken)[len(broken) * 9 // 10]
    margin = max(len(line) for line in lines if len(line) * _NEARLY <= usual)
    full = [after for line, after in broken if _reach(line, after) > margin * _NEARLY]
    # Titles of even length are full too, but each starts with a capital, or none ends a sentence.
    run_on = sum(not _starts_item(after) for after in full)
    is_prose = any(_ends_sentence(line) for line in lines) or any(not a and b for a, b in pairwise(lines[3:]))
    wrapped = len(full) >= max(0.7 * len(broken), 0.1 * len(pairs)) and 3 * run_on >= len(full)
    return margin if wrapped and is_prose and margin in _MARGINS else None


def _joined(lines: Iterable[str], margin: int) -> Iterator[str]:
    text = ""
    for line, after in pairwise(chain(lines, [""])):
        text += line.lstrip()
        if not (line and after and _runs_on(line, after, margin)):
            yield _unbroken(text)
            text = ""
            continue
        if len(text) > 2 * LONGEST_PASSAGE:
            *full, text = pieces(_unbroken(text), LONGEST_PASSAGE)
            yield from full
        text += "\n"


def _unbroken(text: str) -> str:
    return (_BROKEN_AT_HYPHEN.sub("", text) if "-\n" in text else text).replace("\n", " ")


def _runs_on(line: str, after: str, margin: int) -> bool:
    if _ends_sentence(line):
        return len(line) <= margin < _reach(line, after)
    return after.lstrip()[0].islower() or _reach(line, after) > margin * _NEARLY


def _reach(line: str, after: str) -> int:
    """How long the line would be with the next word on it."""
    word = after.split(maxsplit=1)[0]
    # Chinese and Japanese have no spaces, and break after any character.
    return len(line) + (1 if unicodedata.east_asian_width(word[0]) == "W" else 1 + len(word))


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-5:]))


def _starts_item(line: str) -> bool:
    first = line.lstrip()[0]
    return first.isupper() or not first.isalpha()
