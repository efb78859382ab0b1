"""Pretrained Transformer models, copied into the workspace so that its runs need neither the hub nor the folder."""

import hashlib
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.errors import KindofError
from kindof.engine.progress import Progress, Report
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

# No pickled weights and no code.
_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "special_tokens_map.json",
    "vocab.*",
    "merges.txt",
    "*.model",
]
_MAX_TOKENS = 64
_IMPORTING = threading.Lock()  # transformers' lazy imports and its loader are not safe across threads


def import_folder(store: Store, folder: Path) -> Artifact:
    digest = hashlib.sha256()
    for path in _model_files(folder):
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

    if isinstance(cached := try_to_load_from_cache(name, "model.safetensors") if "/" in name[1:] else None, str):
        return Path(cached).parent
    try:
        size = sum(file.file_size or 0 for file in snapshot_download(name, allow_patterns=_FILES, dry_run=True))
        report(Progress(f"Downloading {name} ({size / 1e6:,.0f} MB)"))
        return Path(snapshot_download(name, allow_patterns=_FILES))
    except Exception as error:  # the hub's client raises its own errors, and those of its HTTP library
        raise KindofError(
            f"{name} is no folder, and could not be downloaded from the Hugging Face hub. "
            "Check the name and the connection, or give a folder that holds the model. Other methods need no hub."
        ) from error


def _model_files(folder: Path) -> list[Path]:
    files = sorted({path for pattern in _FILES for path in folder.glob(pattern)})
    if not (folder / "config.json").exists() or not any(path.suffix == ".safetensors" for path in files):
        raise KindofError(
            f"{folder.name} is not a model that kindof reads: it needs config.json and model.safetensors."
        )
    return files


def _copy(folder: Path, draft: Draft) -> Facts:
    for path in _model_files(folder):
        shutil.copyfile(path, draft.folder / path.name)
    return {}


@contextmanager
def _near_positions(model: Any, length: int) -> Iterator[None]:
    """DeBERTa projects 512 relative positions in every layer. A short text gets the same states from the near ones."""
    span = getattr(model.config, "position_buckets", 0) if model.config.model_type == "deberta-v2" else 0
    if length > span // 2:  # further ones share buckets
        yield
        return
    table, attentions = model.encoder.rel_embeddings, [layer.attention.self for layer in model.encoder.layer]
    model.encoder.rel_embeddings = table.from_pretrained(table.weight[span - length : span + length])
    for attention in attentions:
        attention.pos_ebd_size = length
    try:
        yield
    finally:
        model.encoder.rel_embeddings = table
        for attention in attentions:
            attention.pos_ebd_size = span


class Transformer:
    """A loaded model with its tokenizer. One batch runs at a time."""

    def __init__(self, artifact: Artifact, auto_class: str, trainable: bool = False) -> None:
        """Weights that may be trained are loaded in fp32, since bf16 would round small updates away."""
        with _IMPORTING:
            import torch
            import transformers

            from kindof.engine.models.hardware import Hardware

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            self._hardware = Hardware.choose()
            local: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
            self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(artifact.folder, **local)
            loader = getattr(transformers, auto_class)
            dtype = torch.float32 if trainable else self._hardware.dtype
            self.model = loader.from_pretrained(artifact.folder, dtype=dtype, use_safetensors=True, **local)
        self.model.to(self._hardware.device).eval().requires_grad_(False)
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        """The mean of each text's token states, at unit length."""
        states = self.mean_states(texts)
        return np.asarray((states / states.norm(dim=1, keepdim=True)).cpu())

    def embed_tokens(self, texts: Sequence[str]) -> Floats:
        """The mean of each text's input embeddings, at unit length. No layer of the model runs."""
        with self._lock:
            batch = self._encode(texts, add_special_tokens=False)
            sums = (
                self.model.get_input_embeddings()(batch["input_ids"]).float() * batch["attention_mask"][..., None]
            ).sum(1)
        return np.asarray((sums / sums.norm(dim=1, keepdim=True).clamp(min=1e-9)).cpu())

    def mean_states(self, texts: Sequence[str]) -> Any:
        """A (texts, dim) tensor, which has gradients if any weight has."""
        with self._lock:
            batch = self._encode(texts)
            mask = batch["attention_mask"][..., None]
            with _near_positions(self.model, mask.shape[1]):
                return (self.model(**batch).last_hidden_state.float() * mask).sum(1) / mask.sum(1)

    def fill(self, texts: Sequence[str]) -> Floats:
        """(texts, vocabulary) probabilities for the one mask in each text."""
        with self._lock:
            batch = self._encode(texts)
            masked = batch["input_ids"] == self.tokenizer.mask_token_id
            # The output layer is a fifth of the work, and only the mask needs it.
            with self.model.get_output_embeddings().register_forward_pre_hook(lambda _, states: states[0][masked]):
                return np.asarray(self.model(**batch).logits.float().softmax(-1).cpu())

    def shortened(self, term: str) -> str:
        """A term that leaves room for a prompt, and holds none of the model's own markers."""
        with self._lock:
            ids = self.tokenizer(term, add_special_tokens=False, split_special_tokens=True)["input_ids"]
            plain = str(self.tokenizer.decode(ids[-_MAX_TOKENS // 2 :])) if len(ids) > _MAX_TOKENS // 2 else term
        return plain.translate(str.maketrans("[]<>", "()()"))

    def _encode(self, texts: Sequence[str], **options: bool) -> Any:
        return self.tokenizer(list(texts), padding=True, return_tensors="pt", **options).to(self._hardware.device)
