"""Pretrained Transformer models, copied into the workspace so that its runs need neither the hub nor the folder."""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

from kindof.engine.errors import KindofError
from kindof.engine.models.pretrained import model_files
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store


def import_folder(store: Store, folder: Path) -> Artifact:
    digest = hashlib.sha256()
    for path in model_files.listed(folder):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    spec = Spec("models", "pretrained", 1, settings={"content": digest.hexdigest()})
    return store.ensure(spec, lambda draft: _copy(folder, draft))


def ensure(store: Store, name: str, report: Report) -> Artifact:
    """`name` is a model on the Hugging Face hub, or the id of an imported folder."""
    spec = Spec("models", "pretrained", 1, settings={"name": name})
    return store.find("models", name) or store.ensure(spec, lambda draft: _copy(_download(name, report), draft))


def _download(name: str, report: Report) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        if isinstance(cached := try_to_load_from_cache(name, "model.safetensors") if "/" in name[1:] else None, str):
            with suppress(KindofError):  # a download that was cut short goes on below
                return model_files.listed(Path(cached).parent)[0].parent
        size = sum(
            file.file_size or 0 for file in snapshot_download(name, allow_patterns=model_files.FILES, dry_run=True)
        )
        report(Progress(f"Downloading {name} ({size / 1e6:,.0f} MB)"))
        return Path(snapshot_download(name, allow_patterns=model_files.FILES))
    except Exception as error:  # the hub's client raises its own errors, and those of its HTTP library
        raise KindofError(
            f"{name} is no folder, and could not be downloaded from the Hugging Face hub. "
            "Check the name and the connection, or give a folder that holds the model. Other methods need no hub."
        ) from error


def _copy(folder: Path, draft: Draft) -> Facts:
    for path in model_files.listed(folder):
        shutil.copyfile(path, draft.folder / path.name)
    return {}
