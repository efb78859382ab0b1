"""An artifact is finished work: a folder that never changes, with a record of how it was made.

Its record can be listed whatever the state of its other files. Those are reached through `Artifact.folder`, which
verifies them first, so no other code needs to think of damage.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from kindof.engine.errors import ArtifactError
from kindof.engine.store import checksums
from kindof.engine.store.layout import Kind

Facts = dict[str, Any]
RECORD = "record.json"
ID_PATTERN = re.compile("[0-9a-f]{12}")
DERIVED: tuple[Kind, ...] = ("evaluations", "signals")  # made on demand, and readable without their runs
_TRAINED: tuple[Kind, ...] = ("models", "runs")
_DATA_ROLES = ("corpus", "gold", "pairs")
_BUILD_AGAIN = "Build it again with the same settings, or delete it on the Data page."
_ADD_AGAIN = "Add it again from the same files, or delete it on the Data page."
_EXTEND_AGAIN = "Delete this version on the Data page, and extend the corpus again with the same files."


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
        text = json.dumps(asdict(self), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Artifact:
    root: Path  # of the workspace
    spec: Spec
    facts: Facts  # what making it found out: sizes, losses, the settings chosen automatically
    created: float
    files: checksums.Sums

    @property
    def id(self) -> str:
        return self.spec.id

    @property
    def label(self) -> str:
        return f"{self.spec.kind}/{self.id}"

    @cached_property
    def path(self) -> Path:
        """Where it lies, for measuring or deleting it. To read it, use `folder`."""
        return self.root / self.label

    @property
    def folder(self) -> Path:
        """The folder to read its files from. Raises ArtifactError if they cannot be trusted."""
        self.check()
        return self.path

    @property
    def models(self) -> set[str]:
        """The ids of the shared models that it uses."""
        return set(self.facts.get("models", {}).values())

    @property
    def uses(self) -> set[str]:
        """The ids of all that it was made from."""
        return {*self.spec.inputs.values(), *self.models}

    @property
    def imported(self) -> bool:
        """Whether its id is a hash of a user's files, so that adding them again gives the very same content."""
        return "content" in self.spec.settings

    def check(self) -> None:
        """Raises ArtifactError, with the remedy, unless it and the models and runs that it builds on are sound."""
        if read_record(self.root, self.spec.kind, self.id) is None:
            raise missing(self.spec.kind, self.id)
        if fault := checksums.fault(self.path, self.files):
            remedy = _ADD_AGAIN if self.imported else _BUILD_AGAIN
            if "earlier_versions" in self.spec.settings:  # no import gives its id
                remedy = _EXTEND_AGAIN
            raise ArtifactError(f"{self.label} is damaged: {fault}. {remedy}")
        if not self.imported:
            self._check_inputs()

    def trained_inputs(self) -> list["Artifact"]:
        """The models and runs that it builds on, as far as their records can be read."""
        records = [read_record(self.root, kind, input_id) for input_id in sorted(self.uses) for kind in _TRAINED]
        return [record for record in records if record]

    def _check_inputs(self) -> None:
        trained = self.trained_inputs()
        # Training does not repeat exactly, so an input that was mended is no longer the one that this was made from.
        if any(used.created >= self.created and not used.imported for used in trained):
            raise ArtifactError(f"{self.label} is out of date: what it builds on has been built anew. {_BUILD_AGAIN}")
        if self.spec.kind in DERIVED:
            return

        data_ids = {self.spec.inputs.get(role) for role in _DATA_ROLES}
        lost_ids = self.uses - data_ids - {used.id for used in trained}
        if lost_ids:
            raise ArtifactError(f"{self.label} builds on {min(lost_ids)}, which is missing or damaged. {_BUILD_AGAIN}")
        for used in trained:
            used.check()


def missing(kind: Kind, artifact_id: str) -> ArtifactError:
    return ArtifactError(
        f"{kind}/{artifact_id} is missing from the workspace, or its record is damaged. Build or add it again."
    )


def write_record(artifact: Artifact, folder: Path) -> None:
    record = {
        "spec": asdict(artifact.spec),
        "facts": artifact.facts,
        "created": artifact.created,
        "files": artifact.files,
    }
    record["checksum"] = checksums.of_json(record)
    (folder / RECORD).write_text(json.dumps(record, indent=1), "utf-8")


def read_record(root: Path, kind: Kind, artifact_id: str) -> Artifact | None:
    """None if there is no such artifact, or its record is damaged."""
    if not ID_PATTERN.fullmatch(artifact_id):
        return None
    folder = f"{root}/{kind}/{artifact_id}"  # every query reads many records, and joining Paths is slow
    try:
        return _parse_record(folder, checksums.stamp(f"{folder}/{RECORD}"))
    except OSError:
        return None


@lru_cache(4096)
def _parse_record(folder_name: str, stamp: checksums.Stamp) -> Artifact | None:
    """`stamp` is only part of the cache's key."""
    folder = Path(folder_name)
    if folder.is_symlink() or (folder / RECORD).is_symlink():
        return None
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record.pop("checksum") != checksums.of_json(record):
            return None
        spec = Spec(**record["spec"])
        artifact = Artifact(folder.parents[1], spec, dict(record["facts"]), float(record["created"]), record["files"])
        return artifact if _is_well_formed(artifact) and artifact.path == folder else None
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def _is_well_formed(artifact: Artifact) -> bool:
    """A checksum does not vouch for a record that someone wrote by hand."""
    return (
        isinstance(artifact.spec.settings, dict)
        and all(isinstance(input_id, str) for input_id in artifact.uses)
        and all(len(sums) == 3 for sums in artifact.files.values())
    )
