"""What a token is, and the one spelling by which terms and candidates are matched."""

import unicodedata

import regex

from kindof.engine.text.markers import END, UNKNOWN

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d]*"  # Persian and Indic words hold joiners
_TOKEN = regex.compile(
    rf"""
    (?:\p{{L}}\.){{2,}}                                     # e.g., U.S.
    | \d+(?:[.,]\d+)+(?![\p{{L}}\p{{N}}])                   # 3.14
    | '[sS]\b                                               # the possessive is a token of its own
    | {_LETTERS} (?:(?:[-&]|'(?![sS]\b)){_LETTERS})*        # HIV-1, R&B, don't
      (?:(?:\+\+?|\#)(?![\p{{L}}\p{{N}}]))?                 # C++, CD4+, F#
    | \X
    """,
    regex.VERBOSE,
)
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
_PLAIN_FORMS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011_", "''\"\"-- ", _INVISIBLE)
# Typeset text writes "HIV-1" with an en dash or a minus sign. Between two numbers it is a range.
_DASH_AS_HYPHEN = regex.compile(r"[\u2012\u2013\u2212](?:(?<=\p{L}.)(?=[\p{L}\p{N}])|(?<=\p{N}.)(?=\p{L}))")
_CLOSING_QUOTES = dict(zip("'\"`\u201e\u201a«»\u300c\u300e", "'\"`\"'»«\u300d\u300f", strict=True))
_NUMBER = regex.compile(r"[\d.,-]+(?:s|st|nd|rd|th)?[+#]*")
_LETTER = regex.compile(r"\p{L}")
# Letters of a script that is written without spaces between words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+")


def _plain(text: str) -> str:
    if text.isascii():
        return text.replace("_", " ")
    plain: str = _DASH_AS_HYPHEN.sub("-", unicodedata.normalize("NFKC", text).translate(_PLAIN_FORMS))
    return plain


def tokenise(text: str) -> list[str]:
    """Words and punctuation marks, in their own case."""
    if text.isascii():  # most chunks are a plain word, perhaps with one mark after it
        if text.isalnum():
            return [text]
        if text[:-1].isalnum() and text[-1] in ",.;:)":
            return [text[:-1], text[-1]]
    return [token for token in _TOKEN.findall(_plain(text)) if not token.isspace()]


def as_given(text: str) -> list[str]:
    """The tokens of a text that is tokenised already. One that looks like a marker is split all the same."""
    return [token for chunk in text.split() for token in (tokenise(chunk) if _is_marker(chunk) else [chunk])]


def _is_marker(chunk: str) -> bool:
    return chunk.lower() in (END, UNKNOWN)


def token_spans(text: str, tokenised: bool = False) -> list[tuple[int, int]]:
    """Where each token stands in a text of single spaces. Where normalising changes a length, its whole chunk."""
    spans, start = [], 0
    for chunk in text.split(" "):
        plain = _plain(chunk)
        found = [match.span() for match in _TOKEN.finditer(plain) if not match[0].isspace()]
        in_place = len(plain) == len(chunk) and (chunk.isascii() or all(len(_plain(one)) == 1 for one in chunk))
        exact = found if in_place else [(0, len(chunk))] * len(found)
        exact = [(0, len(chunk))] if tokenised and not _is_marker(chunk) else exact
        spans += [(start + low, start + high) for low, high in exact]
        start += len(chunk) + 1
    return spans


def normalise(term: str) -> str:
    """Lower case, one Unicode form, single spaces, no enclosing quotes."""
    plain = " ".join(_plain(term).lower().split())
    start, end = 0, len(plain) - 1
    while start < end and _CLOSING_QUOTES.get(plain[start]) == plain[end]:
        start += 1 + (plain[start + 1] == " ")
        end -= 1 + (plain[end - 1] == " ")
    return plain[start : end + 1]


def is_word(token: str) -> bool:
    """False for markers, numbers and punctuation, which are never offered as candidates."""
    return bool(_LETTER.search(token)) and token[0] not in "<'" and not _NUMBER.fullmatch(token)
