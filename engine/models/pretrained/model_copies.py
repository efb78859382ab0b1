"""Pretrained Transformer models, copied into the workspace so that its runs need neither the hub nor the folder."""

import hashlib
import shutil
from pathlib import Path

from kindof.engine.errors import RetryableError
from kindof.engine.models.pretrained import model_files
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store


def import_folder(store: Store, folder: Path) -> Artifact:
    """Copy a model from a user's folder. Its id follows from the content of its files."""
    digest = hashlib.sha256()
    for path in model_files.files_to_keep(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    spec = Spec("models", "pretrained", 1, settings={"content": digest.hexdigest()})
    return store.ensure(spec, lambda draft: _copy(folder, draft))


def ensure(store: Store, name: str, report: Report) -> Artifact:
    """`name` is the id of an imported folder, or a model on the Hugging Face hub, which is downloaded if need be."""
    if store.is_usable("models", name):
        return store.get("models", name)

    def make(draft: Draft) -> Facts:
        return _copy(_download(name, report), draft)

    return store.ensure(Spec("models", "pretrained", 1, settings={"name": name}), make)


def _download(name: str, report: Report) -> Path:
    """The model's folder in the hub's cache. The hub is asked only if the cache lacks some of it."""
    from huggingface_hub import snapshot_download

    try:
        cached = _cached_folder(name)
        if cached:
            return cached
        files = snapshot_download(name, allow_patterns=model_files.FILE_PATTERNS, dry_run=True)
        megabytes = sum(file.file_size or 0 for file in files) / 1e6
        report(Progress(f"Downloading {name} ({megabytes:,.0f} MB)"))
        return Path(snapshot_download(name, allow_patterns=model_files.FILE_PATTERNS))
    except Exception as error:  # the hub's client raises its own errors, and those of its HTTP library
        raise RetryableError(
            f"{name} is no folder, and could not be downloaded from the Hugging Face hub. "
            "Check the name and the connection, or give a folder that holds the model. Other methods need no hub."
        ) from error


def _cached_folder(name: str) -> Path | None:
    """The cached folder of a model named `owner/model`, unless its download was cut short."""
    from huggingface_hub import try_to_load_from_cache

    if "/" not in name[1:]:
        return None
    weights = try_to_load_from_cache(name, "model.safetensors")
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    return folder if model_files.is_complete(folder) else None


def _copy(folder: Path, draft: Draft) -> Facts:
    for path in model_files.files_to_keep(folder):
        shutil.copyfile(path, draft.folder / path.name)
    return {}
