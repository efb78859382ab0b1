"""A hierarchy as a table: the user's own with each term's place, or only what the verdicts have changed.

`engine/taxonomy/lists/own_exports.py` reads the first kind back.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.hierarchy import Change, Hierarchy
from kindof.engine.taxonomy.lists.own_exports import CLASH_SUFFIX, PLACEMENT_HEADINGS
from kindof.engine.text.tokens import normalise

Cell = str | float | None
_LONGEST_PATH = 2000  # characters. Or a deep chain's file would grow with the square of its length


@dataclass
class _Table:
    headings: list[str]
    roles: dict[str, list[int]]
    rows: list[tuple[str, list[Cell]]]  # each with its concept's id, if it has one

    def put(self, cells: list[Cell], role: str, text: str) -> None:
        """Write a role's first column, and empty its others. A column is added if the table has none for the text."""
        if role not in self.roles and text:
            self.roles[role] = [self.column(role)]
        for number, place in enumerate(self.roles.get(role, ())):
            self.set(cells, place, "" if number else text)

    def column(self, heading: str) -> int:
        if heading not in self.headings:
            self.headings.append(heading)
        return self.headings.index(heading)

    def set(self, cells: list[Cell], place: int, text: str) -> None:
        cells += [""] * (place + 1 - len(cells))
        cells[place] = text


def whole(hierarchy: Hierarchy, numbers: bool = False) -> pd.DataFrame:
    """The user's table as the verdicts leave it, then rows for the terms that they brought in, with each one's place.

    The user's cells are text. With `numbers`, those that were numbers in their workbook are numbers again.
    """
    is_table = hierarchy.listed.kind == "table"
    table = _users_table(hierarchy, numbers) if is_table else _vocabulary_table(hierarchy)
    ours = _our_columns(hierarchy, [key for key, _ in table.rows], has_ids="id" in table.roles)

    width = len(table.headings)
    rows = [[*cells, *[""] * (width - len(cells))] for _, cells in table.rows]
    for row, *our_cells in zip(rows, *ours.values(), strict=True):
        row += our_cells
    return pd.DataFrame(rows, columns=_distinct_headings(table.headings, ours))


def changes(hierarchy: Hierarchy) -> pd.DataFrame:
    """A row for each thing that a keeper of the vocabulary would have to do."""
    rows = []
    for change in hierarchy.changes():
        concept = change.after or change.before
        assert concept
        for what, before, after, after_ids in _described(hierarchy, change):
            definition = concept.definition if what == "added" else ""
            rows.append((what, concept.id, concept.label, before, after, "; ".join(after_ids), definition))
    return pd.DataFrame(rows, columns=["change", "id", "term", "before", "after", "after_id", "definition"])


def _described(hierarchy: Hierarchy, change: Change) -> Iterator[tuple[str, str, str, Sequence[str]]]:
    """What changed, how it was, how it is, and the ids of the concepts that it now names."""
    before, after, merged_into = change
    was = _place_of(before, [hierarchy.listed.concepts[key].label for key in before.parents]) if before else ""
    if after is None:
        if merged_into:
            yield "merged", was, hierarchy.label(merged_into), [merged_into]
        else:
            yield "removed", was, "", []
        return

    place = _place_of(after, map(hierarchy.label, after.parents))
    if before is None:
        yield "added", "", place, after.parents
    elif (set(before.parents), before.is_top) != (set(after.parents), after.is_top):
        yield "moved" if was else "placed", was, place, after.parents
    if before and before.label != after.label:
        yield "renamed", before.label, after.label, []
    earlier_synonyms = before.synonyms if before else ()
    if earlier_synonyms != after.synonyms:
        yield "synonyms", "; ".join(earlier_synonyms), "; ".join(after.synonyms), []


def _place_of(concept: Concept, parent_labels: Iterable[str]) -> str:
    return "; ".join(parent_labels) or ("(top level)" if concept.is_top else "")


def _users_table(hierarchy: Hierarchy, numbers: bool) -> _Table:
    listed = hierarchy.listed
    table = _Table(list(listed.headings), dict(listed.roles), [])
    names_parents_by_id = _names_parents_by_id(hierarchy)

    def put_parents(cells: list[Cell], concept: Concept) -> None:
        if "parent" in table.roles:
            names = [_name_in_table(hierarchy, key, names_parents_by_id) for key in concept.parents]
            table.put(cells, "parent", _joined(names))

    for number, (key, texts) in enumerate(listed.rows):
        if key and not hierarchy.has(key):
            continue
        is_number = [numbers and (number, column) in listed.numbers for column in range(len(texts))]
        cells: list[Cell] = [float(text) if flag else text for text, flag in zip(texts, is_number, strict=True)]
        table.rows.append((key, cells))
        if not key:
            continue
        imported = listed.concepts[key]
        concept = hierarchy.concept(key)
        if concept.label != imported.label:
            table.put(cells, "term", concept.label)
        if concept.parents != imported.parents or any(key in hierarchy.decisions.renamed for key in concept.parents):
            put_parents(cells, concept)

    for key in hierarchy.ids:
        if key not in listed.concepts:
            concept = hierarchy.concept(key)
            cells = []
            table.rows.append((key, cells))
            table.put(cells, "term", concept.label)
            table.put(cells, "definition", concept.definition)
            table.put(cells, "synonyms", _joined(hierarchy.decisions.named_concept(key).synonyms))
            put_parents(cells, concept)
            _put_other_cells(table, cells, hierarchy, key)
    return table


def _names_parents_by_id(hierarchy: Hierarchy) -> bool:
    listed = hierarchy.listed
    if "id" not in listed.roles or "parent" not in listed.roles:
        return False
    column = listed.roles["parent"][0]
    if listed.headings[column].lower().endswith(("id", "code", "uri", "iri")):
        return True
    linked = [(listed.concepts[key].parents, cells) for key, cells in listed.rows if key]
    return any(
        cells[column] in parents and cells[column] != hierarchy.label(cells[column]) for parents, cells in linked
    )


def _name_in_table(hierarchy: Hierarchy, key: str, by_id: bool) -> str:
    """A concept that was added here has no id in the user's table."""
    return key if by_id and key in hierarchy.listed.concepts else hierarchy.label(key)


def _vocabulary_table(hierarchy: Hierarchy) -> _Table:
    """Labels, definitions and synonyms in other languages get columns such as "term (de)"."""
    language = hierarchy.listed.language
    roles = ["id", "term", "definition", "synonyms"]
    table = _Table(roles.copy(), {role: [place] for place, role in enumerate(roles)}, [])
    heading_by_role = {"label": "term", "definition": "definition", "synonym": "synonyms"}
    for key in hierarchy.ids:
        concept = hierarchy.concept(key)
        cells: list[Cell] = [key, concept.label, concept.definition, _joined(concept.synonyms)]
        translations: dict[str, list[str]] = {}
        for role, text, tag in concept.texts:
            if tag and tag.lower() != language.lower():
                translations.setdefault(f"{heading_by_role[role]} ({tag})", []).append(text)
        for heading, texts in translations.items():
            table.set(cells, table.column(heading), _joined(texts))
        _put_other_cells(table, cells, hierarchy, key)
        table.rows.append((key, cells))
    return table


def _put_other_cells(table: _Table, cells: list[Cell], hierarchy: Hierarchy, key: str) -> None:
    for heading, text in hierarchy.other_cells(key).items():
        table.set(cells, table.column(heading), text)


def _joined(items: Sequence[str]) -> str:
    """A lone item that could be taken for several ends in the separator."""
    text = "|".join(items)
    return f"{text}|" if len(items) == 1 and ("," in text or ";" in text) else text


def _our_columns(hierarchy: Hierarchy, keys: list[str], has_ids: bool) -> dict[str, list[Cell]]:
    """After the placement's four, ids are given only where labels do not tell, and the others only if they hold any."""
    label_by_id = {key: hierarchy.label(key) for key in keys if key}
    terms = {normalise(label) for label in label_by_id.values()}
    are_labels_enough = len(terms) == len(label_by_id) and not any(";" in term or "|" in term for term in terms)
    rejected: dict[str, list[str]] = {}
    for key, parent in hierarchy.rejections():
        rejected.setdefault(key, []).append(parent)

    headings = list(PLACEMENT_HEADINGS)
    if not has_ids and any(key != normalise(label) for key, label in label_by_id.items()):
        headings.append("id")
    if not are_labels_enough or hierarchy.listed.kind != "table":
        headings.append("parent_id")
    imported = _imported_beside_accepted(hierarchy)
    if imported:
        headings.append("imported")
    if rejected:
        headings += ["rejected", "rejected_id"] if "parent_id" in headings else ["rejected"]

    paths = Paths(hierarchy)
    rows: dict[str, dict[str, Cell]] = {}
    for key in label_by_id:
        placement = hierarchy.placement(key)
        rows[key] = {
            "parent": "; ".join(map(hierarchy.label, placement.parents or placement.same_as)) or None,
            "path": paths.of(hierarchy.decisions.preferred(key)),
            "status": placement.shown_status,
            "confidence": None if placement.confidence is None else round(placement.confidence, 3),
            "id": key,
            "parent_id": "; ".join(placement.parents or placement.same_as),
            "imported": "; ".join(map(hierarchy.label, imported.get(key, ()))),
            "rejected": "; ".join(map(hierarchy.label, rejected.get(key, ()))),
            "rejected_id": "; ".join(rejected.get(key, ())),
        }
    return {heading: [rows[key][heading] if key else None for key in keys] for heading in headings}


def _imported_beside_accepted(hierarchy: Hierarchy) -> dict[str, list[str]]:
    """The imported parents of each concept whose status is "accepted", which must not read back as verdicts."""
    decisions = hierarchy.decisions
    imported = {key: list(map(decisions.preferred, decisions.imported_parents(key))) for key in decisions.parents}
    return {key: parents for key, parents in imported.items() if parents}


class Paths:
    """Such as "animal > dog (unreviewed) > puppy". Every unreviewed link is marked, even above an accepted link."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._texts: dict[str, str] = {}

    def of(self, key: str) -> str:
        upwards = []
        above = key
        while above and above not in self._texts:
            upwards.append(self._hierarchy.placement(above))
            above = next(iter(upwards[-1].parents), "")

        for placement in reversed(upwards):
            text = self._hierarchy.label(placement.term)
            if placement.parents:
                mark = " (unreviewed)" if placement.status == "unreviewed" else ""
                text = f"{self._texts[placement.parents[0]]} > {text}{mark}"
            self._texts[placement.term] = text if len(text) <= _LONGEST_PATH else f"…{text[-_LONGEST_PATH:]}"
        return self._texts[key]


def _distinct_headings(users_headings: Iterable[str], our_headings: Iterable[str]) -> list[str]:
    """Of two headings that differ at most in case, the later gets a suffix."""
    headings: list[str] = []
    for group, suffix in ((users_headings, "+"), (our_headings, CLASH_SUFFIX)):
        for heading in group:
            while heading.lower() in map(str.lower, headings):
                heading += suffix
            headings.append(heading)
    return headings
