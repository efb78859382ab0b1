"""RDF/XML as plain UTF-8 with its entities written out.

pyoxigraph reads only UTF-8, expands entities without limit and gives no line for an error. Expat, which comes with
Python, does all three, and opens nothing by itself.
"""

import io
from collections.abc import Iterable
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

from kindof.engine.errors import KindofError

SAVE_AS_RDF = "In Protégé, choose File > Save as, then RDF/XML Syntax or Turtle Syntax."
_BOMB = "limit on input amplification"


def plain_xml(name: str, chunks: Iterable[bytes]) -> bytes:
    output = io.BytesIO()
    parser = expat.ParserCreate()
    parser.buffer_text = True

    def start_root(tag: str, attributes: dict[str, str]) -> None:
        _require_rdf(name, tag, attributes)
        parser.StartElementHandler = start
        start(tag, attributes)

    def start(tag: str, attributes: dict[str, str]) -> None:
        written = "".join([f" {key}={quoteattr(value)}" for key, value in attributes.items()])
        output.write(f"<{tag}{written}>".encode())

    def refuse_entity(*_: object) -> int:
        raise KindofError(
            f"{name}, line {parser.CurrentLineNumber}: an entity stands for text in another file, which is never "
            "opened. Put that text in its place, or save the vocabulary again from its editor."
        )

    parser.StartElementHandler = start_root
    parser.EndElementHandler = lambda tag: output.write(f"</{tag}>".encode())
    parser.CharacterDataHandler = lambda text: output.write(escape(text).replace("\r", "&#13;").encode())
    parser.ExternalEntityRefHandler = refuse_entity
    parser.SkippedEntityHandler = refuse_entity
    try:
        for chunk in chunks:
            parser.Parse(chunk)
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        if _BOMB in reason:
            reason = "its entities expand to over a hundred times the file's size"
        raise KindofError(
            f"{name}, line {error.lineno}: the XML cannot be read ({reason}). Mend that line, or export the file again."
        ) from None
    except (ValueError, LookupError):
        raise KindofError(f"{name}, line 1: its encoding cannot be read. Save it as UTF-8.") from None
    return output.getvalue()


def _require_rdf(name: str, root: str, attributes: dict[str, str]) -> None:
    if root.rpartition(":")[2] == "Ontology" and not any(key.endswith(":about") for key in attributes):
        raise KindofError(f"{name} is in OWL/XML syntax, which is not read. {SAVE_AS_RDF}")
    if not any("22-rdf-syntax-ns" in value for value in attributes.values()):
        raise KindofError(
            f"{name} is XML, but not RDF/XML: it starts with <{root}>. Export it as SKOS or OWL, or as a table."
        )
