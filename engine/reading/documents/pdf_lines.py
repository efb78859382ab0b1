"""A PDF's lines of text, with their places and type. PDFium is asked about lines and words, never every letter."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from kindof.engine.reading.documents.blocks import superscript
from kindof.engine.reading.documents.glossaries import announces_glossary
from kindof.engine.reading.documents.refusals import DAMAGED, LOCKED, RefusalError

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")
_WORD = re.compile(r"[^\W\d_]{2,}")
_FIGURES = re.compile(r"[-−–]?\d[\d,–]*(?<=\d)|[*†‡]")
_OPENS_NOTE = re.compile(r" |\w{3}")  # after a raised number, unlike the C of ¹⁴C
_ADDRESS_SIGNS = re.compile(r"[/_#=%]|\.\w")
_SPACES = re.compile(r" +")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|obli|-it$|cmti|sfti", re.IGNORECASE)
_TYPEWRITER = re.compile(rb"courier|mono(?!type)|consol|menlo|cmtt|sftt", re.IGNORECASE)
_WORDS_IN_TERM = 6
_NAME_BYTES = 128
# Distances are in ems: multiples of the size of the type.
_RAISED = 0.15
_NEXT_LINE = 0.85
_COLUMN_GAP = 1.8  # from the start of one word's last letter to the next word


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float  # from the foot of the page
    size: float
    emphasised: list[str]
    is_bold: bool = False  # throughout
    is_typewritten: bool = False
    in_glossary: bool = False
    term: str = ""  # in a column of its own to the left, in a glossary


def pages_of_lines(content: bytes) -> list[list[Line]]:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        raise RefusalError(LOCKED if is_locked else DAMAGED) from None

    pages = []
    reader = _Reader()
    with document:
        for page in document:
            pages.append(reader.read(page.get_textpage()))
            page.close()
    return pages


def _unchecked(function: Any) -> Callable[..., Any]:
    """The same function of PDFium, without the conversion of arguments that takes most of a call's time."""
    bare = type(function)(ctypes.cast(function, ctypes.c_void_p).value)
    bare.restype = function.restype
    return bare  # type: ignore[no-any-return]


_font_info = _unchecked(pdfium.FPDFText_GetFontInfo)
_font_size = _unchecked(pdfium.FPDFText_GetFontSize)
_char_origin = _unchecked(pdfium.FPDFText_GetCharOrigin)
_char_matrix = _unchecked(pdfium.FPDFText_GetMatrix)


@lru_cache(1024)
def _style(font_name: bytes) -> str:
    """ "b" for bold, "i" for italic, "t" for typewriter, else a space."""
    if _BOLD.search(font_name):
        return "b"
    if _ITALIC.search(font_name):
        return "i"
    return "t" if _TYPEWRITER.search(font_name) else " "


class _Reader:
    def __init__(self) -> None:
        self._x = ctypes.c_double()
        self._y = ctypes.c_double()
        self._point = (ctypes.byref(self._x), ctypes.byref(self._y))
        self._matrix = pdfium.FS_MATRIX()
        self._name = ctypes.create_string_buffer(_NAME_BYTES)
        self._direction = (1.0, 0.0)  # of the line in hand, since pages and tables may lie on their side
        self._glossary_size = 0.0  # of the type of a glossary's heading, while in one
        self._page: Any = None
        self._text = ""

    def read(self, page: pypdfium2.PdfTextPage) -> list[Line]:
        self._page = page.raw
        self._text = page.get_text_range()
        if len(self._text) != page.count_chars():  # so places in the text are not PDFium's
            codes = (pdfium.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
            self._text = "".join(chr(min(code, 0x10FFFF)) for code in codes).replace("\x02", HYPHEN)

        lines: list[Line] = []
        for line in self._lines():
            if lines and _is_beside(lines[-1], line):
                _extend(lines[-1], line)
            elif lines and _continues_address(lines[-1], line):
                rest_of_address, _, line.text = line.text.partition(" ")
                lines[-1].text += rest_of_address
                if line.text:
                    lines.append(line)
            else:
                lines.append(line)
        return lines

    def _lines(self) -> Iterator[Line]:
        match = _LINE.search(self._text)
        while match:
            line, end = self._line(match.start(), match.end())
            yield line
            match = _LINE.search(self._text, end)

    def _line(self, start: int, end: int) -> tuple[Line, int]:
        """The line that starts here, and its end. PDFium's own end is at times that of a later line."""
        words = [word.span() for word in _WORD.finditer(self._text, start, end)]
        typical = words[len(words) // 2][0] if words else start
        size = self._measure(typical)
        left, first_baseline = self._origin(start)
        right, last_baseline = self._origin(end - 1)
        if abs(first_baseline - last_baseline) > _NEXT_LINE * size:
            for space in _SPACES.finditer(self._text, start, end):
                if abs(first_baseline - self._origin(space.end())[1]) > _NEXT_LINE * size:
                    return self._line(start, space.start())

        is_level = first_baseline == last_baseline and self._text[start].isalpha()
        baseline = first_baseline if is_level else self._origin(typical)[1]
        right += size / 2
        text = self._without_note_marks(start, end, baseline + _RAISED * size)
        line = Line(text, left, right, baseline, size, [])
        self._add_styles(line, words)

        if announces_glossary(text):
            self._glossary_size = size
        elif size > self._glossary_size * 1.02:
            self._glossary_size = 0.0
        elif self._glossary_size:
            line.in_glossary = True
            self._split_off_term(line, start, end)
        return line, end

    def _measure(self, index: int) -> float:
        """The size of a letter's type. Its direction becomes that of the line."""
        _char_matrix(self._page, index, ctypes.byref(self._matrix))
        matrix = self._matrix
        width = math.hypot(matrix.a, matrix.b) or 1.0
        self._direction = (matrix.a / width, matrix.b / width)
        size: float = abs(_font_size(self._page, index) * (matrix.a * matrix.d - matrix.b * matrix.c)) / width
        return round(size, 1) or 1.0

    def _origin(self, index: int) -> tuple[float, float]:
        _char_origin(self._page, index, *self._point)
        x, y = self._x.value, self._y.value
        cosine, sine = self._direction
        return x * cosine + y * sine, y * cosine - x * sine

    def _without_note_marks(self, start: int, end: int, raised_above: float) -> str:
        text = ""
        for figures in _FIGURES.finditer(self._text, start, end):
            first = figures.end()
            while first > figures.start() and self._origin(first - 1)[1] > raised_above:
                first -= 1
            if first < figures.end():
                text += self._text[start:first]
                opens_note = not text and _OPENS_NOTE.match(self._text, figures.end())
                text += "• " if opens_note else superscript(text, self._text[first : figures.end()])
                start = figures.end()
        return text + self._text[start:end]

    def _add_styles(self, line: Line, words: list[tuple[int, int]]) -> None:
        page, name = self._page, self._name
        styles = "".join(
            [_style(name.value) if _font_info(page, at, name, _NAME_BYTES, None) else " " for at, _ in words]
        )
        if styles.strip():
            line.is_bold = not styles.strip("b")
            line.is_typewritten = not styles.strip("t")
            for run in re.finditer("b+|i+", styles):
                span = self._text[words[run.start()][0] : words[run.end() - 1][1]]
                line.emphasised.append(span + ")" * (span.count("(") > span.count(")")))

    def _split_off_term(self, line: Line, start: int, end: int) -> None:
        spaces = list(_SPACES.finditer(self._text, start, end))[:_WORDS_IN_TERM]
        gaps = [self._origin(space.end())[0] - self._origin(space.start() - 1)[0] for space in spaces]
        for space, gap in zip(spaces, gaps, strict=True):
            term = self._text[start : space.start()]
            is_wide = gap > _COLUMN_GAP * line.size and (len(gaps) == 1 or gap > min(gaps) + line.size)
            if is_wide and _WORD.search(term) and line.text.startswith(term):
                line.term = term
                line.text = line.text[len(term) :].lstrip()
                line.left = self._origin(space.end())[0]
                return


def _is_beside(line: Line, piece: Line) -> bool:
    """PDFium starts a new line at raised and lowered text."""
    size = max(line.size, piece.size)
    return abs(line.baseline - piece.baseline) < 0.6 * size and -size / 2 < piece.left - line.right < size


def _continues_address(line: Line, next_line: Line) -> bool:
    """Whether a web address was broken here. Its second half would otherwise pass for a word."""
    last_word = line.text.rpartition(" ")[2]
    if "://" not in last_word and "www." not in last_word:
        return False
    word, space, _ = next_line.text.partition(" ")
    is_alone_below = not space and abs(line.left - next_line.left) < 2 * line.size and not word.endswith(":")
    is_close = 0 < line.baseline - next_line.baseline < 1.6 * line.size
    return is_close and (line.text.endswith(HYPHEN) or is_alone_below or bool(_ADDRESS_SIGNS.search(word)))


def _extend(line: Line, piece: Line) -> None:
    is_raised = piece.baseline > line.baseline + _RAISED * line.size and piece.size < line.size
    if is_raised:
        line.text += superscript(line.text, piece.text)
    elif piece.size > line.size and not _WORD.search(line.text) and line.baseline > piece.baseline:
        line.text = "• " + piece.text  # a footnote, after its number
        line.size = piece.size
        line.baseline = piece.baseline
    else:
        is_attached = piece.text[0] in ".,;:)]" or piece.size < 0.85 * line.size
        line.text += piece.text if is_attached else " " + piece.text
    line.right = piece.right
    line.emphasised += piece.emphasised
    line.is_bold &= piece.is_bold or not _WORD.search(piece.text)
