"""Writes the smallest documents of each format."""

import io
import zipfile
from types import SimpleNamespace

import pytest

from kindof.engine.reading.documents.formats import Document, read_document

FONTS = {"R": "Times-Roman", "B": "Times-Bold", "I": "Times-Italic", "C": "Courier"}
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def line(y, text, x=72, size=10):
    """A line of a PDF. "<B>", "<I>", "<C>" and "<R>" change the font, and "<^>" raises small type."""
    operators = f"BT {x} {y} Td "
    for piece in f"<R>{text}".split("<")[1:]:
        font = f"/R {size * 0.6} Tf 4 Ts" if piece[0] == "^" else f"/{piece[0]} {size} Tf 0 Ts"
        operators += f"{font} ({piece[2:]}) Tj "
    return operators + "ET"


def pdf(*pages, trailer=""):
    fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for lines in pages:
        stream = "\n".join(lines)
        page = f"/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page{page}>>", f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def relations(*links):
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(links)}</Relationships>'


def docx(body, prologue="", links=()):
    heading = '<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/></w:style>'
    styles = f'<Relationship Id="s" Type="{RELATIONS}/styles" Target="styles.xml"/>'
    main = f'<Relationship Id="d" Type="{RELATIONS}/officeDocument" Target="word/document.xml"/>'
    document = f'<w:document xmlns:w="{WORD}" xmlns:r="{RELATIONS}"><w:body>{body}</w:body></w:document>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"/>',
            "_rels/.rels": relations(main),
            "word/_rels/document.xml.rels": relations(styles, *links),
            "word/styles.xml": f'<w:styles xmlns:w="{WORD}">{heading}</w:styles>',
            "word/document.xml": prologue + document,
        }
    )


def odt(body, prologue=""):
    names = f'xmlns:office="{OPEN}:office:1.0" xmlns:text="{OPEN}:text:1.0" xmlns:xlink="http://www.w3.org/1999/xlink"'
    text = f"<office:body><office:text>{body}</office:text></office:body>"
    content = f"{prologue}<office:document-content {names}>{text}</office:document-content>"
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(chapters, prologue="", others=None):
    items = "".join(f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in chapters)
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": f"{prologue}<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/{name}": page for name, page in chapters.items()},
            **(others or {}),
        }
    )


@pytest.fixture(scope="session")
def make():
    return SimpleNamespace(zipped=zipped, line=line, pdf=pdf, docx=docx, odt=odt, epub=epub)


@pytest.fixture(scope="session")
def parse():
    """Reads a document in this process, which is quicker than starting a parser's."""

    def parse(suffix, content, encoding="utf-8"):
        content = content.encode() if isinstance(content, str) else content
        return read_document(Document("file" + suffix, suffix, content, encoding))

    return parse
