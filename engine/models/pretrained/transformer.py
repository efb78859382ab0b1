"""Run a pretrained Transformer: embed texts, or fill their masks."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.models.pretrained import model_files
from kindof.engine.models.stored_weights import reading
from kindof.engine.store.artifacts import Artifact

_MAX_TOKENS = 64
_IMPORTING = threading.Lock()  # transformers' lazy imports and its loader are not safe across threads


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
            dtype = torch.float32 if trainable else self._hardware.dtype
            with reading(artifact.folder):
                self.tokenizer, self.model = model_files.load(artifact.folder, auto_class, dtype)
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
