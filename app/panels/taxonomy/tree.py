"""A hierarchy as the tree shows it: rows, paths, and the sizes of branches. The dashboard fetches them on demand."""

from collections.abc import Sequence
from typing import Any

from kindof.app.panels.board import Panel
from kindof.engine.taxonomy.hierarchy import Hierarchy, Placement

TOP = ""  # stands for the top level, as a parent
PAGE_LENGTH = 100  # rows of one branch
MOST_MATCHES = 20
LONGEST_PATH = 40  # a longer one is cut at its upper end
MOST_PROPOSED = 2000  # with more terms waiting, only the front of the queue is on show
_MOST_BARS = 12
_SOME_CHILDREN = 8


def served(hierarchy: Hierarchy, source: dict[str, str], concept: str, pending: int) -> Panel:
    """The tree, open at `concept`. It is fetched again when a verdict is given, or `pending` terms get proposals."""
    version = repr([source, hierarchy.decisions.revision, pending])
    return {"kind": "tree", "source": source, "version": version, "concept": concept}


def carried(hierarchy: Hierarchy) -> Panel:
    """The tree with all its concepts, for a file. They form a flat list, since JSON cannot nest as deep as a tree."""
    merged = hierarchy.merged_into
    terms = [term for term in hierarchy.ids if term not in merged]
    terms += hierarchy.groups()
    terms.sort(key=lambda term: hierarchy.label(term).casefold())
    concepts = [{**_described(hierarchy, term), "above": hierarchy.placement(term).parents} for term in terms]
    data = {"concepts": concepts, "pageLength": PAGE_LENGTH, "mostMatches": MOST_MATCHES, "longestPath": LONGEST_PATH}
    return {"kind": "tree", "carried": data, "version": "", "concept": TOP}


def propose_all_if_few(hierarchy: Hierarchy) -> bool:
    """A hierarchy ranks only the front of its queue, until the whole queue is read. Returns whether all are ranked."""
    return hierarchy.waiting <= MOST_PROPOSED and len(hierarchy.queue) >= hierarchy.waiting


def branch(hierarchy: Hierarchy, term: str, start: int = 0, around: str = "") -> dict[str, Any]:
    """A page of the concept's children: the one that has the child `around`, else the one from `start`."""
    if around:
        hierarchy.placement(around)  # it may lie beyond the front of the queue
    children = _children(hierarchy, term)
    place = children.index(around) if around in children else max(0, min(start, len(children) - 1))
    start = place - place % PAGE_LENGTH
    rows = [_row(hierarchy, child) for child in children[start : start + PAGE_LENGTH]]
    return {"rows": rows, "start": start, "total": len(children), "pageLength": PAGE_LENGTH}


def concept(hierarchy: Hierarchy, term: str) -> dict[str, Any]:
    """All that is shown of one concept. For one that is the same as another, it is that other."""
    decisions = hierarchy.decisions
    term = decisions.preferred(term)
    children = hierarchy.children(term)
    return {
        **_described(hierarchy, term),
        "isGone": not (hierarchy.has(term) or children),
        "paths": [_path_to(hierarchy, parent) for parent in hierarchy.placement(term).parents],
        "below": _some(hierarchy, [child for child in children if child not in decisions.waiting]),
        "proposedBelow": _some(hierarchy, [child for child in children if child in decisions.waiting]),
        "merged": _named(hierarchy, decisions.synonyms(term)),
        "rejected": _named(hierarchy, decisions.rejections.get(term, ())),
    }


def search(hierarchy: Hierarchy, typed: str) -> dict[str, Any]:
    """The concepts that fit a name, each with its path, and those that a misspelt one may have meant."""
    preferred = hierarchy.decisions.preferred
    named = hierarchy.named(typed)
    close = list(dict.fromkeys(map(preferred, hierarchy.close_to(typed))))
    found = dict.fromkeys(map(preferred, [*named, *hierarchy.search(typed, MOST_MATCHES)]))
    is_misspelt = set(found) <= set(close)  # a search that finds nothing gives what comes close

    def with_path(term: str) -> dict[str, Any]:
        parent = next(iter(hierarchy.placement(term).parents), TOP)
        return {"id": term, "text": hierarchy.label(term), "path": _path_to(hierarchy, parent)}

    matches = [] if is_misspelt else list(found)
    return {
        "matches": [with_path(term) for term in matches],
        "close": [with_path(term) for term in close if term not in matches],
        "isKnown": bool(named),
    }


def sizes(hierarchy: Hierarchy, term: str) -> dict[str, Any]:
    """The concept's largest branches. A concept counts once in each branch that it lies in."""
    decisions = hierarchy.decisions
    children_of: dict[str, list[str]] = {}
    branches: list[dict[str, Any]] = []
    for child in _children(hierarchy, term):
        members = {child}
        waiting = [child]
        while waiting:
            member = waiting.pop()
            if member not in children_of:
                children_of[member] = hierarchy.children(member)
            found = [other for other in children_of[member] if other not in members]
            members.update(found)
            waiting += found

        unlisted = {member for member in members if member not in hierarchy.listed.concepts}
        unreviewed = {member for member in members if member in decisions.waiting}
        unreviewed.update(member for member in unlisted if not hierarchy.has(member))
        counts = {"size": len(members), "fresh": len(unlisted - unreviewed), "unreviewed": len(unreviewed)}
        branches.append({"id": child, "text": hierarchy.label(child), **counts})

    if all(found["size"] == 1 for found in branches):  # the bars would only repeat the tree
        return {"branches": [], "others": 0}
    branches.sort(key=lambda found: -found["size"])
    return {"branches": branches[:_MOST_BARS], "others": len(branches[_MOST_BARS:])}


def _children(hierarchy: Hierarchy, term: str) -> list[str]:
    return hierarchy.roots() if term == TOP else hierarchy.children(term)


def _row(hierarchy: Hierarchy, term: str) -> dict[str, Any]:
    placement = hierarchy.placement(term)
    listed = hierarchy.listed.concepts.get(term)
    return {
        "id": term,
        "text": hierarchy.label(term),
        "children": len(hierarchy.children(term)),
        "badge": _badge(hierarchy, placement),
        "isUnreviewed": placement.status == "unreviewed",
        "isGroup": not hierarchy.has(term),
        "isDecided": hierarchy.decisions.is_decided(term),
        "cameWithPlace": bool(listed and (listed.parents or listed.is_top)),
    }


def _described(hierarchy: Hierarchy, term: str) -> dict[str, Any]:
    standing = hierarchy.concept(term)
    return {**_row(hierarchy, term), "definition": standing.definition, "synonyms": standing.synonyms}


def _badge(hierarchy: Hierarchy, placement: Placement) -> str:
    if not hierarchy.has(placement.term):
        return "proposed group"
    if placement.status != "unreviewed":
        return "" if placement.term in hierarchy.listed.concepts else "new"
    if placement.confidence is not None:
        return f"unreviewed, {min(placement.confidence, 0.99):.0%}"
    return "already there?" if placement.same_as else "unplaced"


def _path_to(hierarchy: Hierarchy, term: str) -> dict[str, Any]:
    """From the top down to the term, by first parents."""
    upwards: list[str] = []
    while term != TOP and len(upwards) < LONGEST_PATH:
        upwards.append(term)
        term = next(iter(hierarchy.placement(term).parents), TOP)
    return {"steps": _named(hierarchy, upwards[::-1]), "isCut": term != TOP}


def _some(hierarchy: Hierarchy, terms: Sequence[str]) -> str:
    labels = ", ".join(map(hierarchy.label, terms[:_SOME_CHILDREN]))
    others = len(terms) - _SOME_CHILDREN
    return f"{labels}, and {others:,} more" if others > 0 else labels


def _named(hierarchy: Hierarchy, terms: Sequence[str]) -> list[dict[str, str]]:
    return [{"id": term, "text": hierarchy.label(term)} for term in terms]
