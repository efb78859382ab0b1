"""Which library reads which format. Each is imported when it is first needed, and is given bytes, never a path."""

import io
from typing import NamedTuple

from kindof.engine.errors import KindofError
from kindof.engine.limits import DOCUMENT_NESTING
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.glossaries import with_entries
from kindof.engine.reading.files import File, UnreadableError, decoded_chunks

_MARKDOWN = "Markdown"
_HTML = "HTML"
DOCUMENTS = {
    ".md": _MARKDOWN,
    ".markdown": _MARKDOWN,
    ".html": _HTML,
    ".htm": _HTML,
    ".xhtml": _HTML,
}


class Document(NamedTuple):
    name: str
    suffix: str
    content: bytes
    encoding: str  # if it is text that declares none


def read_document(document: Document) -> list[Block]:
    """A document's prose. Raises UnreadableError if it has none, or cannot be read."""
    return with_entries(_blocks(document))


def _blocks(document: Document) -> list[Block]:
    text = "".join(
        chunk.text for chunk in decoded_chunks(File(document.name, io.BytesIO(document.content)), document.encoding)
    )
    if DOCUMENTS[document.suffix] == _MARKDOWN:
        from kindof.engine.reading.documents.markdown import read_markdown

        return read_markdown(text)
    from kindof.engine.reading.documents.web_pages import read_html

    return read_html(text)
