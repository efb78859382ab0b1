"""Sorts new terms into those that a list has already and those that join its queue."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.decisions import Decisions
from kindof.engine.taxonomy.matching import Matcher
from kindof.engine.taxonomy.naming import Naming
from kindof.engine.taxonomy.verdicts import Batch, Verdict

Outcome = Literal["added", "added before", "already there", "dropped"]


class Arrival(NamedTuple):
    """What became of a term."""

    label: str
    id: str  # its own, or that of the concept that it turned out to be
    outcome: Outcome


def sort_out(
    concepts: Iterable[Concept],
    cells_of: Callable[[str], Mapping[str, str]],
    decisions: Decisions,
    matcher: Matcher,
    naming: Naming,
) -> tuple[list[Arrival], Batch]:
    """An arrival for each concept, and the verdicts that add the new ones.

    A term that only seems to be there is added, so that someone looks. One that was dropped stays out.
    """
    added_before: dict[str, list[str]] = {}
    for term, verdict in decisions.added.items():
        added_before.setdefault(verdict.spelling, []).append(term)

    arrivals = []
    batch = []
    for concept in concepts:
        label = " ".join(concept.label.split())
        if added_before.get(label):  # two concepts of one file may share a label
            arrivals.append(Arrival(label, added_before[label].pop(0), "added before"))
            continue

        has_uri = "://" in concept.id  # an id such as "17" means nothing outside its own file
        there = [concept.id] if has_uri and decisions.has(concept.id) else matcher.same_as(label)
        preferred = list(dict.fromkeys(map(decisions.preferred, there)))
        dropped = [] if there else matcher.dropped(label)
        if len(preferred) == 1:
            arrivals.append(Arrival(label, preferred[0], "already there"))
        elif dropped:
            arrivals.append(Arrival(label, dropped[0], "dropped"))
        else:
            term = naming.claim_id(label, concept.id if has_uri else "")
            about = Verdict(
                "add", label, definition=concept.definition, synonyms=concept.synonyms, cells=cells_of(concept.id)
            )
            batch.append(naming.adding(term, about))
            arrivals.append(Arrival(label, term, "added"))
    return arrivals, batch
