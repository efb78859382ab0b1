"""A stored term list: one version of an analyst's concepts, with the table or the vocabulary that they came in."""

import hashlib
import json
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from kindof.engine.reading.roles import LISTS, stem
from kindof.engine.reading.vocabularies.concepts import Concept, TaggedText
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.taxonomy.lists.contents import Columns, Entry, ListContents
from kindof.engine.taxonomy.lists.versions import Difference, Former, Succession

_SOURCE = "source"


def version_ids(term_list: Artifact) -> list[str]:
    """The ids of a list's versions up to this one, oldest first. Only the last is still stored."""
    return [*term_list.spec.settings.get("replaces", ()), term_list.id]


class TermList(Columns):
    """Loaded once, and never changed: verdicts are laid over it."""

    def __init__(self, artifact: Artifact) -> None:
        facts = artifact.facts
        self.artifact = artifact
        self.id = artifact.id
        self.journal_id = version_ids(artifact)[0]  # the verdicts on all versions are kept under it
        self.kind: str = facts.get("kind", "table")
        self.language: str = facts.get("language", "")
        self.notes: list[str] = facts.get("notes", [])
        self.headings = facts["headings"]
        self.roles = facts.get("roles", {"term": [facts["column"]]})

        entries = tables.read(artifact.folder, "FROM entries")
        self.rows = [Entry(key, list(cells)) for key, cells in zip(entries["term"], entries["cells"], strict=True)]
        flagged_rows = enumerate(entries.get("is_number", ()))
        self.numbers = frozenset((row, int(column)) for row, flags in flagged_rows for column in flags.nonzero()[0])

        self.concepts: dict[str, Concept] = {}
        self.former: dict[str, Former] = {}
        if "kind" in facts:
            self.concepts = _read_concepts(artifact.folder)
            self.former = _read_former(artifact.folder)
        else:  # an earlier release stored only the rows
            self.concepts = self._concepts_of_rows()
        # From a concept's id in an earlier version to its id in this one. No key is the id of one of `concepts`.
        self.aliases: dict[str, str] = {key: former.now for key, former in self.former.items() if former.now}

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """The ids directly below each concept that has any."""
        children: dict[str, list[str]] = {}
        for concept in self.concepts.values():
            for parent in concept.parents:
                children.setdefault(parent, []).append(concept.id)
        return children

    @property
    def source(self) -> bytes:
        """What the exports of a vocabulary need to give it back untouched. A table has none."""
        return b"" if self.kind == "table" else (self.artifact.folder / _SOURCE).read_bytes()

    def differences(self) -> list[Difference]:
        """From the version before, if there was one."""
        if not self.artifact.facts.get("changes"):
            return []
        columns = tables.read(self.artifact.folder, "FROM differences")
        return [Difference(*row) for row in zip(*columns.values(), strict=True)]

    def _concepts_of_rows(self) -> dict[str, Concept]:
        """Their ids are the normalised terms, which their verdicts name, and they have no parents."""
        stems = ["" if place == self.column else stem(heading) for place, heading in enumerate(self.headings)]
        defining = LISTS.role("definition").best_matches(stems)[:1]
        concepts: dict[str, Concept] = {}
        for key, cells in self.rows:
            if key and key not in concepts:
                concepts[key] = Concept(key, cells[self.column], definition=cells[defining[0]] if defining else "")
        return concepts


def list_spec(contents: ListContents) -> Spec:
    """The spec of a list's first version. "content" tells the file, and "concepts" how it was read."""
    content = contents.source or json.dumps([contents.headings, [row.cells for row in contents.rows]]).encode()
    concepts = hashlib.sha256(contents.language.encode())
    for concept in contents.concepts.values():
        fields = [concept.id, concept.label, concept.synonyms, concept.definition, concept.parents]
        concepts.update(json.dumps(fields).encode())
    settings = {"content": hashlib.sha256(content).hexdigest(), "concepts": concepts.hexdigest()}
    return Spec("lists", "import", 2, settings=settings)


def import_list(
    store: Store,
    contents: ListContents,
    spec: Spec | None = None,
    succession: Succession | None = None,
) -> Artifact:
    """Store a list. A later version has its own `spec`, and says how it succeeds the one before."""

    def make(draft: Draft) -> Facts:
        with tables.writing(draft.folder) as writer:
            _write_entries(writer, contents)
            _write_concepts(writer, list(contents.concepts.values()))
            _write_former(writer, succession.former if succession else {})
            _write_differences(writer, succession.differences if succession else [])
        if contents.kind != "table":
            (draft.folder / _SOURCE).write_bytes(contents.source)
        return {
            "terms": len(contents.concepts),
            "links": contents.links,
            "obsolete": contents.obsolete,
            "kind": contents.kind,
            "language": contents.language,
            "headings": contents.headings,
            "column": contents.column,
            "roles": contents.roles,
            "notes": contents.notes,
            "changes": succession.counts if succession else None,
        }

    return store.ensure(spec or list_spec(contents), make)


def _write_entries(writer: tables.TableWriter, contents: ListContents) -> None:
    is_number = [[False] * len(contents.headings) for _ in contents.rows]
    for row, column in contents.numbers:
        is_number[row][column] = True
    ids = [row.id for row in contents.rows]
    writer.append("entries", {"term": ids, "cells": [row.cells for row in contents.rows], "is_number": is_number})


def _write_concepts(writer: tables.TableWriter, concepts: list[Concept]) -> None:
    writer.execute(
        "CREATE TABLE concepts (id TEXT, label TEXT, synonyms TEXT[], definition TEXT, parents TEXT[], "
        "is_top BOOLEAN, texts TEXT)"
    )
    columns = {
        "id": [concept.id for concept in concepts],
        "label": [concept.label for concept in concepts],
        "synonyms": [list(concept.synonyms) for concept in concepts],
        "definition": [concept.definition for concept in concepts],
        "parents": [list(concept.parents) for concept in concepts],
        "is_top": [concept.is_top for concept in concepts],
        "texts": [json.dumps(concept.texts, ensure_ascii=False) for concept in concepts],
    }
    writer.append("concepts", columns)


def _read_concepts(folder: Path) -> dict[str, Concept]:
    columns = tables.read(folder, "FROM concepts")
    concepts = {}
    for key, label, synonyms, definition, parents, is_top, texts in zip(*columns.values(), strict=True):
        tagged = tuple(TaggedText(*text) for text in json.loads(texts))
        concepts[key] = Concept(key, label, tuple(synonyms), definition, tuple(parents), bool(is_top), tagged)
    return concepts


def _write_former(writer: tables.TableWriter, former: Mapping[str, Former]) -> None:
    labels = [concept.label for concept in former.values()]
    writer.append("former", {"id": list(former), "label": labels, "now": [concept.now for concept in former.values()]})


def _write_differences(writer: tables.TableWriter, differences: list[Difference]) -> None:
    columns = {name: [difference[place] for difference in differences] for place, name in enumerate(Difference._fields)}
    writer.append("differences", columns)


def _read_former(folder: Path) -> dict[str, Former]:
    columns = tables.read(folder, "FROM former")
    return {key: Former(label, now) for key, label, now in zip(*columns.values(), strict=True)}
