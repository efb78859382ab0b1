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
    | \X                                                    # any other character, with its accents
    """,
    regex.VERBOSE,
)
# The soft hyphen, zero-width spaces and marks of direction.
_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
# Curly quotes become straight, hyphens ASCII, and underscores spaces.
_PLAIN_FORMS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2011_", "''\"\"-- ", _INVISIBLE)
# Typeset text writes "HIV-1" with an en dash or a minus sign. Between two numbers it is a range.
_DASH_AS_HYPHEN = regex.compile(r"[\u2012\u2013\u2212](?:(?<=\p{L}.)(?=[\p{L}\p{N}])|(?<=\p{N}.)(?=\p{L}))")
# Opening quotation mark -> closing one.
_CLOSING_QUOTES = dict(zip("'\"`\u201e\u201a«»\u300c\u300e", "'\"`\"'»«\u300d\u300f", strict=True))
_NUMBER = regex.compile(r"[\d.,-]+(?:s|st|nd|rd|th)?[+#]*")
_LETTER = regex.compile(r"\p{L}")
# Letters of a script that is written without spaces between words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+")


def tokenise(text: str) -> list[str]:
    """The text's words and punctuation marks, with their case kept."""
    if text.isascii():  # a fast path: most calls bring one plain word, perhaps with a mark after it
        if text.isalnum():
            return [text]
        if text[:-1].isalnum() and text[-1] in ",.;:)":
            return [text[:-1], text[-1]]
    return [token for token in _TOKEN.findall(_plain(text)) if not token.isspace()]


def split_tokenised(text: str) -> list[str]:
    """The tokens of a text that is tokenised already. A token that could pass for a marker is split all the same."""
    tokens = []
    for chunk in text.split():
        if _is_marker(chunk):
            tokens += tokenise(chunk)
        else:
            tokens.append(chunk)
    return tokens


def token_spans(text: str, tokenised: bool = False) -> list[tuple[int, int]]:
    """The start and end of each token, in characters, in a text whose chunks are parted by single spaces."""
    spans = []
    offset = 0
    for chunk in text.split(" "):
        if tokenised and not _is_marker(chunk):
            spans.append((offset, offset + len(chunk)))
        else:
            spans += [(offset + start, offset + end) for start, end in _spans_in_chunk(chunk)]
        offset += len(chunk) + 1
    return spans


def normalise(term: str) -> str:
    """The term in lower case and one Unicode form, with single spaces and no enclosing quotes."""
    plain = " ".join(_plain(term).lower().split())

    # Indices move inwards, since slicing off each pair of quotes would take quadratic time.
    first = 0
    last = len(plain) - 1
    while first < last and _CLOSING_QUOTES.get(plain[first]) == plain[last]:
        first += 2 if plain[first + 1] == " " else 1
        last -= 2 if plain[last - 1] == " " else 1
    return plain[first : last + 1]


def is_word(token: str) -> bool:
    """False for markers, numbers and punctuation, which are never offered as candidates."""
    if token.isascii() and token.isalpha():  # a fast path, which most tokens take
        return True
    return bool(_LETTER.search(token)) and token[0] not in "<'" and not _NUMBER.fullmatch(token)


def _plain(text: str) -> str:
    """The text in Unicode's NFKC form, without typographic variants and invisible characters."""
    if text.isascii():
        return text.replace("_", " ")
    composed = unicodedata.normalize("NFKC", text)
    plain: str = _DASH_AS_HYPHEN.sub("-", composed.translate(_PLAIN_FORMS))
    return plain


def _is_marker(chunk: str) -> bool:
    return chunk.lower() in (END, UNKNOWN)


def _spans_in_chunk(chunk: str) -> list[tuple[int, int]]:
    """Tokens are found in the chunk's plain form. Where that shifts any character, each token spans the whole chunk."""
    plain = _plain(chunk)
    spans = [match.span() for match in _TOKEN.finditer(plain) if not match[0].isspace()]
    if chunk.isascii():
        return spans
    if len(plain) == len(chunk) and all(len(_plain(character)) == 1 for character in chunk):
        return spans
    return [(0, len(chunk))] * len(spans)
