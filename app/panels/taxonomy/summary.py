"""A taxonomy for a report: how far it has come, what has changed, and its upper levels. Its size is bounded."""

from collections import defaultdict, deque
from typing import Any

from kindof.app.panels.board import Panel, text
from kindof.app.panels.taxonomy import tables
from kindof.app.wording import counted
from kindof.engine.taxonomy.hierarchy import Hierarchy

_MOST_CHANGES = 25
_MOST_CONCEPTS = 120
_MOST_CHILDREN = 12  # of one concept
_DEEPEST = 6
_TOP = ""


def summary(hierarchy: Hierarchy) -> list[Panel]:
    """Only what came with the list or has been reviewed is in it, so it needs no proposals."""
    changes = hierarchy.changes()
    children, size = _children(hierarchy)
    standing = f"It has {counted(size, 'concept')}, with {counted(len(changes), 'change')} since it was imported."
    if hierarchy.waiting:
        standing += f" Still waiting for a place, and not shown: {counted(hierarchy.waiting, 'term')}."

    panels = [text(standing, "prose")]
    if changes:
        panels.append(tables.changes(hierarchy, changes[:_MOST_CHANGES]))
    if len(changes) > _MOST_CHANGES:
        panels.append(text(f"And {counted(len(changes) - _MOST_CHANGES, 'more change')}."))

    changed = {change.after.id for change in changes if change.after}
    top = _outline(hierarchy, children, changed)
    if top["children"]:
        panels.append(text("Each concept is a kind of the one that it stands under. Changed ones are bold."))
        panels.append({"kind": "outline", "top": top})
    return panels


def _children(hierarchy: Hierarchy) -> tuple[dict[str, list[str]], int]:
    """By id, each concept's children; and the number of concepts."""
    concepts = list(hierarchy.concepts())
    ids = {concept.id for concept in concepts}
    children = defaultdict(list)
    for concept in concepts:
        for parent in [parent for parent in concept.parents if parent in ids] or [_TOP]:
            children[parent].append(concept.id)

    waiting = hierarchy.decisions.waiting
    children[_TOP] = [term for term in children[_TOP] if term in children or term not in waiting]
    return children, len(concepts)


def _outline(hierarchy: Hierarchy, children: dict[str, list[str]], changed: set[str]) -> dict[str, Any]:
    """Level by level until the room is used up. A node counts its children that are left out as "more"."""
    top: dict[str, Any] = {}
    room = _MOST_CONCEPTS
    queue = deque([(_TOP, top, 0)])
    while queue:
        term, node, depth = queue.popleft()
        below = sorted(children[term], key=lambda child: (child not in changed, -len(children[child]), child))
        shown = below[: min(room, _MOST_CHILDREN)] if depth < _DEEPEST else []
        room -= len(shown)
        node["more"] = len(below) - len(shown)
        node["children"] = []
        for child in sorted(shown, key=lambda child: hierarchy.label(child).casefold()):
            child_node = {"text": hierarchy.label(child), "changed": child in changed}
            node["children"].append(child_node)
            queue.append((child, child_node, depth + 1))
    return top
