"""Making a source's links sound: every parent present, and no cycle. What has to go is reported."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kindof.engine.datasets.columns import examples
from kindof.engine.reading.vocabularies.concepts import Concept

Link = tuple[str, str]  # the ids of a concept and its parent


def sound_concepts(source: Iterable[Concept], notes: list[str]) -> dict[str, Concept]:
    """The concepts by id, without the links that cannot stand. One that has children and no parent is at the top."""
    concepts = {concept.id: concept for concept in source}
    children: dict[str, list[str]] = {}
    missing = []
    for concept in concepts.values():
        for parent in concept.parents:
            if parent in concepts:
                children.setdefault(parent, []).append(concept.id)
            else:
                missing.append((concept.id, parent))

    closing = _closing_cycles(concepts, children)
    _note(notes, "to a parent that is missing or obsolete", missing, concepts)
    _note(notes, "that would close a cycle", closing, concepts)

    unsound = {*missing, *closing}
    for concept in concepts.values():
        parents = tuple(parent for parent in dict.fromkeys(concept.parents) if (concept.id, parent) not in unsound)
        has_children = any(child != concept.id for child in children.get(concept.id, ()))
        is_top = concept.is_top or (has_children and not parents)
        if (parents, is_top) != (concept.parents, concept.is_top):
            concepts[concept.id] = replace(concept, parents=parents, is_top=is_top)
    return concepts


def _closing_cycles(concepts: dict[str, Concept], children: dict[str, list[str]]) -> list[Link]:
    """The links that lead back up in a depth-first walk. It starts from the top, so a cycle is cut at its highest."""
    closing = []
    seen: set[str] = set()
    starts = sorted(concepts.values(), key=lambda concept: bool(concept.parents) and not concept.is_top)
    for start in starts:
        if start.id in seen:
            continue
        seen.add(start.id)
        on_path = {start.id}
        path = [(start.id, iter(children.get(start.id, ())))]
        while path:
            parent, unvisited = path[-1]
            child = next(unvisited, None)
            if child is None:
                path.pop()
                on_path.remove(parent)
            elif child in on_path:
                closing.append((child, parent))
            elif child not in seen:
                seen.add(child)
                on_path.add(child)
                path.append((child, iter(children.get(child, ()))))
    return closing


def _note(notes: list[str], fault: str, links: Sequence[Link], concepts: dict[str, Concept]) -> None:
    def name(key: str) -> str:
        return concepts[key].label if key in concepts else key

    if links:
        named = [f"{name(child)} under {name(parent)}" for child, parent in links]
        notes.append(f"Left out {counted(len(links), 'link')} {fault}: {examples(named)}.")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"
