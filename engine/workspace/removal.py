"""What takes up a workspace's disk, and deleting it with all that depends on it.

Only what depends on it goes with it. Other checkpoints, models that nothing uses, and folders whose record is damaged
are leftovers: cancelled work may still need them, so they go only when they are deleted themselves.
"""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from kindof.engine.errors import KindofError
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.vectors import vector_files
from kindof.engine.runs.run import voter_ids
from kindof.engine.store import shared_files
from kindof.engine.store.artifacts import DERIVED, Artifact
from kindof.engine.store.catalog import Section
from kindof.engine.store.layout import KINDS, REPLIES, Kind
from kindof.engine.store.unfinished import noted_inputs
from kindof.engine.taxonomy.term_lists import version_ids
from kindof.engine.workspace import versions
from kindof.engine.workspace.graders import variant_key
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.names import Named, stored_as, ticks_journal

Busy = Mapping[str, Collection[str]]  # the title of each active job -> the ids that it uses
# An entry of the catalog goes with the artifact that its value, or its name, is the id of.
_VALUE_IS_ID_OF: dict[Section, Kind] = {kind: stored_as(kind) for kind in get_args(Named)} | {"current_golds": "golds"}
_NAME_IS_ID_OF: dict[Section, Kind] = {
    "current_golds": "corpora",
    "mere_voters": "corpora",
    "asked": "runs",
    "alphas": "runs",
}


@dataclass(frozen=True)
class Removal:
    artifacts: list[Artifact]  # newest first, so that an interruption leaves nothing without its inputs
    checkpoints: list[Path]
    comparisons: list[str]  # that show any of it; they are kept
    damaged: list[Path]  # folders with no readable record
    restored: Artifact | None  # the earlier version that gets back the name of a deleted corpus
    voter_ids: set[str]  # of those among the runs that go because they were built only to vote in the deleted one

    @property
    def runs(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "runs"]

    @property
    def graders(self) -> list[Artifact]:
        return [artifact for artifact in self.artifacts if artifact.spec.kind == "graders"]

    @property
    def folders(self) -> list[Path]:
        return [artifact.path for artifact in self.artifacts] + self.damaged

    @property
    def size(self) -> int:
        """The bytes that it frees."""
        return sum(folder_size(folder) - shared_size(folder) for folder in self.folders + self.checkpoints)


def folder_size(folder: Path) -> int:
    if folder.is_symlink():
        return 0
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # a job is at work
                size += Path(parent, name).lstat().st_size
    return size


def shared_size(folder: Path) -> int:
    """The bytes of a model's files that other workspaces hold too, in the same place on the disk."""
    with suppress(OSError):  # a job is at work
        return sum(path.lstat().st_size for path in folder.iterdir() if shared_files.is_shared(path))
    return 0


def disk_use(library: Library) -> list[tuple[Artifact, int]]:
    """The bytes of all that was imported, of each pretrained model and of each run.

    A run's include its evaluations and the models that were trained for it. The seeds of what was trained on a pair set
    count as one, under the first.
    """
    artifacts = _all_artifacts(library)
    sizes = {artifact.id: folder_size(artifact.path) for artifact in artifacts}
    listed = {
        artifact.id: artifact for artifact in artifacts if is_pretrained(artifact) or not _is_by_product(artifact)
    }
    for stray_id in library.stray_list_versions():
        listed.pop(stray_id, None)

    totals = {}
    for artifact in listed.values():
        unlisted_models = artifact.models - set(listed)
        totals[artifact.id] = sizes[artifact.id] + sum(sizes.get(model_id, 0) for model_id in unlisted_models)
    for artifact in artifacts:
        run_id = artifact.spec.inputs.get("run", "")
        if artifact.spec.kind == "evaluations" and run_id in totals:
            totals[run_id] += sizes[artifact.id]
    for first_seed, *later_seeds in _variants(artifacts):
        for grader in later_seeds:
            totals[first_seed.id] += sizes[grader.id]
            del listed[grader.id]
    return [(artifact, totals[artifact.id]) for artifact in listed.values()]


def is_pretrained(artifact: Artifact) -> bool:
    return artifact.spec.kind == "models" and artifact.spec.maker == model_copies.MAKER


def plan_removal(library: Library, target: str | None, busy: Busy) -> Removal:
    """What goes with the artifact whose id is `target`. With None, just the leftovers."""
    artifacts = _all_artifacts(library)
    unreadable = _unreadable_folders(library)
    takes_leftovers = not target and not busy
    damaged = [folder for folder in unreadable if takes_leftovers or folder.name == target]

    doomed = {folder.name for folder in damaged}
    if target:
        doomed |= _with_other_seeds(target, artifacts)
        list_versions = library.list_versions() | library.stray_list_versions()
        doomed |= {list_id for list_id, current_id in list_versions.items() if current_id == target}
        journals = _journals_left_over(doomed, artifacts)
        doomed |= {artifact.id for artifact in artifacts if artifact.spec.settings.get("ticks") in journals}
    doomed = _with_dependants(doomed, artifacts)
    refuse_if_in_use(doomed, busy)
    voters = _left_without_purpose(library, target, doomed, artifacts) - set().union(*busy.values())
    doomed = _with_dependants(doomed | voters, artifacts)

    checkpoints = []
    resumable_on: set[str] = set()  # the inputs of the checkpoints that stay
    for checkpoint in library.store.unfinished.checkpoints():
        input_ids = noted_inputs(checkpoint)
        if takes_leftovers or input_ids & doomed:
            checkpoints.append(checkpoint)
        else:
            resumable_on |= input_ids

    # A job takes up shared models unannounced, and a folder without a record may use any.
    if not busy and damaged == unreadable:
        spared = set() if takes_leftovers else _models_of_cancelled_work(artifacts, resumable_on)
        doomed = _with_unused_models(doomed, artifacts, spared)

    comparisons = []
    for name, comparison in library.saved_comparisons().items():
        if doomed & {*comparison.get("runs", ()), comparison.get("gold")}:
            comparisons.append(name)
    restored = None
    for artifact in artifacts:
        if artifact.id == target and artifact.spec.kind == "corpora":
            restored = versions.successor(library, artifact)
    return Removal(
        artifacts=[artifact for artifact in reversed(artifacts) if artifact.id in doomed],
        checkpoints=checkpoints,
        comparisons=comparisons,
        damaged=damaged,
        restored=restored,
        voter_ids=voters,
    )


def refuse_if_in_use(doomed: set[str], busy: Busy) -> None:
    for title, used_ids in busy.items():
        if not doomed.isdisjoint(used_ids):
            raise KindofError(f"The job “{title}” is using this. Cancel the job or let it finish, then delete.")


def remove(library: Library, target: str | None, busy: Busy) -> Removal:
    """Delete what `plan_removal` names, and return that."""
    removal = plan_removal(library, target, busy)
    library.loaded.release({artifact.label for artifact in removal.artifacts})  # Windows moves no open file

    journals = _journals_left_over({artifact.id for artifact in removal.artifacts}, _all_artifacts(library))

    # The files go before the catalog is written, which needs room on the disk.
    doomed_checkpoints = {checkpoint.name for checkpoint in removal.checkpoints}
    library.store.unfinished.sweep(needless=doomed_checkpoints.__contains__)
    for folder in removal.folders:
        library.store.discard(folder)
    shared_files.forget_unused()

    for artifact in removal.artifacts:
        if artifact.spec.kind == "lists":
            _forget_verdicts(library, version_ids(artifact)[0])
        if artifact.spec.kind == "corpora":  # replies may have cost money, so they outlast their runs
            library.store.discard(library.store.root / REPLIES / artifact.id)
        if artifact.id == target and removal.restored:
            versions.step_back(library, artifact, removal.restored)
    for journal in journals:
        library.catalog.forget_journal(journal)
    _forget_absent_artifacts(library, expected=set().union(*busy.values()))
    return removal


def _forget_verdicts(library: Library, journal_id: str) -> None:
    if journal_id not in library.list_versions():
        library.catalog.forget_journal(journal_id)
        library.catalog.remove("base_uris", journal_id)


def _journals_left_over(doomed: set[str], artifacts: list[Artifact]) -> set[str]:
    """The journals of ticks that lose their corpus's last version."""
    corpora = [artifact for artifact in artifacts if artifact.spec.kind == "corpora"]
    kept = {ticks_journal(corpus) for corpus in corpora if corpus.id not in doomed}
    return set(map(ticks_journal, corpora)) - kept


def _with_other_seeds(artifact_id: str, artifacts: list[Artifact]) -> set[str]:
    for graders in _variants(artifacts):
        grader_ids = {grader.id for grader in graders}
        if artifact_id in grader_ids:
            return grader_ids
    return {artifact_id}


def _with_dependants(doomed: set[str], artifacts: list[Artifact]) -> set[str]:
    while True:
        dependants = {artifact.id for artifact in artifacts if artifact.uses & doomed}
        if dependants <= doomed:
            return doomed
        doomed = doomed | dependants


def _left_without_purpose(
    library: Library, target: str | None, doomed: set[str], artifacts: list[Artifact]
) -> set[str]:
    """The target's voters that no build has named, and that vote in nothing else."""
    runs = {artifact.id: artifact for artifact in artifacts if artifact.spec.kind == "runs"}
    if target not in runs:
        return set()
    spec = runs[target].spec
    mere_voters = library.mere_voters(spec.inputs.get("corpus", ""))
    voters = {run_id for method, run_id in voter_ids(spec).items() if method in mere_voters}
    users = [artifact for artifact in artifacts if artifact.id not in doomed and artifact.spec.kind not in DERIVED]
    return voters.difference(*(artifact.uses for artifact in users))


def _models_of_cancelled_work(artifacts: list[Artifact], resumable_on: set[str]) -> set[str]:
    """The models that a cancelled job may have finished or taken up: those that no run has used yet, and those made
    from the same inputs as a checkpoint."""
    used_ids = set().union(*(artifact.uses for artifact in artifacts))
    models = [artifact for artifact in artifacts if artifact.spec.kind == "models"]
    return {model.id for model in models if model.id not in used_ids or model.uses & resumable_on}


def _with_unused_models(doomed: set[str], artifacts: list[Artifact], spared: set[str]) -> set[str]:
    while True:  # a model may be used only by another that goes
        kept = [artifact for artifact in artifacts if artifact.id not in doomed]
        models = {artifact.id for artifact in kept if artifact.spec.kind == "models" and _is_by_product(artifact)}
        unused = models.difference(spared, *(artifact.uses for artifact in kept))
        if not unused:
            return doomed
        doomed = doomed | unused


def _forget_absent_artifacts(library: Library, expected: set[str]) -> None:
    """Remove the catalog's entries about artifacts that are gone, unless an active job is `expected` to make them."""
    catalog = library.catalog

    def is_absent(kind: Kind, artifact_id: str) -> bool:
        return artifact_id not in expected and not library.store.has_folder(kind, artifact_id)

    for section, kind in _VALUE_IS_ID_OF.items():
        for name, artifact_id in catalog.entries(section).items():
            if is_absent(kind, artifact_id):
                catalog.replace(section, name, artifact_id, None)
    for section, kind in _NAME_IS_ID_OF.items():
        for artifact_id, value in catalog.entries(section).items():
            if is_absent(kind, artifact_id):
                catalog.replace(section, artifact_id, value, None)
    for name, grader_ids in catalog.entries("variants").items():
        if all(is_absent("graders", str(grader_id)) for grader_id in grader_ids):
            catalog.replace("variants", name, grader_ids, None)


def _all_artifacts(library: Library) -> list[Artifact]:
    artifacts = [artifact for kind in KINDS for artifact in library.store.all(kind)]
    return sorted(artifacts, key=lambda artifact: artifact.created)


def _unreadable_folders(library: Library) -> list[Path]:
    store = library.store
    return [store.root / kind / artifact_id for kind in KINDS for artifact_id in store.unreadable(kind)]


def _variants(artifacts: list[Artifact]) -> list[list[Artifact]]:
    """The graders among the artifacts, grouped where only their seeds differ."""
    groups: dict[str, list[Artifact]] = {}
    for artifact in artifacts:
        if artifact.spec.kind == "graders":
            groups.setdefault(variant_key(artifact.spec), []).append(artifact)
    return list(groups.values())


def _is_by_product(artifact: Artifact) -> bool:
    """Whether it was made in passing, so that users know it only as part of a run."""
    if artifact.spec.kind == "models":
        return artifact.spec.maker != vector_files.MAKER
    return artifact.spec.kind in DERIVED
