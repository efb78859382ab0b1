"""The prose of a PDF. It holds only lines, so paragraphs and headings are told from the gaps and the type."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from kindof.engine.reading.documents.blocks import ENTRY, Block, clean, is_contents_line, short_phrases
from kindof.engine.reading.documents.glossaries import announces_glossary, entry
from kindof.engine.reading.documents.hyphens import Spellings
from kindof.engine.reading.documents.pdf_lines import HYPHEN, Line, pages_of_lines
from kindof.engine.reading.documents.refusals import SCANNED, RefusalError
from kindof.engine.reading.documents.running_heads import without_running_heads

_SENTENCE_END = re.compile(r"[.!?][\"')\]”’]*$")
_FIRST_SENTENCE = re.compile(r".*?[a-z)\d]{2}[.!?][\"')\]”’]*(?= [A-Z“\"]|$)")
_ITEM = re.compile(r"[•◦▪■●○‣∙➢➤►\x7f\uf000-\uf8ff]|(?:\d{1,2}[.)]|\(?[a-z]\)|\[\d+\]|[-–*o]) +[A-Z]")
_CLOSED_DASH = re.compile(r"(?<=\S)— | —(?=\S)")  # at which a line was broken
_UNFINISHED = (",", " the", " a", " an", " of", " and", " or", " in", " to", " for", " by", " with")
_SAME_SIZE = 0.07
_PARAGRAPH_GAP = 1.18  # times the usual distance between lines
_NEIGHBOURS = 8  # lines on either side, which show how wide a column is
_LONGEST_HEADING = 150  # characters

Paragraph = list[Line]


class _BrokenOff(NamedTuple):
    block: int  # its place among the blocks
    last: Line
    page: list[Line]


def read_pdf(content: bytes) -> list[Block]:
    pages = without_running_heads(pages_of_lines(content))
    if not any(pages):
        raise RefusalError(SCANNED)
    pages = _without_code_and_contents(pages)
    layout = _Layout(pages)

    blocks: list[Block] = []
    unfinished = None  # a paragraph that the page breaks off
    for number, lines in enumerate(pages, start=1):
        broken_off = unfinished
        unfinished = None
        for paragraph in layout.paragraphs(lines):
            block = layout.block(paragraph, f"page {number}")
            is_body = not block.level and any(_same_size(line.size, layout.body_size) for line in paragraph)
            if is_body and broken_off and _continues(broken_off, blocks[broken_off.block], paragraph[0]):
                blocks[broken_off.block], block = _finish_sentence(blocks[broken_off.block], block)
            if is_body or block.level:  # footnotes and captions may lie between the two halves
                broken_off = None
                is_open = is_body and _is_open(paragraph)
                unfinished = _BrokenOff(len(blocks), paragraph[-1], lines) if is_open else None
            blocks.append(block)
    return _finished(blocks)


def _without_code_and_contents(pages: list[list[Line]]) -> list[list[Line]]:
    typewritten = [line.is_typewritten for lines in pages for line in lines]
    has_code = 2 * sum(typewritten) < len(typewritten)  # else the prose itself is typewritten
    return [
        [line for line in lines if not (has_code and line.is_typewritten) and not is_contents_line(line.text)]
        for lines in pages
    ]


class _Layout:
    """A document's usual type and spacing, against which its lines are judged."""

    def __init__(self, pages: list[list[Line]]) -> None:
        sizes: Counter[float] = Counter()
        spacings: Counter[float] = Counter()
        for lines in pages:
            for line in lines:
                sizes[line.size] += len(line.text)
            for line, below in pairwise(lines):
                spacing = (line.baseline - below.baseline) / line.size
                if 0.8 < spacing < 3 and below.text[:1].islower() and not ENTRY.match(below.text):
                    spacings[round(spacing, 1)] += 1
        self.body_size = max(sizes, key=sizes.__getitem__, default=1.0)
        self._spacing = max(1.2, max(spacings, key=spacings.__getitem__, default=0.0))
        self._heading_sizes = sorted((size for size in sizes if size > self.body_size), reverse=True)

    def paragraphs(self, lines: list[Line]) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        for number, line in enumerate(lines):
            nearby = lines[max(0, number - 1 - _NEIGHBOURS) : number + _NEIGHBOURS]
            if paragraphs and self._goes_on(paragraphs[-1], line, nearby):
                paragraphs[-1].append(line)
            else:
                paragraphs.append([line])
        return paragraphs

    def _goes_on(self, paragraph: Paragraph, line: Line, nearby: list[Line]) -> bool:
        first, last = paragraph[0], paragraph[-1]
        is_lower_case = line.text[:1].islower()
        if line.term:
            return False
        if not _same_size(last.size, line.size):
            # A line's size is that of one word, which may be in small capitals or a typewriter's type.
            is_near = abs(last.size - line.size) < 0.26 * line.size
            if not (is_near and is_lower_case and not _ends_sentence(last.text) and _is_full(last, line, nearby)):
                return False
        drop = (last.baseline - line.baseline) / max(last.size, line.size)
        is_next_column = drop < -2 and line.left > last.right
        if not is_next_column and not 0.5 < drop < _PARAGRAPH_GAP * self._spacing:
            return False
        if last.text.endswith(HYPHEN):
            return True
        if _ITEM.match(line.text) or (len(paragraph) == 1 and announces_glossary(last.text)):
            return False

        is_outdented = line.left < last.left - last.size / 2 and not is_next_column
        if _starts_entry(line):
            follows_entry = _starts_entry(first) and (line.left < first.left + first.size / 2 or is_next_column)
            if follows_entry and (line.in_glossary or (ENTRY.match(line.text) and ENTRY.match(first.text))):
                return False
            is_apart = _ends_sentence(last.text) or (follows_entry and is_outdented)
            if (is_apart and (follows_entry or is_lower_case)) or not _is_full(last, line, nearby):
                return False
        if last.is_bold != line.is_bold and len(paragraph) == 1 and not _is_full(last, line, nearby):
            return False
        if _ends_sentence(last.text):
            is_shifted = len(paragraph) > 1 and abs(line.left - last.left) > last.size / 2
            return not is_shifted and _is_full(last, line, nearby)
        return is_lower_case or last.text.endswith(_UNFINISHED) or _is_full(last, line, nearby)

    def block(self, paragraph: Paragraph, place: str) -> Block:
        """Its text is not yet clean, and still has the marks of broken words."""
        first = paragraph[0]
        text = " ".join(line.text for line in paragraph).replace(HYPHEN + " ", HYPHEN)
        if "—" in text:
            text = _CLOSED_DASH.sub("—", text)
        spans: list[str] = []
        runs_on = False  # whether the last span reached the end of its line
        for line in paragraph:
            for number, span in enumerate(line.emphasised):
                if runs_on and number == 0 and line.text.startswith(span):
                    span = spans.pop() + span
                spans.append(span)
            runs_on = bool(line.emphasised) and line.text.rstrip(HYPHEN).endswith(line.emphasised[-1])
            if runs_on:
                spans[-1] += HYPHEN if line.text.endswith(HYPHEN) else " "

        level = 0
        if len(text) <= _LONGEST_HEADING and not text.endswith(".") and not first.term:
            if first.size > self.body_size and not _same_size(first.size, self.body_size):
                level = min(5, 1 + self._heading_sizes.index(first.size))
            elif (announces_glossary(text)) or (first.is_bold and text[0].isdigit()):
                level = 6
        return Block(text, place, first.term, () if level else tuple(spans), level)


def _is_open(paragraph: Paragraph) -> bool:
    last = paragraph[-1]
    if _ends_sentence(last.text) or last.text.endswith(":") or last.is_bold:
        return False
    return len(paragraph) > 1 or last.text.count(" ") > 3


def _same_size(size: float, other: float) -> bool:
    return abs(size - other) <= _SAME_SIZE * other


def _ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-5:]))


def _starts_entry(line: Line) -> bool:
    """Whether it starts with "term:", or with a term in bold."""
    return bool(ENTRY.match(line.text) or (line.emphasised and line.text.startswith(line.emphasised[0])))


def _is_full(line: Line, next_line: Line, nearby: list[Line]) -> bool:
    """Whether the next line's first word would not have fitted on this one."""
    column = [other.right for other in nearby if other.left < line.right and other.left > line.left - 4 * line.size]
    margin = max(column, default=line.right)
    if margin - line.left < 10 * line.size:
        return False  # a list of short items
    word = next_line.text.partition(" ")[0]
    return line.right + (len(word) + 4) * 0.6 * line.size > margin


def _continues(broken_off: _BrokenOff, broken: Block, first: Line) -> bool:
    """Whether a page's first line goes on with the paragraph that the last page broke off."""
    if broken.text.endswith(HYPHEN):
        return True
    if first.term or _starts_entry(first) or _ITEM.match(first.text):
        return False
    if first.text[:1].islower() or broken.text.endswith(_UNFINISHED):
        return True
    return not broken.defines and not ENTRY.match(broken.text) and _is_full(broken_off.last, first, broken_off.page)


def _finish_sentence(broken: Block, block: Block) -> tuple[Block, Block]:
    """Only the end of the broken sentence moves back, so that every sentence has the page that it starts on."""
    sentence = _FIRST_SENTENCE.match(block.text)
    end = sentence[0] if sentence else block.text
    text = broken.text + end if broken.text.endswith(HYPHEN) else f"{broken.text} {end}"
    moved = tuple(span for span in block.emphasised if span.strip() in end)
    stayed = tuple(span for span in block.emphasised if span not in moved)
    finished = broken._replace(text=text, emphasised=broken.emphasised + moved)
    return finished, block._replace(text=block.text[len(end) :], emphasised=stayed)


def _finished(blocks: list[Block]) -> list[Block]:
    """With words mended, text cleaned, and the terms of a glossary's first column before their definitions."""
    spellings = Spellings([block.text for block in blocks])
    finished = []
    for block in blocks:
        text = clean(spellings.mend(block.text))
        if text:
            emphasised = short_phrases([spellings.mend(span) for span in block.emphasised]) if block.emphasised else ()
            block = Block(text, block.place, block.defines, emphasised, block.level)
            finished.append(entry(clean(block.defines), block) if block.defines else block)
    return finished
