"""What the cells of a parent column name: ids, labels or synonyms, one or several."""

from collections.abc import Sequence

from kindof.engine.datasets.columns import Grid, checked_term, examples
from kindof.engine.reading.cells import is_code
from kindof.engine.reading.roles import CLEAR_PARENT_HEADINGS, stem
from kindof.engine.taxonomy.lists.links import counted
from kindof.engine.taxonomy.lists.records import Record, split
from kindof.engine.text.morphology import singular_guesses
from kindof.engine.text.tokens import normalise

# These stand for no concept, unless the list has one of that name.
_TOP = {"http://www.w3.org/2002/07/owl#thing", "owl:thing", "root", "top", "(top)", "0", "-1"}
_BLANK = {"-", "–", "—", "?", "none", "null", "na", "n/a", "nan", "tbd"}


class Finder:
    """Finds the concepts that a cell names."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._ids = {record.id for record in records}
        self._by_label: dict[str, dict[str, None]] = {}
        self._by_term: dict[str, dict[str, None]] = {}
        self._by_other_form: dict[str, dict[str, None]] = {}
        for record in records:
            if record.is_obsolete:
                continue
            self._by_label.setdefault(record.label, {})[record.id] = None
            self._by_term.setdefault(record.term, {})[record.id] = None
            for form in (*map(normalise, record.synonyms), *singular_guesses(record.term), normalise(record.id)):
                self._by_other_form.setdefault(form, {})[record.id] = None

    def find(self, name: str) -> list[str]:
        """The ids of the concepts that fit a name best."""
        for key in (name, name.removesuffix(".0")):  # pandas writes whole numbers so if their column has gaps
            if key in self._ids:
                return [key]
        return self.find_label(name)

    def find_label(self, name: str) -> list[str]:
        """As `find`, for a name that is no id."""
        term = normalise(name)
        found = self._by_label.get(name) or self._by_term.get(term) or self._by_other_form.get(term)
        return list(found or [key for form in singular_guesses(term) for key in self._by_term.get(form, ())])

    def names(self, cell: str) -> list[str]:
        """The names in a cell. A comma or a space parts them only if that makes them known."""
        if not cell or self.find(cell):
            return [cell] if cell else []
        names = []
        for name in split(cell, "[|;\n]"):
            at_commas = split(name, ",")
            words = name.split()
            if self.find(name):
                names.append(name)
            elif any(map(self.find, at_commas)) and (all(map(self.find, at_commas)) or all(map(is_code, at_commas))):
                names += at_commas
            elif all(map(is_code, words)) and not self._ids.isdisjoint(words):
                names += words
            else:
                names.append(name)
        return names


def link(records: list[Record], grid: Grid) -> None:
    """Give each record the parents that its row names. Records are added for those that the table only names."""
    finder = Finder(records)
    _doubt_column(records, grid, finder)
    unknown: list[tuple[Record, str]] = []
    unclear = []
    for record in records:
        for name in _parent_names(record, grid, finder):
            found = finder.find(name)
            others = [key for key in found if key != record.id] or found
            if len(others) == 1:
                record.parents += others
            elif others:
                unclear.append(f"{record.label} under {name}")
            elif name.lower() in _TOP:
                record.is_top = True
            elif name.lower() not in _BLANK:
                unknown.append((record, name))
    if unclear:
        grid.notes.append(
            f"Left out {counted(len(unclear), 'link')} to a name that several concepts have: {examples(unclear)}. "
            "Give the terms ids, and name their parents by id."
        )

    if unknown and _lists_only_children(records, unknown):
        records += _named_parents(unknown, grid)
    else:
        for record, name in unknown:
            record.parents.append(name)  # to be reported as missing


def _parent_names(record: Record, grid: Grid, finder: Finder) -> list[str]:
    if record.row is None or record.is_obsolete:
        return []
    return [name for place in grid.roles.get("parent", ()) for name in finder.names(record.row.cell(place))]


def _doubt_column(records: Sequence[Record], grid: Grid, finder: Finder) -> None:
    """A "category" may be a chapter or an owner, so it gives parents only if it mostly names the table's terms."""
    if "parent" not in grid.roles or grid.is_chosen("parent"):
        return
    name = grid.table.column(grid.roles["parent"][0])
    if stem(name) in CLEAR_PARENT_HEADINGS:
        return
    names = {parent for record in records for parent in _parent_names(record, grid, finder)}
    if 2 * sum(bool(finder.find(parent)) for parent in names) <= len(names):
        del grid.roles["parent"]
        grid.notes.append(f'"{name}" is not read as parents, since it seldom names a term. It can be given that role.')


def _lists_only_children(records: Sequence[Record], unknown: list[tuple[Record, str]]) -> bool:
    """Whether parents need no row in this table, as in one of pairs. Elsewhere a parent without a row is a slip."""
    names = {name for _, name in unknown}
    parent_ids = {parent for record in records for parent in record.parents}
    term_by_id = {record.id: record.term for record in records}
    are_named_by_id = any(
        record.row and parent in record.row.cells and parent != term_by_id[parent]
        for record in records
        for parent in record.parents
    )
    obsolete = {record.term for record in records if record.is_obsolete}
    if are_named_by_id or all(map(is_code, names)) or not obsolete.isdisjoint(map(normalise, names)):
        return False
    child_ids = {record.id for record in records if record.parents} | {record.id for record, _ in unknown}
    has_rows_for_tops = bool(parent_ids - child_ids)
    return not has_rows_for_tops or len(names) > len(parent_ids)


def _named_parents(unknown: list[tuple[Record, str]], grid: Grid) -> list[Record]:
    added: dict[str, Record] = {}
    for record, name in unknown:
        term = checked_term(name, grid.table.name, record.row.number if record.row else 0)
        if term:
            added.setdefault(term, Record(name, term, id=term))
            record.parents.append(term)
    labels = [record.label for record in added.values()]
    grid.notes.append(f"Added {counted(len(labels), 'parent')} missing from the terms: {examples(labels)}.")
    return list(added.values())
