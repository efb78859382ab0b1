"""A hierarchy as a file to hand over: Excel, CSV, SKOS or HTML. Each format marks what nobody has reviewed."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from kindof.app.export import report, tables
from kindof.app.panels.hierarchy import icicle, progress, tree
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy, Placement

_PLACEMENT_HEADINGS = ("parent", "path", "status", "confidence")
_NAMESPACE = "urn:kindof:"


def proposals(hierarchy: Hierarchy) -> pd.DataFrame:
    """A row for each term. Unreviewed terms come first, with the most confident at the top."""
    reviewed = [placement for placement in hierarchy.placements.values() if placement.status != "unreviewed"]
    rows = [
        (hierarchy.label(placement.term), *_placement_cells(hierarchy, placement))
        for placement in [*hierarchy.queue, *reviewed]
    ]
    return pd.DataFrame(rows, columns=["term", *_PLACEMENT_HEADINGS])


def with_users_columns(hierarchy: Hierarchy, numbers: bool = False) -> pd.DataFrame:
    """The user's table with each term's placement added, then rows for the terms that verdicts brought in.

    The user's cells are text. With `numbers`, those that were numbers in their workbook are numbers again.
    """
    term_list = hierarchy.listed
    rows = []
    for row, (term, texts) in enumerate([*term_list.rows, *_rows_of_added_terms(hierarchy)]):
        cells: list[str | float | None] = []
        for column, text in enumerate(texts):
            is_number = numbers and (row, column) in term_list.numbers
            cells.append(float(text) if is_number else text)

        if term:
            cells += _placement_cells(hierarchy, hierarchy.placements[term])
        else:
            cells += [None] * len(_PLACEMENT_HEADINGS)
        rows.append(cells)
    return pd.DataFrame(rows, columns=_distinct_headings(term_list.headings))


def to_excel(hierarchy: Hierarchy, title: str) -> bytes:
    return tables.to_excel(with_users_columns(hierarchy, numbers=True))


def to_csv(hierarchy: Hierarchy, title: str) -> bytes:
    """The file starts with a byte order mark, by which Excel knows that it is UTF-8."""
    return tables.to_csv(with_users_columns(hierarchy)).encode("utf-8-sig")


def to_skos(hierarchy: Hierarchy, title: str) -> bytes:
    """Turtle. An unreviewed link is `kindof:proposedBroader`, so that no other tool takes it for a fact."""
    from rdflib import RDF, SKOS, Graph, Literal, Namespace, URIRef

    kindof = Namespace(_NAMESPACE)
    scheme = URIRef(f"{_NAMESPACE}scheme:{quote(title, safe='')}")
    graph = Graph()
    graph.bind("kindof", kindof)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal(title)))

    def uri(term: str) -> URIRef:
        return URIRef(f"{scheme}:{quote(term, safe='')}")

    def add_concept(term: str) -> None:
        concept = uri(term)
        graph.add((concept, RDF.type, SKOS.Concept))
        graph.add((concept, SKOS.inScheme, scheme))
        graph.add((concept, SKOS.prefLabel, Literal(hierarchy.label(term))))
        for synonym in hierarchy.synonyms.get(term, ()):
            graph.add((concept, SKOS.altLabel, Literal(hierarchy.label(synonym))))

        placement = hierarchy.placement(term)
        if placement.status == "unreviewed":
            note = "Unreviewed."
            for parent in placement.parents:
                graph.add((concept, kindof.proposedBroader, uri(parent)))
                note += f" Proposed parent: {hierarchy.label(parent)}."
            graph.add((concept, SKOS.editorialNote, Literal(note)))
        elif placement.parents:
            for parent in placement.parents:
                graph.add((concept, SKOS.broader, uri(parent)))
        else:
            graph.add((concept, SKOS.topConceptOf, scheme))

    for siblings in hierarchy.children.values():
        for term in siblings:
            add_concept(term)
    return graph.serialize(format="turtle", encoding="utf-8")


def to_html(hierarchy: Hierarchy, title: str) -> bytes:
    panels = [progress(hierarchy), icicle(hierarchy), tree(hierarchy)]
    return report.page(title, [], panels).encode()


# From a file's suffix to the format's name, and the function that makes the file from a hierarchy and a title.
FORMATS: dict[str, tuple[str, Callable[[Hierarchy, str], bytes]]] = {
    ".xlsx": ("Excel", to_excel),
    ".csv": ("CSV", to_csv),
    ".ttl": ("SKOS", to_skos),
    ".html": ("HTML", to_html),
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise KindofError(f"The file's name must end in {', '.join(FORMATS)}, not {path.name}.")


def _rows_of_added_terms(hierarchy: Hierarchy) -> list[tuple[str, list[str]]]:
    """Rows like the term list's own, but blank outside the terms' column."""
    term_list = hierarchy.listed
    rows = []
    for term in hierarchy.terms[len(term_list.written) :]:  # the list's own terms come first
        texts = [""] * len(term_list.headings)
        texts[term_list.column] = hierarchy.label(term)
        rows.append((term, texts))
    return rows


def _distinct_headings(users_headings: list[str]) -> list[str]:
    """The user's headings, then the placement's. Of two that differ at most in case, the later gets a suffix."""
    headings: list[str] = []
    for group, suffix in ((users_headings, "+"), (_PLACEMENT_HEADINGS, " (kindof)")):
        for heading in group:
            while heading.lower() in map(str.lower, headings):
                heading += suffix
            headings.append(heading)
    return headings


def _placement_cells(hierarchy: Hierarchy, placement: Placement) -> tuple[str | None, str, str, float | None]:
    """The cells under `_PLACEMENT_HEADINGS`."""
    parents = "; ".join(map(hierarchy.label, placement.parents))
    confidence = None if placement.confidence is None else round(placement.confidence, 3)
    return parents or None, _path(hierarchy, placement.term), placement.status, confidence


def _path(hierarchy: Hierarchy, term: str) -> str:
    """Such as "animal > dog (unreviewed) > puppy". Every unreviewed link is marked, even above an accepted link."""
    top, *below = hierarchy.path(term)
    labels = [hierarchy.label(top.term)]
    for placement in below:
        label = hierarchy.label(placement.term)
        labels.append(f"{label} (unreviewed)" if placement.status == "unreviewed" else label)
    return " > ".join(labels)
