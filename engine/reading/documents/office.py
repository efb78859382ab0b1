"""The prose of Word, OpenDocument, RTF and older PowerPoint files, from anydoc's one model of them all."""

import re

import anydoc

from kindof.engine.reading.documents.blocks import LONGEST_HEADING, Block, clean, paragraph_blocks
from kindof.engine.reading.documents.glossaries import table_blocks
from kindof.engine.reading.documents.refusals import DAMAGED, LOCKED, RefusalError

_NOTE_NUMBER = re.compile(r"\[?\d{1,3}\]?")
_NUMBER_AT_END = re.compile(r"\s(?:\d+|[ivxlc]+)\s*$")


def read_office(content: bytes) -> list[Block]:
    try:
        # Unlike anydoc's other calls, this one cannot be told to send a file away for OCR.
        document = anydoc.to_document(content)
    except anydoc.EncryptedError:
        raise RefusalError(LOCKED) from None
    except anydoc.ResourceLimitError:
        raise RefusalError("It unpacks to too much, or is nested too deeply. Split it, or save it again.") from None
    except anydoc.ConvertError:
        raise RefusalError(DAMAGED) from None

    reader = _Reader()
    blocks = reader.read(document.blocks)
    for note in document.notes:
        reader.heading = reader.heading_of_note.get(note.id, "notes")
        blocks += reader.read(note.blocks)
    return blocks


class _Reader:
    def __init__(self) -> None:
        self.heading = ""
        self.heading_of_note: dict[str | None, str] = {}  # under which its mark stands

    def read(self, parts: list[anydoc.Block]) -> list[Block]:
        """Code, formulas and rules are passed over."""
        blocks: list[Block] = []
        for part in parts:
            kind = part.kind
            if kind == "paragraph":
                blocks += self._paragraph(part.content or [])
            elif kind == "heading":
                blocks += self._heading(part.content or [], part.level or 1)
            elif kind == "block_quote":
                blocks += self.read(part.blocks or [])
            elif kind == "list" and part.list:
                for item in part.list.items:
                    blocks += self.read(item.blocks)
            elif kind == "table" and part.table:
                blocks += self._table(part.table)
        return blocks

    def _paragraph(self, inlines: list[anydoc.Inline]) -> list[Block]:
        text, spans = self._text_and_emphasis(inlines)
        if _NUMBER_AT_END.search(text[-8:]) and _only_links_within(inlines):
            return []  # a line of the table of contents
        return paragraph_blocks(text, spans, self.heading)

    def _heading(self, inlines: list[anydoc.Inline], level: int) -> list[Block]:
        text = clean(self._text_and_emphasis(inlines)[0])
        if not text:
            return []
        self.heading = text[:LONGEST_HEADING]
        return [Block(text, self.heading, level=level)]

    def _table(self, table: anydoc.Table) -> list[Block]:
        heading = self.heading
        rows = []
        for slots in table.grid:
            cells = [slot.cell for slot in slots]
            rows.append([self.read(cell.blocks) if cell else [] for cell in cells])
        return list(table_blocks(rows, heading))

    def _text_and_emphasis(self, inlines: list[anydoc.Inline]) -> tuple[str, list[str]]:
        text = ""
        spans: list[str] = []
        in_span = False
        for inline in inlines:
            kind = inline.kind
            if kind == "text":
                run = (inline.text or "").replace("\n", " ")
                style = inline.style
                if style and style.strike:
                    continue
                is_emphasised = bool(style and (style.bold or style.italic))
                if is_emphasised:
                    spans.append(spans.pop() + run if in_span else run)
                in_span = is_emphasised
                text += run
            elif kind == "link":
                label, inner_spans = self._text_and_emphasis(inline.content or [])
                is_note_mark = _NOTE_NUMBER.fullmatch(label) and not text.endswith((" ", "\xa0"))
                if not is_note_mark:
                    text += label
                    spans += inner_spans
                in_span = False
            elif kind == "note_ref":
                self.heading_of_note[inline.note_id] = self.heading
            elif kind in ("line_break", "math"):
                text += "\n" if kind == "line_break" else " "
                in_span = False
        return text, spans


def _only_links_within(inlines: list[anydoc.Inline]) -> bool:
    """Whether a paragraph starts and ends with a link to elsewhere in its document."""
    shown = [inline for inline in inlines if inline.kind != "anchor"]
    return all(inline.target and inline.target.kind == "anchor" for inline in (shown[0], shown[-1]))
