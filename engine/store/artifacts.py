"""Finished work: a folder that is written under a temporary name, published by rename and never changed."""

import hashlib
import json
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, get_args

from filelock import FileLock, Timeout

from kindof.engine.errors import KindofError
from kindof.engine.store.freshness import Fresh

FORMAT = 1
Kind = Literal["corpora", "golds", "pairs", "lists", "models", "runs", "graders", "evaluations", "signals"]
Facts = dict[str, Any]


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

    @property
    def id(self) -> str:
        return self.folder.name


@dataclass(frozen=True)
class Draft:
    folder: Path  # becomes the artifact
    scratch: Path  # outlives a crash or a cancellation, so checkpoints go here


class Store:
    """The artifacts of one workspace. Reading creates nothing."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._marker = root / "workspace.json"
        self._listings = {kind: Fresh(root / kind, partial(self._list, kind)) for kind in get_args(Kind)}
        if root.is_file():
            raise KindofError(f"{root} is a file. A workspace is a folder.")
        if self._marker.exists() and (found := json.loads(self._marker.read_bytes())["format"]) > FORMAT:
            raise KindofError(f"{root} has workspace format {found}; this kindof reads up to {FORMAT}. Upgrade kindof.")

    def create(self) -> None:
        if not self._marker.exists():
            self.root.mkdir(parents=True, exist_ok=True)
            temporary = self.root / f".{uuid.uuid4().hex}"
            temporary.write_text(json.dumps({"format": FORMAT}))
            temporary.replace(self._marker)

    def find(self, kind: Kind, artifact_id: str) -> Artifact | None:
        """None for an artifact that is absent, or whose record is damaged."""
        if not artifact_id.isalnum():
            return None
        folder = self.root / kind / artifact_id
        try:
            record = json.loads((folder / "record.json").read_bytes())
            return Artifact(folder, Spec(**record["spec"]), record["facts"], record["created"])
        except (OSError, ValueError, KeyError):
            return None

    def get(self, kind: Kind, artifact_id: str) -> Artifact:
        if artifact := self.find(kind, artifact_id):
            return artifact
        raise KindofError(f"{kind}/{artifact_id} is missing from the workspace or damaged. Build it again.")

    def all(self, kind: Kind) -> list[Artifact]:
        """Oldest first."""
        return list(self._listings[kind]())

    def _list(self, kind: Kind) -> list[Artifact]:
        found = (self.find(kind, folder.name) for folder in (self.root / kind).glob("*"))
        return sorted(filter(None, found), key=lambda artifact: artifact.created)

    def ensure(self, spec: Spec, make: Callable[[Draft], Facts]) -> Artifact:
        """The artifact for `spec`, made only if no process has made it yet."""
        if artifact := self.find(spec.kind, spec.id):
            return artifact
        with self._draft(spec.id) as draft:
            return self.find(spec.kind, spec.id) or self._publish(draft, spec, make(draft))

    def add(self, make: Callable[[Draft], tuple[Spec, Facts]]) -> Artifact:
        """Publish something whose identity is known only once it has been read, such as a corpus."""
        self._clear_abandoned_imports()
        with self._draft(f"import-{uuid.uuid4().hex}") as draft:
            spec, facts = make(draft)
            with self._lock(spec.id):
                return self.find(spec.kind, spec.id) or self._publish(draft, spec, facts)

    def remove(self, artifact: Artifact) -> None:
        # Moved away first, so that no reader meets half a folder.
        with self._draft(f"import-{uuid.uuid4().hex}") as draft:
            artifact.folder.rename(draft.folder / "removed")

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.root / "unfinished" / f"{name}.lock")

    @contextmanager
    def _draft(self, name: str) -> Iterator[Draft]:
        self.create()
        scratch = self.root / "unfinished" / name
        with self._lock(name):
            draft = Draft(scratch / "draft", scratch)
            shutil.rmtree(draft.folder, ignore_errors=True)
            draft.folder.mkdir(parents=True)
            try:
                yield draft
            except BaseException:
                shutil.rmtree(scratch if name.startswith("import-") else draft.folder, ignore_errors=True)
                raise
            shutil.rmtree(scratch)
        if name.startswith("import-"):  # nothing will ask for this name again
            Path(self._lock(name).lock_file).unlink(missing_ok=True)

    def _clear_abandoned_imports(self) -> None:
        for scratch in (self.root / "unfinished").glob("import-*/"):
            try:
                with self._lock(scratch.name).acquire(timeout=0):
                    shutil.rmtree(scratch, ignore_errors=True)
            except Timeout:
                continue

    def _publish(self, draft: Draft, spec: Spec, facts: Facts) -> Artifact:
        record = {"spec": asdict(spec), "facts": facts, "created": time.time()}
        (draft.folder / "record.json").write_text(json.dumps(record, indent=1))
        for path in draft.folder.iterdir():
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        target = self.root / spec.kind / spec.id
        target.parent.mkdir(exist_ok=True)
        shutil.rmtree(target, ignore_errors=True)  # only a folder with a damaged record can be here
        draft.folder.rename(target)
        return self.get(spec.kind, spec.id)
