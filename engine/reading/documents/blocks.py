"""What every format is read into: paragraphs, headings and cells, as clean text."""

import re
import unicodedata
from typing import NamedTuple

LONGEST_HEADING = 100  # characters, in a source
_LONGEST_TERM = 80  # characters
_WORDS_IN_TERM = 7
ENTRY = re.compile(r"(?:[^\s:.,;]+ ){0,4}[^\s:.,;]+(?::| [–—-]) \S")  # the start of "term: text"
_LETTER = re.compile(r"[^\W\d_]")
# Ligatures become letters. Soft hyphens, control characters and the bullets of symbol fonts are no text.
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\uf8ff\ufeff\ufffc-\uffff]")
_ADDRESS = re.compile(r"<?(?:(?:https?|ftp|file)://|www\.|mailto:)\S*[^\s.,;:)\]]")
_LATEX = re.compile(
    r"\$\$.{1,2000}?\$\$|\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]|\\begin\{([\w*]+)\}.{0,2000}?\\end\{\1\}"
    r"|\$(?=[^\s$])[^$\\^_]{0,200}[\\^_][^$]{0,200}(?<=\S)\$(?!\d)"
)
_EMPTY_BRACKETS = re.compile(r"[(\[](?:see|and|[ ,;])*[)\]]")
_EMPTIED_BRACKETS = re.compile(r" ?(?<!\w)" + _EMPTY_BRACKETS.pattern)  # not those of "print()"
_ATTRIBUTES = re.compile(r'(?:[\w:-]+="[^"]*" ?)+')  # which converters leave behind as text
_LEADERS = re.compile(r"(?:[.·_] ?){5}\s*(?:\d+|[ivxlc]+)$")  # of a table of contents
_NOTE_REFERENCE = re.compile(r"\[\^[\w-]+\]")
_BULLETS = "•◦▪▫■□●○‣∙·➢➤►✓ "
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_EXPONENT = re.compile(r"[-−–+]?\d+[-−–+]?")
_NOTE_MARK = re.compile(r"[\d*†‡§,–\- ]+|[\[(].{1,20}[\])]")
_TAKES_EXPONENT = re.compile(r"(?:^|\s|(?<![\w.])(?:10|\w|[kcmnd]m|ft|mc|mol|yr))$")  # 10⁸, km², ¹⁴C


class Block(NamedTuple):
    text: str
    place: str = ""  # its page, slide or heading
    defines: str = ""  # as in `Passage`
    emphasised: tuple[str, ...] = ()
    level: int = 0  # of a heading, from 1


def clean(text: str) -> str:
    """Single-spaced text without web addresses, formulas or bullets. Empty if no prose is left."""
    if not text.isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", text).split())
    if not text.isascii() and not unicodedata.is_normalized("NFKC", text):
        text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), text)
        text = unicodedata.normalize("NFC", text)
    text = text.strip()

    # Looking for a character is much quicker than a search that finds nothing.
    if "://" in text or "www." in text or "mailto:" in text:
        text = " ".join(_ADDRESS.sub("", text).split())
    if "\\" in text or "$" in text:
        text = " ".join(_LATEX.sub(" ", text).split())
    if "[^" in text:
        text = _NOTE_REFERENCE.sub("", text)
    if ("(" in text or "[" in text) and _EMPTY_BRACKETS.search(text):
        text = _EMPTIED_BRACKETS.sub("", text)
    if text.endswith('"') and _ATTRIBUTES.fullmatch(text):
        return ""
    if not _LETTER.search(text) or is_contents_line(text):
        return ""
    return text.lstrip(_BULLETS)


def is_contents_line(text: str) -> bool:
    return text[-1:] in "0123456789ivxlc" and bool(_LEADERS.search(text[-24:]))


def paragraph_blocks(text: str, spans: list[str], place: str) -> list[Block]:
    """A paragraph with its emphasised spans, as clean blocks. Any line end in it is one that its author typed."""
    lines = _unbroken(text) if "\n" in text else [text]
    emphasised = short_phrases([part for span in spans for part in span.split("\n")]) if spans else ()
    return [
        Block(line, place, "", tuple(phrase for phrase in emphasised if phrase in line) if spans else ())
        for line in map(clean, lines)
        if line
    ]


def _unbroken(text: str) -> list[str]:
    """Text that its author broke into lines, joined only in mid-sentence: breaks also set out lists and glossaries."""
    first, *lines = text.split("\n")
    joined = [first]
    for line in lines:
        goes_on = line.lstrip()[:1].islower() or joined[-1].rstrip().endswith(",")
        if goes_on and not ENTRY.match(line.strip()):
            joined[-1] += " " + line
        else:
            joined.append(line)
    return joined


def is_short(text: str) -> bool:
    """Whether the text is short enough to be a term."""
    return 0 < len(text) <= _LONGEST_TERM and text.count(" ") < _WORDS_IN_TERM


def short_phrases(spans: list[str]) -> tuple[str, ...]:
    """Those emphasised spans that could be terms, each once."""
    phrases = (clean(span).strip(' .,:;–—-“”"') for span in spans)
    return tuple(dict.fromkeys(phrase for phrase in phrases if len(phrase) > 1 and is_short(phrase)))


def superscript(before: str, raised: str) -> str:
    """What to write for raised text: an exponent stays raised, and a footnote's mark is dropped."""
    raised = raised.strip()
    if _EXPONENT.fullmatch(raised) and (not raised.isdigit() or _TAKES_EXPONENT.search(before[-8:])):
        return raised.translate(_RAISED)
    return "" if _NOTE_MARK.fullmatch(raised) else raised
