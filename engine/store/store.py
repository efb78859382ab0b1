"""A workspace's artifacts. Each is written under a temporary name and published by a rename.

Work that is damaged counts as not done, so asking for it again mends it.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kindof.engine.errors import ArtifactError, KindofError
from kindof.engine.store import checksums, disk, layout
from kindof.engine.store.artifacts import ID_PATTERN, RECORD, Artifact, Facts, Spec, missing, read_record, write_record
from kindof.engine.store.layout import Kind
from kindof.engine.store.unfinished import DRAFT, Unfinished, note_inputs


@dataclass(frozen=True)
class Draft:
    folder: Path  # becomes the artifact
    scratch: Path  # outlives a crash or a cancellation, so checkpoints go here


class Store:
    """The artifacts of one workspace. Reading creates nothing."""

    def __init__(self, root: Path) -> None:
        layout.check(root)
        self.root = root
        self.unfinished = Unfinished(root)

    def get(self, kind: Kind, artifact_id: str) -> Artifact:
        """Raises ArtifactError if it is missing. Damage to its files raises the same error when they are read."""
        artifact = read_record(self.root, kind, artifact_id)
        if artifact is None:
            raise missing(kind, artifact_id)
        return artifact

    def all(self, kind: Kind) -> list[Artifact]:
        """Every artifact of this kind that has a readable record, oldest first."""
        records = [read_record(self.root, kind, artifact_id) for artifact_id in self.ids(kind)]
        return sorted(filter(None, records), key=lambda artifact: artifact.created)

    def is_usable(self, kind: Kind, artifact_id: str) -> bool:
        """False if it would have to be made, or made again."""
        try:
            self.get(kind, artifact_id).check()
        except ArtifactError:
            return False
        return True

    def ids(self, kind: Kind) -> list[str]:
        """The ids of all folders of this kind, in whatever state they are."""
        with suppress(OSError), os.scandir(self.root / kind) as entries:  # every query lists the runs, and glob is slow
            return [entry.name for entry in entries if ID_PATTERN.fullmatch(entry.name)]
        return []

    def has_folder(self, kind: Kind, artifact_id: str) -> bool:
        return bool(ID_PATTERN.fullmatch(artifact_id)) and os.path.lexists(f"{self.root}/{kind}/{artifact_id}")

    def unreadable(self, kind: Kind) -> list[str]:
        """The ids of the folders whose record is damaged."""
        unlisted = [artifact_id for artifact_id in self.ids(kind) if not read_record(self.root, kind, artifact_id)]
        return [artifact_id for artifact_id in unlisted if self.has_folder(kind, artifact_id)]  # else just deleted

    def create(self) -> None:
        layout.create(self.root)

    def ensure(self, spec: Spec, make: Callable[[Draft], Facts]) -> Artifact:
        """The artifact for `spec`, made only if no process has made it yet or it is damaged."""
        if not self.is_usable(spec.kind, spec.id):
            with self._draft(spec) as draft:
                if not self.is_usable(spec.kind, spec.id):  # another process may have made it while this one waited
                    self._check_imported_inputs(spec)
                    self._publish(draft, spec, make(draft))
        return self.get(spec.kind, spec.id)

    def add(self, make: Callable[[Draft], tuple[Spec, Facts]]) -> Artifact:
        """Publish something whose identity is known only once it has been read, such as a corpus."""
        with self._draft(None) as draft:
            spec, facts = make(draft)
            with self.unfinished.lock(spec.id):
                if not self.is_usable(spec.kind, spec.id):
                    self._publish(draft, spec, facts)
                return self.get(spec.kind, spec.id)

    def ensure_copy(self, original: Artifact, spec: Spec) -> Artifact:
        """The same files and facts under another spec."""

        def make(draft: Draft) -> Facts:
            folder = original.folder
            for name in original.files:
                shutil.copyfile(folder / name, draft.folder / name)
            return original.facts

        return self.ensure(spec, make)

    def discard(self, folder: Path) -> None:
        """Delete an artifact's folder, in whatever state it is."""
        try:
            with disk.writing_to(self.root):
                self.unfinished.discard(folder)
        except PermissionError as error:  # Windows does not move a folder whose files are open
            raise KindofError(f"{folder} is in use. Restart kindof, then try again.") from error

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Only one process at a time decides whether a name is free."""
        self.create()
        with disk.writing_to(self.root), self.unfinished.lock("names"):
            yield

    def _check_imported_inputs(self, spec: Spec) -> None:
        """Only the user can mend what was imported, so its damage is reported before any long work."""
        settings = [value for value in spec.settings.values() if isinstance(value, str)]  # a model's id may be one
        for input_id in {*spec.inputs.values(), *settings}:
            for kind in layout.KINDS:
                used = read_record(self.root, kind, input_id)
                if used and used.imported:
                    used.check()

    @contextmanager
    def _draft(self, spec: Spec | None) -> Iterator[Draft]:
        def is_finished(artifact_id: str) -> bool:
            return any(self.is_usable(kind, artifact_id) for kind in layout.KINDS)

        with layout.created_unless_refused(self.root):
            self.unfinished.sweep(needless=is_finished)
            with self.unfinished.scratch(spec.id if spec else None) as scratch:
                if spec:
                    note_inputs(scratch, spec.inputs.values())
                yield Draft(scratch / DRAFT, scratch)

    def _publish(self, draft: Draft, spec: Spec, facts: Facts) -> None:
        # safetensors lets only the writer read its files. They get the permissions of an ordinary new file.
        (draft.folder / RECORD).touch()
        for path in draft.folder.glob("*.safetensors"):
            shutil.copymode(draft.folder / RECORD, path)
        files = sorted(path for path in draft.folder.iterdir() if path.name != RECORD)
        artifact = Artifact(self.root, spec, facts, time.time(), checksums.of_files(files))

        # It must be later than its inputs, even if they were made on a machine whose clock is ahead.
        earliest = max((used.created + 1e-3 for used in artifact.trained_inputs()), default=0)
        write_record(replace(artifact, created=max(artifact.created, earliest)), draft.folder)
        for path in (*draft.folder.iterdir(), draft.folder):
            disk.sync(path)

        artifact.path.parent.mkdir(exist_ok=True)
        self.discard(artifact.path)  # only a damaged one can be there
        disk.move(draft.folder, artifact.path)
        disk.sync(artifact.path.parent)
        disk.sync(self.root)
