"""Which library reads which format. Each is imported when it is first needed, and is given bytes, never a path."""

import io
from typing import NamedTuple

from kindof.engine.limits import DOCUMENT_MEGABYTES, MARKUP_MEGABYTES
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.glossaries import with_entries
from kindof.engine.reading.documents.refusals import DAMAGED, RefusalError
from kindof.engine.reading.files import File, UnreadableError, decoded_chunks

DOCUMENTS = {
    ".pdf": "PDF",
    ".docx": "Word",
    ".doc": "Word",
    ".pptx": "PowerPoint",
    ".ppt": "PowerPoint",
    ".odt": "OpenDocument",
    ".odp": "OpenDocument",
    ".rtf": "RTF",
    ".epub": "EPUB",
    ".html": "HTML",
    ".htm": "HTML",
    ".xhtml": "HTML",
    ".md": "Markdown",
    ".markdown": "Markdown",
}
_MARKUP = ("HTML", "Markdown")


class Document(NamedTuple):
    name: str
    suffix: str
    content: bytes
    encoding: str  # if it is text that declares none


def load(file: File, size: int, encoding: str) -> Document:
    """A document's bytes, unless they are too many. `size` is what its folder or archive says."""
    megabytes = MARKUP_MEGABYTES if DOCUMENTS[file.suffix] in _MARKUP else DOCUMENT_MEGABYTES
    content = io.BytesIO()
    for chunk in file.chunks():
        content.write(chunk)
        if max(size, content.tell()) > megabytes * 10**6:
            raise UnreadableError(f"{file.name}: It is over {megabytes} MB. Split it into smaller documents.")
    return Document(file.name, file.suffix, content.getvalue(), encoding)


def read_document(document: Document) -> list[Block]:
    """A document's prose. Raises RefusalError or KindofError if it has none, or cannot be read."""
    if not document.content:
        raise RefusalError("It is empty.")
    blocks = with_entries(_blocks(document))
    if not blocks:
        raise RefusalError("It has no prose. If its text is in pictures, read them with an OCR program.")
    return blocks


def _blocks(document: Document) -> list[Block]:
    name, suffix, content, encoding = document
    kind = DOCUMENTS[suffix]
    file = File(name.removesuffix(File(name, io.BytesIO()).packing), io.BytesIO(content))

    if kind == "PDF":
        from kindof.engine.reading.documents.pdf import read_pdf

        return read_pdf(content)
    if kind == "Markdown":
        from kindof.engine.reading.documents.markdown import read_markdown

        return read_markdown("".join(chunk.text for chunk in decoded_chunks(file, encoding)))
    if kind == "HTML":
        from kindof.engine.reading.documents.web_pages import decoded, read_html

        return read_html(decoded(content, encoding))

    if content.startswith(b"PK"):
        file.as_zip(file.raw)  # refuses one that unpacks out of all proportion
    elif kind == "EPUB":
        raise RefusalError(DAMAGED)
    if kind == "EPUB":
        from kindof.engine.reading.documents.ebooks import read_epub

        return read_epub(content, encoding)
    if suffix == ".pptx" and content.startswith(b"PK"):  # an encrypted one is no zip, and anydoc says so
        from kindof.engine.reading.documents.slides import read_slides

        return read_slides(content)
    from kindof.engine.reading.documents.office import read_office

    return read_office(content)
