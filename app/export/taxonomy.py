"""A hierarchy as the files that are handed over. Each marks what nobody has reviewed."""

import re
from collections.abc import Callable
from itertools import starmap
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from kindof.app.export import report, tables
from kindof.app.panels import hierarchy as panels
from kindof.engine.errors import KindofError
from kindof.engine.taxonomy.hierarchy import Hierarchy, Placement

_ADDED = ("parent", "path", "status", "confidence")
_PROPOSED = " (unreviewed)"
_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{0,5}[1-9])?"
)  # those that read the same as numbers: not 007 or 1.10
_NAMESPACE = "urn:kindof:"


def proposals(hierarchy: Hierarchy) -> pd.DataFrame:
    """One row a term: the unreviewed first, the most confident at the top."""
    ordered = [*hierarchy.queue, *(one for one in hierarchy.placements.values() if one.status != "unreviewed")]
    return pd.DataFrame(
        [(hierarchy.label(one.term), *_added(hierarchy, one)) for one in ordered], columns=["term", *_ADDED]
    )


def with_own_columns(hierarchy: Hierarchy, numbers: bool = False) -> pd.DataFrame:
    """The list's rows as they were given, then the terms that verdicts added. Cells are text, unless `numbers`."""
    listed, rows = hierarchy.listed, list(hierarchy.listed.rows)
    for term in hierarchy.terms[len(listed.written) :]:
        rows.append((term, [hierarchy.label(term) * (place == listed.column) for place in range(len(listed.headings))]))
    headings: list[str] = []
    for heading in [*listed.headings, *_ADDED]:  # a column of the user's keeps its name
        while heading.lower() in map(str.lower, headings):
            heading += " (kindof)" if len(headings) >= len(listed.headings) else "+"
        headings.append(heading)

    def read(place: int, cell: str) -> str | float:
        return float(cell) if numbers and place != listed.column and _NUMBER.fullmatch(cell) else cell

    filled = [
        (*starmap(read, enumerate(cells)), *(_added(hierarchy, hierarchy.placements[term]) if term else [None] * 4))
        for term, cells in rows
    ]
    return pd.DataFrame(filled, columns=headings)


def to_skos(hierarchy: Hierarchy, title: str) -> bytes:
    """An unreviewed link is `kindof:proposedBroader`, so that no other tool takes it for a fact."""
    from rdflib import RDF, SKOS, Graph, Literal, Namespace, URIRef

    graph, own, scheme = Graph(), Namespace(_NAMESPACE), URIRef(f"{_NAMESPACE}scheme:{quote(title, safe='')}")
    graph.bind("kindof", own)
    graph.add((scheme, RDF.type, SKOS.ConceptScheme))
    graph.add((scheme, SKOS.prefLabel, Literal(title)))

    def concept(term: str) -> URIRef:
        return URIRef(f"{scheme}:{quote(term, safe='')}")

    for term in (term for terms in hierarchy.children.values() for term in terms):
        one, node = hierarchy.placement(term), concept(term)
        facts = [(RDF.type, SKOS.Concept), (SKOS.inScheme, scheme), (SKOS.prefLabel, Literal(hierarchy.label(term)))]
        facts += [(SKOS.altLabel, Literal(hierarchy.label(other))) for other in hierarchy.synonyms.get(term, ())]
        if one.status == "unreviewed":
            facts += [(own.proposedBroader, concept(parent)) for parent in one.parents]
            note = "".join(f" Proposed parent: {hierarchy.label(parent)}." for parent in one.parents)
            facts.append((SKOS.editorialNote, Literal(f"Unreviewed.{note}")))
        else:
            facts += [(SKOS.broader, concept(parent)) for parent in one.parents] or [(SKOS.topConceptOf, scheme)]
        for predicate, value in facts:
            graph.add((node, predicate, value))
    return graph.serialize(format="turtle", encoding="utf-8")


def to_html(hierarchy: Hierarchy, title: str) -> bytes:
    shown = [panels.progress(hierarchy), panels.icicle(hierarchy), panels.tree(hierarchy)]
    return report.page(title, [], shown).encode()


FORMATS: dict[str, tuple[str, Callable[[Hierarchy, str], bytes]]] = {
    ".xlsx": ("Excel", lambda hierarchy, title: tables.to_excel(with_own_columns(hierarchy, numbers=True))),
    ".csv": ("CSV", lambda hierarchy, title: tables.to_csv(with_own_columns(hierarchy)).encode("utf-8-sig")),
    ".ttl": ("SKOS", to_skos),
    ".html": ("HTML", to_html),
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise KindofError(f"The file's name must end in {', '.join(FORMATS)}, not {path.name}.")


def _added(hierarchy: Hierarchy, one: Placement) -> tuple[str | None, str, str, float | None]:
    """A path marks each unreviewed link in it, even above an accepted one."""
    first, *below = hierarchy.path(one.term)
    steps = [f"{hierarchy.label(step.term)}{_PROPOSED * (step.status == 'unreviewed')}" for step in below]
    parents = "; ".join(map(hierarchy.label, one.parents)) or None
    confidence = None if one.confidence is None else round(one.confidence, 3)
    return parents, " > ".join([hierarchy.label(first.term), *steps]), one.status, confidence
