"""The prose of a PowerPoint file. anydoc does not say where a slide ends, so python-pptx reads these."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape

from kindof.engine.reading.documents.blocks import Block, clean, paragraph_blocks, superscript
from kindof.engine.reading.documents.glossaries import table_blocks

_RUNNING = {PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER}
_LINE_BREAK = qn("a:br")
_RUN = qn("a:r")
_YES = ("1", "true")


def read_slides(content: bytes) -> list[Block]:
    """Each slide's title, then its other text, then its speaker's notes."""
    blocks: list[Block] = []
    for number, slide in enumerate(Presentation(io.BytesIO(content)).slides, start=1):
        place = f"slide {number}"
        _open_alternatives(slide.element)
        title_shape = slide.shapes.title
        title = clean(title_shape.text) if title_shape is not None and title_shape.has_text_frame else ""
        if title:
            blocks.append(Block(title, place, level=1))
        blocks += _shapes((shape for shape in slide.shapes if shape != title_shape), place, title)
        if slide.has_notes_slide and slide.notes_slide.notes_text_frame is not None:
            blocks += _paragraphs(slide.notes_slide.notes_text_frame, place)
    return blocks


def _open_alternatives(slide: Any) -> None:
    """A shape with a formula in it is wrapped, with a picture of itself, where the library does not look."""
    for alternatives in slide.findall(".//{*}AlternateContent"):
        for shape in alternatives.findall("{*}Choice/{*}sp"):
            alternatives.addprevious(shape)


def _shapes(shapes: Iterable[Any], place: str, title: str) -> Iterator[Block]:
    for shape in shapes:
        if shape.is_placeholder and shape.placeholder_format.type in _RUNNING:
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes, place, title)
        elif shape.has_text_frame:
            yield from _paragraphs(shape.text_frame, place)
        elif getattr(shape, "has_table", False):
            rows = [[list(_paragraphs(cell.text_frame, place)) for cell in row.cells] for row in shape.table.rows]
            yield from table_blocks(rows, title)


def _paragraphs(frame: Any, place: str) -> Iterator[Block]:
    for paragraph in frame.paragraphs:
        text = ""
        spans: list[str] = []
        in_span = False
        # The library's own `runs` omits line breaks, and its fonts do not say what is raised.
        for element in paragraph._p.iterchildren(_RUN, _LINE_BREAK):
            style = element.rPr.attrib if element.rPr is not None else {}
            run = element.text if element.tag == _RUN else "\n"
            if style.get("baseline", "0")[:1] not in "-0":
                run = superscript(text, run)
            is_emphasised = style.get("b") in _YES or style.get("i") in _YES
            if is_emphasised:
                spans.append(spans.pop() + run if in_span else run)
            in_span = is_emphasised
            text += run
        yield from paragraph_blocks(text, spans, place)
