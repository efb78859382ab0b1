"""An EPUB's chapters in reading order. They are web pages, so their definition lists and notes are read as such."""

import io
import posixpath
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree  # which fetches no external entity

from kindof.engine.limits import MARKUP_MEGABYTES
from kindof.engine.reading.documents.blocks import Block
from kindof.engine.reading.documents.refusals import LOCKED, RefusalError
from kindof.engine.reading.documents.web_pages import decoded, read_html

_ENCRYPTION = "META-INF/encryption.xml"


def read_epub(content: bytes, encoding: str) -> list[Block]:
    book = zipfile.ZipFile(io.BytesIO(content))
    chapters = _chapters(book)
    if _encrypted(book) & set(chapters):
        raise RefusalError(LOCKED)

    blocks: list[Block] = []
    for chapter in chapters:
        heading = blocks[-1].place if blocks else ""  # a long chapter is cut into several pages
        blocks += read_html(decoded(_member(book, chapter), encoding), heading)
    return blocks


def _chapters(book: zipfile.ZipFile) -> list[str]:
    container = ElementTree.fromstring(_member(book, "META-INF/container.xml"))
    package_path = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(_member(book, package_path))

    paths = {}
    for item in package.iterfind(".//{*}item"):
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            path = posixpath.join(posixpath.dirname(package_path), unquote(item.attrib["href"]))
            paths[item.get("id")] = posixpath.normpath(path)
    spine = [paths.get(reference.get("idref"), "") for reference in package.iterfind(".//{*}itemref")]
    inside = set(book.namelist())
    return [path for path in dict.fromkeys(spine) if path in inside]


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    """Often only the fonts are."""
    if _ENCRYPTION not in book.namelist():
        return set()
    references = ElementTree.fromstring(_member(book, _ENCRYPTION)).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


def _member(book: zipfile.ZipFile, path: str) -> bytes:
    if book.getinfo(path).file_size > MARKUP_MEGABYTES * 10**6:
        raise RefusalError(f"One of its chapters is over {MARKUP_MEGABYTES} MB. Split that chapter.")
    return book.read(path)
