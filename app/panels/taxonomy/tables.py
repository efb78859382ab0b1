"""A taxonomy's tables: its terms, the proposed groups, the changes and the rejections. Each takes one page's rows."""

from collections.abc import Sequence

import pandas as pd

from kindof.app.panels.board import Cell, Panel, link, table
from kindof.app.panels.taxonomy.review import frequency
from kindof.app.wording import shortened
from kindof.engine.corpus.stand_ins import THIN_EVIDENCE
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.changes import Change
from kindof.engine.taxonomy.hierarchy import Hierarchy


def terms(hierarchy: Hierarchy, ids: Sequence[str], counts: Sequence[int] | None) -> Panel:
    """`counts` are the corpus's, if there is one."""
    headings = ["Term", "Parents", "Status", "Definition"]
    rows: list[list[Cell]] = []
    for term in ids:
        placement = hierarchy.placement(term)
        parents = _labels(hierarchy, placement.parents or placement.same_as)
        definition = shortened(hierarchy.concept(term).definition, 90)
        rows.append([_tree_link(hierarchy, term), parents, placement.shown_status, definition])
    if counts is not None:
        headings += [">Count", "Evidence"]
        for cells, count in zip(rows, counts, strict=True):
            cells += [f"{count:,}", frequency(count)]
    about = {"Count": f"In the corpus, singular and plural together. It is frequent from {THIN_EVIDENCE}."}
    return table("Terms", headings, rows, about=about, compact=True, bare=True)


def ticks(missing: pd.DataFrame) -> Panel:
    """The rows of `Taxonomies.missing_terms`, to choose from."""
    rows = missing[["term", "count", "definition"]].fillna("").to_dict("records")
    return {"kind": "ticks", "terms": rows}


def groups(hierarchy: Hierarchy, members_by_group: Sequence[tuple[str, list[str]]]) -> Panel:
    rows = []
    for group, members in members_by_group:
        accept = verdict_button(hierarchy, "Accept all", "accept", members, group)
        reject = verdict_button(hierarchy, "Reject all", "reject", members, group)
        rows.append([_tree_link(hierarchy, group), f"{len(members):,}", _labels(hierarchy, members), accept, reject])
    return table("Groups", ["New group", ">Terms", "It would gather", "", ""], rows, bare=True)


def changes(hierarchy: Hierarchy, found: Sequence[Change]) -> Panel:
    rows = []
    for change in found:
        concept = change.after or change.before
        assert concept
        name = _tree_link(hierarchy, concept.id) if change.after else concept.label
        rows.append([name, _change_text(hierarchy, change)])
    return table("Changes", ["Concept", "Change"], rows, bare=True)


def rejections(hierarchy: Hierarchy, pairs: Sequence[tuple[str, str]]) -> Panel:
    rows = []
    for term, parent in pairs:
        take_back = verdict_button(hierarchy, "Take back", "unreject", [term], parent)
        rows.append([_tree_link(hierarchy, term), hierarchy.label(parent), take_back])
    return table("Rejections", ["Term", "Is not a kind of", ""], rows, bare=True)


def verdict_button(hierarchy: Hierarchy, label: str, action: str, ids: Sequence[str], other: str) -> Cell:
    """A cell that gives the same verdict on each of the concepts, as one step."""
    step = {
        "term": ids[0],
        "action": action,
        "names": [hierarchy.label(ids[0]), hierarchy.label(other)],
        "size": len(ids),
    }
    verdicts = [[action, term, other] for term in ids]
    return {"text": label, "action": {"verdicts": verdicts, "step": step, "seen": hierarchy.decisions.revision}}


def _change_text(hierarchy: Hierarchy, change: Change) -> str:
    before, after, merged_into = change
    if after is None:
        return f"merged into {hierarchy.label(merged_into)}" if merged_into else "dropped"
    if before is None:
        return f"new, {_place(hierarchy, after)}"

    parts = []
    if before.label != after.label:
        parts.append(f"renamed from {before.label}")
    if (before.parents, before.is_top) != (after.parents, after.is_top):
        earlier = f", was {_place(hierarchy, before)}" if before.parents or before.is_top else ""
        parts.append(f"now {_place(hierarchy, after)}{earlier}")
    synonyms = [synonym for synonym in after.synonyms if synonym not in before.synonyms]
    if synonyms:
        parts.append(f"also called {', '.join(synonyms)}")
    return "; ".join(parts)


def _place(hierarchy: Hierarchy, concept: Concept) -> str:
    if concept.parents:
        return f"under {' and '.join(map(hierarchy.label, concept.parents))}"
    return "at the top level" if concept.is_top else "without a place"


def _labels(hierarchy: Hierarchy, ids: Sequence[str]) -> str:
    return "; ".join(map(hierarchy.label, ids))


def _tree_link(hierarchy: Hierarchy, term: str) -> Cell:
    return link(hierarchy.label(term), {"set": {"stage": "tree", "concept": term}})
