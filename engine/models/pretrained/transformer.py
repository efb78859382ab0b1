"""Run a pretrained Transformer: embed texts, or fill their masks."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.models import devices
from kindof.engine.models.pretrained import model_files
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.disk import loading

_MAX_TERM_TOKENS = 32
_BRACKETS_TO_PARENTHESES = str.maketrans("[]<>", "()()")  # special tokens look like [MASK] or <mask>
_MAX_CONTEXT_CHARACTERS = 180  # a character makes at most one token, as a rule
_MAX_TEXT_TOKENS = 512
_TOKENS_PER_BATCH = 2048
_KEPT_KERNELS = 32
_LOADING_LOCK = threading.RLock()  # transformers' lazy imports and its loader are not safe across threads
_IN_USE: "WeakValueDictionary[tuple[Any, ...], Transformer]" = WeakValueDictionary()


def load_transformer(artifact: Artifact, auto_class: str) -> "Transformer":
    """The frozen model, of which all that use it share one copy. It is freed when the last of them lets go."""
    key = (artifact.folder, artifact.created, auto_class, devices.current().device == "cpu")
    with _LOADING_LOCK:
        model = _IN_USE.get(key) or Transformer(artifact, auto_class)
        _IN_USE[key] = model
    return model


def on_first_use(load: Callable[[], "Transformer"]) -> Callable[[], "Transformer"]:
    """A function that loads the model when it is first called, on the device that is chosen now."""
    device = devices.current().device

    @cache
    def model() -> Transformer:
        with devices.using(device):
            return load()

    return model


class Transformer:
    """A loaded model with its tokenizer. One batch runs at a time."""

    def __init__(self, artifact: Artifact, auto_class: str, trainable: bool = False) -> None:
        """`auto_class` is "AutoModel" for embedding, or "AutoModelForMaskedLM" for filling masks.

        All weights start frozen. With `trainable` they are loaded in fp32, since bf16 would round small updates away.
        """
        # torch keeps a processor kernel for each of the last 1,024 shapes of input, which can come to a gigabyte.
        for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
            os.environ.setdefault(variable, str(_KEPT_KERNELS))
        with _LOADING_LOCK:
            import torch
            import transformers

            from kindof.engine.models.hardware import Hardware

            transformers.logging.set_verbosity_error()
            transformers.logging.disable_progress_bar()
            self._hardware = Hardware.choose()
            dtype = torch.float32 if trainable else self._hardware.dtype
            folder = artifact.folder
            with loading(folder):
                self.tokenizer, self.model = model_files.load(folder, auto_class, dtype)
        self.model.to(self._hardware.device).eval().requires_grad_(False)
        if not self._hardware.on_gpu:
            self.model.set_attn_implementation("eager")  # with torch's fused attention, terms take half as long again
        self._lock = threading.Lock()

    def embed(self, texts: Sequence[str]) -> Floats:
        """(texts, dim): the mean of each text's token states, at unit length."""
        means = self.mean_states(texts)
        lengths = means.norm(dim=1, keepdim=True)
        return np.asarray((means / lengths).cpu())

    def embed_each(self, texts: Sequence[str]) -> Floats:
        """As `embed`, for any number of texts. None is padded, so no vector depends on the other texts."""
        rows_by_length: dict[int, list[int]] = {}
        for row, length in enumerate(self.lengths(texts)):
            rows_by_length.setdefault(length, []).append(row)

        vectors = np.zeros((len(texts), self.model.config.hidden_size), np.float32)
        for length, rows in rows_by_length.items():
            size = _TOKENS_PER_BATCH // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                vectors[batch] = self.embed([texts[row] for row in batch])
        return vectors

    def lengths(self, texts: Sequence[str]) -> list[int]:
        """How many tokens the model reads for each text."""
        if not texts:
            return []
        with self._lock:
            encoded = self.tokenizer(list(texts), truncation=True, max_length=_MAX_TEXT_TOKENS)["input_ids"]
        return [len(ids) for ids in encoded]

    def embed_tokens(self, texts: Sequence[str]) -> Floats:
        """(texts, dim): the mean of each text's input embeddings, at unit length. No layer of the model runs."""
        with self._lock:
            batch = self._encode(texts, add_special_tokens=False)
            is_token = batch["attention_mask"][..., None]
            embeddings = self.model.get_input_embeddings()(batch["input_ids"]).float()
            sums = (embeddings * is_token).sum(1)
        lengths = sums.norm(dim=1, keepdim=True).clamp(min=1e-9)  # a text may have no token
        return np.asarray((sums / lengths).cpu())

    def mean_states(self, texts: Sequence[str]) -> Any:
        """The mean of each text's token states as a (texts, dim) tensor, which has gradients if any weight has."""
        with self._lock:
            batch = self._encode(texts)
            is_token = batch["attention_mask"][..., None]  # and not padding
            with _near_positions(self.model, is_token.shape[1]):
                states = self.model(**batch).last_hidden_state.float()
            return (states * is_token).sum(1) / is_token.sum(1)

    def fill(self, texts: Sequence[str]) -> Floats:
        """(masks, vocabulary): probabilities for each mask in each text."""
        _, logits = self._at_masks(texts, with_logits=True)
        return np.asarray(logits.float().softmax(-1).cpu())

    def mask_states(self, texts: Sequence[str]) -> Floats:
        """(masks, dim): what the output layer would be given at each mask. Its logits are linear in these."""
        states, _ = self._at_masks(texts, with_logits=False)
        return np.asarray(states.float().cpu())

    def output_layer(self, tokens: Ints) -> tuple[Floats, Floats]:
        """The (tokens, dim) embeddings and the biases that turn a mask's state into these tokens' logits."""
        layer = self.model.get_output_embeddings()
        return np.asarray(layer.weight[tokens].float().cpu()), np.asarray(layer.bias[tokens].float().cpu())

    def _at_masks(self, texts: Sequence[str], with_logits: bool) -> tuple[Any, Any]:
        from kindof.engine.models.pretrained import bert  # imports torch

        with self._lock:
            batch = self._encode(texts)
            is_mask = batch["input_ids"] == self.tokenizer.mask_token_id
            if bert.is_bert(self.model):
                at_masks = bert.mask_states(self.model, batch["input_ids"], batch["attention_mask"].bool(), is_mask)
                return at_masks, self.model.get_output_embeddings()(at_masks) if with_logits else None

            states = []

            def keep_masks(layer: Any, inputs: tuple[Any, ...]) -> Any:
                states.append(inputs[0][is_mask])
                return states[0] if with_logits else states[0][:0]

            # The output layer is a fifth of the work, and only the masks need it.
            with self.model.get_output_embeddings().register_forward_pre_hook(keep_masks):
                logits = self.model(**batch).logits
            return states[0], logits

    def whole_words(self) -> dict[int, str]:
        """The tokens that are words by themselves, and no pieces of one."""
        with self._lock:
            tokens = range(len(self.tokenizer))
            texts = [text.strip() for text in self.tokenizer.batch_decode([[token] for token in tokens])]
            encoded = self.tokenizer([f" {text}" for text in texts], add_special_tokens=False)["input_ids"]
        return {token: texts[token] for token in tokens if texts[token].isalpha() and encoded[token] == [token]}

    def plain(self, text: str) -> str:
        """A user's text, fit for a prompt: short enough to leave the mask in view, and with no special token."""
        return text[:_MAX_CONTEXT_CHARACTERS].translate(_BRACKETS_TO_PARENTHESES)

    def shortened(self, term: str) -> str:
        """The term, fit for a prompt: only its end if it is very long, and nothing that reads as a special token."""
        if len(term) >= _MAX_TERM_TOKENS or not term.isascii():  # else it has too few characters for so many tokens
            with self._lock:
                ids = self.tokenizer(term, add_special_tokens=False, split_special_tokens=True)["input_ids"]
                if len(ids) > _MAX_TERM_TOKENS:
                    term = str(self.tokenizer.decode(ids[-_MAX_TERM_TOKENS:]))
        return term.translate(_BRACKETS_TO_PARENTHESES)

    def batches_of_equal_length(self, terms: Iterable[str], size: int) -> Iterator[list[str]]:
        """The terms in batches that need no more padding than each term would alone.

        Padding changes how bf16 rounds, so in any other batch a term's scores would depend on its neighbours.
        """
        by_length: dict[int, list[str]] = {}
        for term in terms:
            text = self.shortened(term)
            with self._lock:
                length = len(self.tokenizer(text, add_special_tokens=False)["input_ids"])
            by_length.setdefault(length, []).append(term)
        for group in by_length.values():
            for start in range(0, len(group), size):
                yield group[start : start + size]

    def _encode(self, texts: Sequence[str], **options: bool) -> Any:
        limit = {"truncation": True, "max_length": _MAX_TEXT_TOKENS}
        batch = self.tokenizer(list(texts), padding=True, **limit, return_tensors="pt", **options)
        return batch.to(self._hardware.device)


@contextmanager
def _near_positions(model: Any, length: int) -> Iterator[None]:
    """Speed up DeBERTa on texts of up to `length` tokens. Other models are left as they are.

    DeBERTa projects 512 relative positions in every layer, but a short text gets the same states from the near ones.
    """
    is_deberta = model.config.model_type == "deberta-v2"
    buckets = getattr(model.config, "position_buckets", 0) if is_deberta else 0
    if length > buckets // 2:  # further positions share buckets
        yield
        return

    full_table = model.encoder.rel_embeddings
    attentions = [layer.attention.self for layer in model.encoder.layer]
    model.encoder.rel_embeddings = full_table.from_pretrained(full_table.weight[buckets - length : buckets + length])
    for attention in attentions:
        attention.pos_ebd_size = length
    try:
        yield
    finally:
        model.encoder.rel_embeddings = full_table
        for attention in attentions:
            attention.pos_ebd_size = buckets
