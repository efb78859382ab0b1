"""What takes up a workspace's disk, and deleting it with all that depends on it.

A checkpoint does not say whose it is, and a job takes up shared models unannounced. So these leftovers go with any
deletion, but only while no job is active.
"""

import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from filelock import FileLock, Timeout

from kindof.engine.errors import KindofError
from kindof.engine.graders import variant_key
from kindof.engine.library import Library
from kindof.engine.models import vector_files
from kindof.engine.store.artifacts import Artifact, Kind
from kindof.engine.store.catalog import Section

Busy = Mapping[str, Collection[str]]  # the title of each active job -> the ids that it uses
_NAMES: tuple[Section, ...] = ("corpora", "golds", "pairs", "lists", "vectors")


@dataclass(frozen=True)
class Removal:
    artifacts: list[Artifact]  # newest first, so that an interruption leaves nothing without its inputs
    checkpoints: list[Path]
    comparisons: list[str]  # that show any of it; they are kept

    @property
    def runs(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "runs"]

    @property
    def graders(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "graders"]

    @property
    def size(self) -> int:
        return sum(map(folder_size, [*(artifact.folder for artifact in self.artifacts), *self.checkpoints]))


def folder_size(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a job is at work
                size += Path(parent, name).stat().st_size
    return size


def disk_use(library: Library) -> list[tuple[Artifact, int]]:
    """Bytes of all that was imported, and of each run. A run's include its evaluations and its models.

    The seeds of what was trained on a pair set count as one, under the first.
    """
    everything = _everything(library)
    sizes = {artifact.id: folder_size(artifact.folder) for artifact in everything}
    listed = {artifact.id: artifact for artifact in everything if not _is_by_product(artifact)}
    totals = {
        found: sizes[found] + sum(sizes.get(model, 0) for model in _models(one) - set(listed))
        for found, one in listed.items()
    }
    for artifact in everything:
        if artifact.spec.kind == "evaluations" and (run := artifact.spec.inputs["run"]) in totals:
            totals[run] += sizes[artifact.id]
    for first, *others in _variants(everything):
        totals[first.id] += sum(sizes[listed.pop(other.id).id] for other in others)
    return [(artifact, totals[found]) for found, artifact in listed.items()]


def plan_removal(library: Library, target: str | None, busy: Busy) -> Removal:
    """What goes with the artifact that has this id. With None, just the leftovers."""
    everything = _everything(library)
    doomed = {target} if target else set()
    doomed |= {one.id for seeds in _variants(everything) if any(one.id == target for one in seeds) for one in seeds}
    while more := {one.id for one in everything if _uses(one) & doomed} - doomed:
        doomed |= more
    for title, used in busy.items():
        if not doomed.isdisjoint(used):
            raise KindofError(f"The job “{title}” is using this. Cancel the job or let it finish, then delete.")
    while not busy and (unused := _unused_models([one for one in everything if one.id not in doomed])):
        doomed |= unused
    comparisons = library.catalog.entries("comparisons")
    return Removal(
        [artifact for artifact in reversed(everything) if artifact.id in doomed],
        [] if busy else sorted((library.store.root / "unfinished").glob("*/")),
        [name for name, saved in comparisons.items() if doomed & {*saved["runs"], saved["gold"]}],
    )


def remove(library: Library, target: str | None, busy: Busy) -> None:
    removal = plan_removal(library, target, busy)
    # Names go first: a page that is drawn meanwhile must not find one that stands for nothing.
    staying = {one.id for one in _everything(library)} - {one.id for one in removal.artifacts}
    _forget_all_but(library, staying.union(*busy.values()))
    for artifact in removal.artifacts:
        library.store.remove(artifact)
        if artifact.spec.kind == "lists":
            library.catalog.forget_journal(artifact.id)
    for scratch in removal.checkpoints:
        with suppress(Timeout), FileLock(f"{scratch}.lock", timeout=0):  # a command may be importing there
            shutil.rmtree(scratch, ignore_errors=True)


def _forget_all_but(library: Library, ids: set[str]) -> None:
    catalog = library.catalog
    stale = [(part, name) for part in _NAMES for name, found in catalog.entries(part).items() if found not in ids]
    stale += [("current_golds", pair[0]) for pair in catalog.entries("current_golds").items() if set(pair) - ids]
    stale += [("variants", name) for name, seeds in catalog.entries("variants").items() if ids.isdisjoint(seeds)]
    by_run: tuple[Section, ...] = ("asked", "alphas")
    stale += [(part, run) for part in by_run for run in catalog.entries(part) if run not in ids]
    for section, name in stale:
        catalog.remove(section, name)


def _everything(library: Library) -> list[Artifact]:
    return sorted((one for kind in get_args(Kind) for one in library.store.all(kind)), key=lambda one: one.created)


def _variants(artifacts: list[Artifact]) -> list[list[Artifact]]:
    """The graders among them, grouped where only their seeds differ."""
    groups: dict[str, list[Artifact]] = {}
    for one in artifacts:
        if one.spec.kind == "graders":
            groups.setdefault(variant_key(one.spec), []).append(one)
    return list(groups.values())


def _models(artifact: Artifact) -> set[str]:
    return set(artifact.facts.get("models", {}).values())


def _uses(artifact: Artifact) -> set[str]:
    return {*artifact.spec.inputs.values(), *_models(artifact)}


def _is_by_product(artifact: Artifact) -> bool:
    kind = artifact.spec.kind
    return kind in ("evaluations", "signals") or (kind == "models" and artifact.spec.maker != vector_files.MAKER)


def _unused_models(artifacts: list[Artifact]) -> set[str]:
    models = {one.id for one in artifacts if one.spec.kind == "models" and _is_by_product(one)}
    return models.difference(*map(_uses, artifacts))
