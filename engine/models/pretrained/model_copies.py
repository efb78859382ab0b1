"""Pretrained Transformer models, copied into the workspace so that its runs need neither the hub nor the folder."""

import hashlib
from pathlib import Path

from kindof.engine.models.pretrained import hub, model_files
from kindof.engine.progress import Report
from kindof.engine.store import shared_files
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

MAKER = "pretrained"


def import_folder(store: Store, folder: Path) -> Artifact:
    """Copy a model from a user's folder. Its id follows from the content of its files."""
    digest = hashlib.sha256()
    for path in model_files.files_to_keep(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    spec = Spec("models", MAKER, 1, settings={"content": digest.hexdigest()})
    return store.ensure(spec, lambda draft: _copy(folder, draft))


def ensure(store: Store, name: str, report: Report) -> Artifact:
    """`name` is the id of an imported folder, or a model on the Hugging Face hub, which is downloaded if need be."""
    if store.is_usable("models", name):
        return store.get("models", name)

    def make(draft: Draft) -> Facts:
        return _copy(hub.cached_folder(name) or hub.download(name, report), draft)

    return store.ensure(_hub_spec(name), make)


def is_at_hand(store: Store, name: str) -> bool:
    """Whether `ensure` would download nothing."""
    if store.has_folder("models", name) or store.is_usable("models", _hub_spec(name).id):
        return True
    return hub.cached_folder(name) is not None


def _hub_spec(name: str) -> Spec:
    return Spec("models", MAKER, 1, settings={"name": name})


def _copy(folder: Path, draft: Draft) -> Facts:
    for path in model_files.files_to_keep(folder):
        shared_files.copy(path, draft.folder / path.name)
    return {}
