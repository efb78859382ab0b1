"""Finished work: a folder that is written under a temporary name, published by rename and never changed.

Work that is damaged counts as not done, so asking for it again mends it. Training does not repeat exactly, so all that
was built on the damaged work is then out of date, and is made again in its turn.
"""

import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.store import checksums, disk, layout
from kindof.engine.store.layout import Kind as Kind
from kindof.engine.store.unfinished import DRAFT, Unfinished

Facts = dict[str, Any]
DERIVED: tuple[Kind, ...] = ("evaluations", "signals")  # made on demand, so a damaged one is simply absent
_TRAINED: tuple[Kind, ...] = ("models", "runs")
_RECORD = "record.json"
_ID = re.compile("[0-9a-f]{12}")
_BUILD_AGAIN = "Build it again with the same settings, or delete it on the Data page."
_ADD_AGAIN = "Add it again from the same files, or delete it on the Data page."


@dataclass(frozen=True)
class Spec:
    """All that decides an artifact's content, and therefore its id."""

    kind: Kind
    maker: str
    version: int
    inputs: dict[str, str] = field(default_factory=dict)  # role -> artifact id
    settings: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Artifact:
    folder: Path
    spec: Spec
    facts: Facts  # what making it found out: sizes, losses, the settings chosen automatically
    created: float
    files: checksums.Sums = field(default_factory=dict)

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def label(self) -> str:
        return f"{self.spec.kind}/{self.id}"

    @property
    def models(self) -> set[str]:
        return set(self.facts.get("models", {}).values())

    @property
    def uses(self) -> set[str]:
        return {*self.spec.inputs.values(), *self.models}

    @property
    def imported(self) -> bool:
        """Its id is a hash of its content, so it comes back the same."""
        return "content" in self.spec.settings


@dataclass(frozen=True)
class Draft:
    folder: Path  # becomes the artifact
    scratch: Path  # outlives a crash or a cancellation, so checkpoints go here


class Store:
    """The artifacts of one workspace. Reading creates nothing."""

    def __init__(self, root: Path) -> None:
        layout.check(root)
        self.root, self.unfinished = root, Unfinished(root)

    def create(self) -> None:
        layout.create(self.root)

    def has_folder(self, kind: Kind, artifact_id: str) -> bool:
        """In whatever state."""
        return bool(_ID.fullmatch(artifact_id)) and os.path.lexists(f"{self.root}/{kind}/{artifact_id}")

    def find(self, kind: Kind, artifact_id: str) -> Artifact | None:
        """None for an artifact that is absent, or whose record is damaged."""
        artifact = self.record(kind, artifact_id)
        return None if artifact and kind in DERIVED and self._own_damage(artifact) else artifact

    def record(self, kind: Kind, artifact_id: str) -> Artifact | None:
        """As `find`, whatever the state of the other files."""
        if not _ID.fullmatch(artifact_id):
            return None
        folder = f"{self.root}/{kind}/{artifact_id}"
        try:
            return _read_record(folder, checksums.stamp(f"{folder}/{_RECORD}"))
        except OSError:
            return None

    def get(self, kind: Kind, artifact_id: str) -> Artifact:
        """Raises KindofError, with the remedy, unless its own files pass the quick check."""
        if not (artifact := self.record(kind, artifact_id)):
            raise KindofError(_missing(kind, artifact_id))
        if damage := self._own_damage(artifact):
            raise KindofError(damage)
        return artifact

    def all(self, kind: Kind) -> list[Artifact]:
        """Oldest first."""
        found = (self.find(kind, name) for name in self.ids(kind))
        return sorted(filter(None, found), key=lambda artifact: artifact.created)

    def ids(self, kind: Kind) -> list[str]:
        """Of all folders, in whatever state."""
        with suppress(OSError), os.scandir(self.root / kind) as entries:  # every query lists the runs, and glob is slow
            return [entry.name for entry in entries if _ID.fullmatch(entry.name)]
        return []

    def unreadable(self, kind: Kind) -> list[str]:
        """The ids of the folders whose record is damaged. One that has just been deleted is not among them."""
        return [found for found in self.ids(kind) if not self.record(kind, found) and self.has_folder(kind, found)]

    def damage(self, artifact: Artifact, thorough: bool = False) -> str:
        """What is wrong with it or with the models and runs that it builds on, and the remedy. Empty if nothing is."""
        if own := self._own_damage(artifact, thorough):
            return own
        trained, data = self._trained_inputs(artifact), map(artifact.spec.inputs.get, ("corpus", "gold", "pairs"))
        if lost := artifact.uses.difference(data, (used.id for used in trained)):
            return f"{artifact.label} builds on {min(lost)}, which is missing or damaged. {_BUILD_AGAIN}"
        return next(filter(None, (self.damage(used, thorough) for used in trained)), "")

    def sound(self, kind: Kind, artifact_id: str, thorough: bool = False) -> Artifact | None:
        """The artifact, unless it is absent or has any damage."""
        artifact = self.record(kind, artifact_id)
        return artifact if artifact and not self.damage(artifact, thorough) else None

    @contextmanager
    def reading(self, artifact: Artifact) -> Iterator[None]:
        """A failure that damage explains is reported as that damage."""
        try:
            yield
        except UnanswerableError:
            raise
        except Exception as error:
            if not self.record(artifact.spec.kind, artifact.id):
                raise KindofError(_missing(artifact.spec.kind, artifact.id)) from error
            if damage := self.damage(artifact, thorough=True):
                raise KindofError(damage) from error
            if not artifact.files and not isinstance(error, KindofError):  # there are no checksums to go by
                raise disk.unreadable(artifact.folder, error) from error
            raise

    def ensure(self, spec: Spec, make: Callable[[Draft], Facts]) -> Artifact:
        """The artifact for `spec`, made only if no process has made it yet or it is damaged."""
        if artifact := self.sound(spec.kind, spec.id, thorough=True):
            return artifact
        with self._draft(spec.id) as draft:
            if artifact := self.sound(spec.kind, spec.id, thorough=True):
                return artifact
            self._require_sound_imports(spec)
            return self._publish(draft, spec, make(draft))

    def add(self, make: Callable[[Draft], tuple[Spec, Facts]]) -> Artifact:
        """Publish something whose identity is known only once it has been read, such as a corpus."""
        with self._draft(None) as draft:
            spec, facts = make(draft)
            with self.unfinished.lock(spec.id):
                return self.sound(spec.kind, spec.id, thorough=True) or self._publish(draft, spec, facts)

    def remove(self, artifact: Artifact) -> None:
        self.discard(artifact.folder)

    def discard(self, folder: Path) -> None:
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

    def _own_damage(self, artifact: Artifact, thorough: bool = False) -> str:
        if fault := checksums.fault(artifact.folder, artifact.files, thorough):
            return f"{artifact.label} is damaged: {fault}. {_ADD_AGAIN if artifact.imported else _BUILD_AGAIN}"
        if any(used.created >= artifact.created and not used.imported for used in self._trained_inputs(artifact)):
            return f"{artifact.label} is out of date: what it builds on has been built anew. {_BUILD_AGAIN}"
        return ""

    def _trained_inputs(self, artifact: Artifact) -> list[Artifact]:
        return list(filter(None, (self.record(kind, used) for used in sorted(artifact.uses) for kind in _TRAINED)))

    def _require_sound_imports(self, spec: Spec) -> None:
        """Only the user can mend these. A pretrained model's id is among the settings."""
        named = {*spec.inputs.values(), *(value for value in spec.settings.values() if isinstance(value, str))}
        for used in filter(None, (self.record(kind, name) for name in named for kind in layout.KINDS)):
            if used.imported and (damage := self._own_damage(used, thorough=True)):
                raise KindofError(damage)

    @contextmanager
    def _draft(self, name: str | None) -> Iterator[Draft]:
        with layout.created_unless_refused(self.root):
            self.unfinished.sweep(lambda left: any(self.sound(kind, left, thorough=True) for kind in layout.KINDS))
            with self.unfinished.scratch(name) as scratch:
                yield Draft(scratch / DRAFT, scratch)

    def _publish(self, draft: Draft, spec: Spec, facts: Facts) -> Artifact:
        target = self.root / spec.kind / spec.id
        # Later than its inputs, even if they were made on a machine whose clock is ahead.
        inputs = self._trained_inputs(Artifact(target, spec, facts, 0))
        created = max([time.time(), *(used.created + 1e-3 for used in inputs)])
        record = {"spec": asdict(spec), "facts": facts, "created": created, "files": checksums.of_files(draft.folder)}
        text = json.dumps(record | {"checksum": checksums.of_json(record)}, indent=1)
        (draft.folder / _RECORD).write_text(text, "utf-8")
        for path in draft.folder.glob("*.safetensors"):  # their library lets only the writer read them
            shutil.copymode(draft.folder / _RECORD, path)
        for path in (*draft.folder.iterdir(), draft.folder):
            disk.sync(path)
        target.parent.mkdir(exist_ok=True)
        self.discard(target)  # only a damaged one can be there
        draft.folder.rename(target)
        for folder in (target.parent, self.root):
            disk.sync(folder)
        return self.get(spec.kind, spec.id)


def _missing(kind: Kind, artifact_id: str) -> str:
    return f"{kind}/{artifact_id} is missing from the workspace, or its record is damaged. Build or add it again."


@lru_cache(4096)
def _read_record(where: str, as_of: checksums.Stamp) -> Artifact | None:
    folder = Path(where)
    if folder.is_symlink() or (folder / _RECORD).is_symlink():
        return None
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        if "checksum" in record and record.pop("checksum") != checksums.of_json(record):
            return None
        spec, files = Spec(**record["spec"]), record.get("files", {})
        artifact = Artifact(folder, spec, {**record["facts"]}, float(record["created"]), files)
        well_formed = all(isinstance(used, str) for used in artifact.uses) and isinstance(spec.settings, dict)
        well_formed &= all(len(sums) == 3 for sums in files.values())
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return artifact if well_formed and (spec.kind, spec.id) == (folder.parent.name, folder.name) else None
