"""How a list's new version succeeds the one before: what became of each id, and what differs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.lists.contents import Entry, ListContents
from kindof.engine.taxonomy.lists.matching import AreDifferentWords, Concepts, has_own_id, match
from kindof.engine.taxonomy.lists.records import Record, give_ids
from kindof.engine.text.tokens import normalise

CHANGES = ("added", "removed", "respelled", "moved")


class Former(NamedTuple):
    """A concept under an id that the list no longer has."""

    label: str
    now: str  # its id in this version; empty if it has been removed


class Difference(NamedTuple):
    change: str
    id: str
    term: str
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Predecessor:
    """All that verdicts on a list may name."""

    imported: Concepts
    reviewed: Concepts  # those that verdicts have added or renamed, as they stand
    former: Mapping[str, Former]


@dataclass
class Succession:
    former: dict[str, Former] = field(default_factory=dict)  # from all earlier versions
    differences: list[Difference] = field(default_factory=list)
    verdicts: int = 0  # how many still apply
    dormant: int = 0  # how many name a concept that has been removed
    is_compared: bool = True  # False if the version before could not be read

    @property
    def counts(self) -> dict[str, int] | None:
        if not self.is_compared:
            return None
        counts = Counter(difference.change for difference in self.differences)
        return {**{change: counts[change] for change in CHANGES}, "verdicts": self.verdicts, "dormant": self.dormant}


def succeed(old: Predecessor, new: Concepts, are_different_words: AreDifferentWords) -> Succession:
    """The imported concepts choose first, then those of the verdicts, then those that were removed earlier."""
    removed = {key: Concept(key, former.label) for key, former in old.former.items() if not former.now}
    groups = [old.imported, old.reviewed, removed]
    now = {key: key for group in groups for key in group if key in new}
    for group in groups:
        now = match(group, new, now, are_different_words)

    former = {}
    for key, (label, alias) in old.former.items():
        former[key] = Former(label, now.get(alias or key, ""))
    for key, concept in old.reviewed.items():
        if key in now:  # else it is still the verdicts' own
            former[key] = Former(concept.label, now[key])
    for key, concept in old.imported.items():
        former[key] = Former(concept.label, now.get(key, ""))
    former = {key: earlier for key, earlier in former.items() if key not in new}
    return Succession(former, _differences(old.imported, new, now))


def _differences(old: Concepts, new: Concepts, now: Mapping[str, str]) -> list[Difference]:
    kept_ids = {now.get(key) for key in old}
    differences = [
        Difference("added", key, concept.label, after=parent_labels(concept, new))
        for key, concept in new.items()
        if key not in kept_ids
    ]
    for key, before in old.items():
        if key not in now:
            differences.append(Difference("removed", key, before.label, parent_labels(before, old)))
            continue
        after = new[now[key]]
        if before.label != after.label:
            differences.append(Difference("respelled", after.id, after.label, before.label, after.label))
        if {now.get(parent) for parent in before.parents} != set(after.parents):
            parents = (parent_labels(before, old), parent_labels(after, new))
            differences.append(Difference("moved", after.id, after.label, *parents))
    return sorted(differences, key=lambda difference: CHANGES.index(difference.change))


def parent_labels(concept: Concept, concepts: Concepts) -> str:
    return "; ".join(concepts[parent].label for parent in concept.parents)


def is_renumbered(old: Predecessor, new: ListContents) -> bool:
    """Whether a table's ids have slid to other terms, as row numbers do. Verdicts must not slide with them."""
    if "id" not in new.roles:
        return False
    new_terms = {normalise(concept.label) for concept in new.concepts.values()}
    earlier_labels = {key: former.label for key, former in old.former.items()}
    earlier_labels |= {key: concept.label for key, concept in old.imported.items()}
    old_terms = set(map(normalise, earlier_labels.values()))
    slid = 0
    relabelled = 0
    for key, concept in new.concepts.items():
        old_term = normalise(earlier_labels.get(key, concept.label))
        new_term = normalise(concept.label)
        if old_term != new_term and has_own_id(concept) and "://" not in key:
            relabelled += 1
            slid += old_term in new_terms or new_term in old_terms
    return 2 * slid > relabelled


def without_own_ids(contents: ListContents) -> ListContents:
    """The list with ids made from its terms. Its column of ids stays, as one of the other columns."""
    concepts = contents.concepts.values()
    records = [Record(concept.label, normalise(concept.label), definition=concept.definition) for concept in concepts]
    give_ids(records)
    new_ids = _distinct(list(contents.concepts), [record.id for record in records])

    renamed = {}
    for concept in concepts:
        parents = tuple(new_ids[parent] for parent in concept.parents)
        renamed[new_ids[concept.id]] = replace(concept, id=new_ids[concept.id], parents=parents)
    heading = contents.headings[contents.roles["id"][0]]
    return replace(
        contents,
        concepts=renamed,
        roles={role: places for role, places in contents.roles.items() if role not in ("id", "parent")},
        rows=[Entry(new_ids.get(row.id, ""), row.cells) for row in contents.rows],
        verdicts=[(action, new_ids[key], new_ids.get(other, other)) for action, key, other in contents.verdicts],
        notes=[
            *contents.notes,
            f'"{heading}" has been renumbered, so the verdicts follow the terms and not their ids.',
        ],
    )


def _distinct(own_ids: Sequence[str], made_ids: Sequence[str]) -> dict[str, str]:
    """Concepts that nothing but their own ids tell apart keep these in the new ones."""
    counts = Counter(made_ids)
    return {own: made if counts[made] == 1 else f"{made} #{own}" for own, made in zip(own_ids, made_ids, strict=True)}
