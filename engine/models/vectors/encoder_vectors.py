"""Frozen vectors of words and phrases from a pretrained encoder.

A few directions hold most of an encoder's variance. Principal components, partly whitened, spread it out, and make
SDSN as quick as it is on word2vec.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.models.vectors.word_vectors import load_vectors
from kindof.engine.progress import Progress, Report, silent
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

_BATCH = 256
_WHITENING = 0.5  # 1 would give all components the same variance


def ensure_encoder_vectors(
    store: Store,
    encoder: Artifact,
    texts: Sequence[str],
    layer: str,
    dim: int,
    report: Report,
    more: Sequence[str] = (),
) -> Artifact:
    """A row for each of `texts` and then of `more`, which have no say in the components. Empty texts get zeros."""

    def make(draft: Draft) -> Facts:
        everything = [*texts, *more]
        raw = _embed(Transformer(encoder, "AutoModel"), everything, layer, report, Checkpoint.beside(draft.folder))
        fitted = raw[: len(texts)][raw[: len(texts)].any(axis=1)]
        mean = fitted.mean(axis=0)
        variances, axes = np.linalg.eigh((fitted - mean).T @ (fitted - mean))
        strongest = np.argsort(-variances)[: max(1, min(dim, len(fitted) - 1))]
        projection = axes[:, strongest] / np.maximum(variances[strongest], 1e-4) ** (_WHITENING / 2)
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", {"word": everything, "vector": _project(raw, mean, projection)})
            writer.append("projection", {"mean": mean, "weights": projection})
        return {"words": len(everything)}

    content = hashlib.sha256(json.dumps([list(texts), list(more)]).encode()).hexdigest()
    settings = {"texts": content, "layer": layer, "dim": dim}
    return store.ensure(Spec("models", "encoded", 1, {"encoder": encoder.id}, settings), make)


class EncoderVectors:
    """Loads the encoder only for a text that has no stored vector."""

    def __init__(self, vectors: Artifact, encoder: Artifact) -> None:
        self._folder, self._layer, self._encoder = vectors.folder, vectors.spec.settings["layer"], encoder
        self._vectors = load_vectors(vectors)
        words = tables.read(vectors.folder, "SELECT word FROM vectors")["word"].tolist()
        self._rows = {word: row for row, word in enumerate(words)}

    def __call__(self, texts: Sequence[str]) -> Floats:
        vectors = self._vectors[[self._rows.get(text, 0) for text in texts]]
        if new := [place for place, text in enumerate(texts) if text not in self._rows]:
            raw = _embed(self._model, [texts[place] for place in new], self._layer, silent)
            vectors[new] = _project(raw, *tables.read(self._folder, "FROM projection").values())
        return vectors

    @cached_property
    def _model(self) -> Transformer:
        return Transformer(self._encoder, "AutoModel")


def _embed(
    model: Transformer, texts: Sequence[str], layer: str, report: Report, checkpoint: Checkpoint | None = None
) -> Floats:
    embed = model.embed_tokens if layer == "input" else model.embed
    saved = checkpoint.load() if checkpoint else {}
    raw = saved["raw"] if saved else np.zeros((len(texts), embed(["a"]).shape[1]), np.float32)
    short = {place: model.shortened(text) for place, text in enumerate(texts) if text}
    order = sorted(short, key=lambda place: len(model.tokenizer.tokenize(short[place])))  # so that little is padded
    for start in range(int(saved.get("done", 0)), len(order), _BATCH):
        report(Progress("Encoding words", start, len(order)))
        batch = order[start : start + _BATCH]
        raw[batch] = embed([short[place] for place in batch])
        if checkpoint and checkpoint.due:
            checkpoint.save({"raw": raw, "done": np.array(start + _BATCH)})
    return raw


def _project(raw: Floats, mean: Floats, projection: Floats) -> Floats:
    vectors = (raw - mean) @ projection * raw.any(axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9), np.float32)
