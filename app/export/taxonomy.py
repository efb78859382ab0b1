"""A hierarchy as a file to hand over: Excel, CSV, SKOS, OWL or HTML. Each format marks what nobody has reviewed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from kindof.app.export import report, tables, taxonomy_tables
from kindof.app.export.vocabularies.formats import OWL_KINDS, to_owl, to_skos_turtle, to_skos_xml
from kindof.app.panels.taxonomy import review, tree
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy

_UNSAFE_IN_NAMES = re.compile(r'[\\/:*?"<>|]')


class Format(NamedTuple):
    name: str
    write: Callable[[Hierarchy, str, bool, str], bytes]  # from a title, whether only the changes, and a base URI


def to_excel(hierarchy: Hierarchy, title: str, changes_only: bool, base_uri: str) -> bytes:
    frame = taxonomy_tables.changes(hierarchy) if changes_only else taxonomy_tables.whole(hierarchy, numbers=True)
    return tables.to_excel(frame)


def to_csv(hierarchy: Hierarchy, title: str, changes_only: bool, base_uri: str) -> bytes:
    """The file starts with a byte order mark, by which Excel knows that it is UTF-8."""
    frame = taxonomy_tables.changes(hierarchy) if changes_only else taxonomy_tables.whole(hierarchy)
    return tables.to_csv(frame).encode("utf-8-sig")


def to_html(hierarchy: Hierarchy, title: str, changes_only: bool, base_uri: str) -> bytes:
    return report.page(title, [], [review.progress(hierarchy), tree.carried(hierarchy)]).encode()


FORMATS = {
    ".xlsx": Format("Excel", to_excel),
    ".csv": Format("CSV", to_csv),
    ".ttl": Format("SKOS", to_skos_turtle),
    ".rdf": Format("SKOS (RDF/XML)", to_skos_xml),
    ".owl": Format("OWL", to_owl),
    ".html": Format("HTML", to_html),
}


def formats(kind: str, changes_only: bool = False) -> dict[str, str]:
    """By suffix, the names of the formats that suit a list of this kind."""
    names = {suffix: form.name for suffix, form in FORMATS.items()}
    if kind not in OWL_KINDS:
        del names[".owl"]
    if changes_only:
        del names[".html"]
    return names


def check_name(path: Path, kind: str, changes_only: bool = False) -> None:
    suffix = path.suffix.lower()
    suitable = formats(kind, changes_only)
    if suffix not in suitable:
        reasons = {".owl": "OWL is for a list that came as OWL or OBO. ", ".html": "HTML shows the whole tree. "}
        raise KindofError(
            f"{reasons.get(suffix, '')}The file's name must end in {', '.join(suitable)}, not {path.name}."
        )


def render(hierarchy: Hierarchy, name: str, suffix: str, changes_only: bool = False, base_uri: str = "") -> bytes:
    return FORMATS[suffix.lower()].write(hierarchy, name, changes_only, base_uri)


def file_name(name: str, suffix: str, changes_only: bool = False) -> str:
    """Named after the list, without what some systems forbid in a file's name."""
    return _UNSAFE_IN_NAMES.sub("-", name) + ("-changes" if changes_only else "") + suffix
