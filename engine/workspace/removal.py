"""What takes up a workspace's disk, and deleting it with all that depends on it.

A checkpoint does not say whose it is, and a job takes up shared models unannounced. So these leftovers go with any
deletion, but only while no job is active. A folder whose record is damaged may hold anything, so it goes only when the
leftovers themselves are deleted.
"""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from kindof.engine.errors import KindofError
from kindof.engine.models.vectors import vector_files
from kindof.engine.store.artifacts import DERIVED, Artifact
from kindof.engine.store.catalog import Section
from kindof.engine.store.layout import KINDS, Kind
from kindof.engine.workspace.graders import variant_key
from kindof.engine.workspace.library import Library, Named, stored_as

Busy = Mapping[str, Collection[str]]  # the title of each active job -> the ids that it uses
# The sections whose entries end with an artifact, which their value or their name stands for.
_BY_VALUE: dict[Section, Kind] = {kind: stored_as(kind) for kind in get_args(Named)} | {"current_golds": "golds"}
_BY_NAME: dict[Section, Kind] = {"current_golds": "corpora", "asked": "runs", "alphas": "runs"}


@dataclass(frozen=True)
class Removal:
    artifacts: list[Artifact]  # newest first, so that an interruption leaves nothing without its inputs
    checkpoints: list[Path]
    comparisons: list[str]  # that show any of it; they are kept
    damaged: list[Path]  # folders with no readable record

    @property
    def runs(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "runs"]

    @property
    def graders(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "graders"]

    @property
    def size(self) -> int:
        return sum(
            map(folder_size, [*(artifact.folder for artifact in self.artifacts), *self.checkpoints, *self.damaged])
        )


def folder_size(folder: Path) -> int:
    size = 0
    for parent, _, names in () if folder.is_symlink() else os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a job is at work
                size += Path(parent, name).lstat().st_size
    return size


def disk_use(library: Library) -> list[tuple[Artifact, int]]:
    """Bytes of all that was imported, and of each run. A run's include its evaluations and its models.

    The seeds of what was trained on a pair set count as one, under the first.
    """
    everything = _everything(library)
    sizes = {artifact.id: folder_size(artifact.folder) for artifact in everything}
    listed = {artifact.id: artifact for artifact in everything if not _is_by_product(artifact)}
    totals = {
        found: sizes[found] + sum(sizes.get(model, 0) for model in one.models - set(listed))
        for found, one in listed.items()
    }
    for artifact in everything:
        if artifact.spec.kind == "evaluations" and (run := artifact.spec.inputs.get("run", "")) in totals:
            totals[run] += sizes[artifact.id]
    for first, *others in _variants(everything):
        totals[first.id] += sum(sizes[listed.pop(other.id).id] for other in others)
    return [(artifact, totals[found]) for found, artifact in listed.items()]


def plan_removal(library: Library, target: str | None, busy: Busy) -> Removal:
    """What goes with the artifact that has this id. With None, just the leftovers."""
    everything = _everything(library)
    unreadable = _unreadable(library)
    damaged = [folder for folder in unreadable if folder.name == target or not (target or busy)]
    doomed = {folder.name for folder in damaged} | ({target} if target else set())
    doomed |= {one.id for seeds in _variants(everything) if any(one.id == target for one in seeds) for one in seeds}
    while more := {one.id for one in everything if one.uses & doomed} - doomed:
        doomed |= more
    for title, used in busy.items():
        if not doomed.isdisjoint(used):
            raise KindofError(f"The job “{title}” is using this. Cancel the job or let it finish, then delete.")
    all_known = not busy and damaged == unreadable  # else a model's user may be out of sight
    while all_known and (unused := _unused_models([one for one in everything if one.id not in doomed])):
        doomed |= unused
    comparisons = library.catalog.entries("comparisons")
    return Removal(
        [artifact for artifact in reversed(everything) if artifact.id in doomed],
        [] if busy else library.store.unfinished.checkpoints(),
        [name for name, saved in comparisons.items() if doomed & {*saved.get("runs", ()), saved.get("gold")}],
        damaged,
    )


def remove(library: Library, target: str | None, busy: Busy) -> None:
    removal = plan_removal(library, target, busy)
    for artifact in removal.artifacts:
        library.unload(artifact)
    # The files go before the catalog is written, which needs room on the disk.
    if not busy:
        library.store.unfinished.sweep(needless=lambda _: True)
    folders = [*(artifact.folder for artifact in removal.artifacts), *removal.damaged]
    for folder in folders:
        library.store.discard(folder)
    for artifact in removal.artifacts:
        if artifact.spec.kind == "lists":
            library.catalog.forget_journal(artifact.id)
    _forget_the_absent(library, set().union(*busy.values()))


def _forget_the_absent(library: Library, expected: set[str]) -> None:
    def absent(kind: Kind, artifact_id: str) -> bool:
        return artifact_id not in expected and not library.store.has_folder(kind, artifact_id)

    catalog = library.catalog
    for section in dict.fromkeys([*_BY_VALUE, *_BY_NAME]):
        for name, value in catalog.entries(section).items():
            if any(absent(by[section], one) for by, one in ((_BY_VALUE, value), (_BY_NAME, name)) if section in by):
                catalog.replace(section, name, value, None)
    for name, seeds in catalog.entries("variants").items():
        if all(absent("graders", str(seed)) for seed in seeds):
            catalog.replace("variants", name, seeds, None)


def _everything(library: Library) -> list[Artifact]:
    found = (library.store.record(kind, one) for kind in KINDS for one in library.store.ids(kind))
    return sorted(filter(None, found), key=lambda one: one.created)


def _unreadable(library: Library) -> list[Path]:
    store = library.store
    return [store.root / kind / one for kind in KINDS for one in store.unreadable(kind)]


def _variants(artifacts: list[Artifact]) -> list[list[Artifact]]:
    """The graders among them, grouped where only their seeds differ."""
    groups: dict[str, list[Artifact]] = {}
    for one in artifacts:
        if one.spec.kind == "graders":
            groups.setdefault(variant_key(one.spec), []).append(one)
    return list(groups.values())


def _is_by_product(artifact: Artifact) -> bool:
    kind = artifact.spec.kind
    return kind in DERIVED or (kind == "models" and artifact.spec.maker != vector_files.MAKER)


def _unused_models(artifacts: list[Artifact]) -> set[str]:
    models = {one.id for one in artifacts if one.spec.kind == "models" and _is_by_product(one)}
    return models.difference(*(one.uses for one in artifacts))
