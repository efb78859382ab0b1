"""A gold set: terms with known hypernyms, in a validation split and a test split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import cached_property
from typing import Literal

import pyarrow as pa

from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.seeded_splits import deal
from kindof.engine.errors import KindofError
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

Split = Literal["validation", "test"]
SPLITS: tuple[Split, ...] = ("validation", "test")


class Gold:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.from_wordnet: bool = artifact.spec.settings["from_wordnet"]
        self.has_candidates: bool = artifact.facts["candidates"] > 0
        self.splits: dict[Split, list[Entry]] = {split: [] for split in SPLITS}
        for split, term, kind, hypernyms in zip(*tables.read(artifact.folder, "FROM entries").values(), strict=True):
            self.splits[split].append(Entry(term, kind, tuple(hypernyms)))
        self._by_term = {entry.term: (split, entry) for split in SPLITS for entry in self.splits[split]}

    @cached_property
    def candidates(self) -> frozenset[str] | None:
        """The only answers allowed, if the gold set lists them."""
        if not self.has_candidates:
            return None
        return frozenset(tables.read(self.artifact.folder, "FROM candidates")["candidate"].tolist())

    def find(self, *forms: str) -> tuple[Split, Entry] | None:
        """The entry of the first of a term's forms that the gold set has."""
        return next((self._by_term[form] for form in forms if form in self._by_term), None)


def split_by_seed(entries: Sequence[Entry], seed: int) -> dict[Split, list[Entry]]:
    """About half each, of the concepts and of the entities."""
    ordered = sorted(entries, key=astuple)
    classes = [entry.kind if entry.hypernyms else "" for entry in ordered]
    dealt = deal([entry.term for entry in ordered], classes, dict.fromkeys(SPLITS, 1), seed)
    splits = {split: [entry for entry, to in zip(ordered, dealt, strict=True) if to == split] for split in SPLITS}
    if not all(any(entry.hypernyms for entry in part) for part in splits.values()):
        raise KindofError("There are too few terms to split: each half needs one with a hypernym. Add more terms.")
    return splits


def import_gold(
    store: Store,
    splits: Mapping[Split, Sequence[Entry]],
    candidates: Sequence[str] = (),
    from_wordnet: bool = False,
    **origin: str,
) -> Artifact:
    for split in SPLITS:
        if not any(entry.hypernyms for entry in splits[split]):
            raise KindofError(f"The {split} split has no term with a hypernym.")
    rows = [(split, *astuple(entry)) for split in SPLITS for entry in splits[split]]
    allowed = sorted(set(candidates))
    validation, test = ({entry.term for entry in splits[split]} for split in SPLITS)

    def make(draft: Draft) -> Facts:
        with tables.writing(draft.folder) as writer:
            columns = map(pa.array, zip(*rows, strict=True))
            writer.append("entries", dict(zip(("split", "term", "kind", "hypernyms"), columns, strict=True)))
            writer.append("candidates", {"candidate": allowed})
        sizes: Facts = {split: len(splits[split]) for split in SPLITS}
        return sizes | {"candidates": len(allowed), "in_both_splits": sorted(validation & test)}

    content = hashlib.sha256(json.dumps([rows, allowed]).encode()).hexdigest()
    return store.ensure(
        Spec("golds", "import", 1, settings={"content": content, "from_wordnet": from_wordnet, **origin}), make
    )
