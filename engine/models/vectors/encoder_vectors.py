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
from kindof.engine.models.pretrained.transformer import Transformer, load_transformer, on_first_use
from kindof.engine.models.vectors.word_vectors import load_vectors
from kindof.engine.progress import Progress, Report, silent
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

_BATCH = 256
_WHITENING = 0.5  # 1 would give all components the same variance
_MIN_VARIANCE = 1e-4  # so that whitening does not blow up a component that is only noise


def ensure_encoder_vectors(
    store: Store,
    encoder: Artifact,
    texts: Sequence[str],
    layer: str,
    dim: int,
    report: Report,
    more: Sequence[str] = (),
) -> Artifact:
    """Stored vectors, with a row for each of `texts` and then each of `more`. An empty text gets zeros.

    The principal components are fitted on `texts` alone. A `layer` of "input" takes the encoder's input embeddings,
    and any other its last states.
    """

    def make(draft: Draft) -> Facts:
        all_texts = [*texts, *more]
        model = load_transformer(encoder, "AutoModel")
        raw = _embed(model, all_texts, layer, report, Checkpoint.beside(draft.folder))
        mean, projection = _fit_projection(raw[: len(texts)], dim)
        with tables.writing(draft.folder) as writer:
            writer.append("vectors", {"word": all_texts, "vector": _project(raw, mean, projection)})
            writer.append("projection", {"mean": mean, "weights": projection})
        return {"words": len(all_texts)}

    content = json.dumps([list(texts), list(more)])
    settings = {"texts": hashlib.sha256(content.encode()).hexdigest(), "layer": layer, "dim": dim}
    return store.ensure(Spec("models", "encoded", 1, {"encoder": encoder.id}, settings), make)


class EncoderVectors:
    """Called with texts, it gives their (texts, dim) vectors. The encoder is loaded only for one that is not stored."""

    def __init__(self, vectors: Artifact, encoder: Artifact) -> None:
        self._artifact = vectors
        self._layer = vectors.spec.settings["layer"]
        self._model = on_first_use(lambda: load_transformer(encoder, "AutoModel"))
        self._vectors = load_vectors(vectors)
        stored_texts = tables.read(self._artifact.folder, "SELECT word FROM vectors")["word"].tolist()
        self._rows = {text: row for row, text in enumerate(stored_texts)}

    def __call__(self, texts: Sequence[str]) -> Floats:
        rows = [self._rows.get(text, 0) for text in texts]  # a new text's row is overwritten below
        vectors = self._vectors[rows]

        new_texts = list(dict.fromkeys(text for text in texts if text not in self._rows))
        if new_texts:
            raw = _embed(self._model(), new_texts, self._layer, silent)
            vector_of = dict(zip(new_texts, _project(raw, *self._projection), strict=True))
            new_indices = [index for index, text in enumerate(texts) if text in vector_of]
            vectors[new_indices] = [vector_of[texts[index]] for index in new_indices]
        return vectors

    @cached_property
    def _projection(self) -> tuple[Floats, Floats]:
        columns = tables.read(self._artifact.folder, "SELECT mean, weights FROM projection")
        return columns["mean"], columns["weights"]


def _embed(
    model: Transformer, texts: Sequence[str], layer: str, report: Report, checkpoint: Checkpoint | None = None
) -> Floats:
    """(texts, the encoder's width), with zeros for an empty text."""
    embed = model.embed_tokens if layer == "input" else model.embed_each
    saved = checkpoint.load() if checkpoint else {}
    raw = saved["raw"] if saved else np.zeros((len(texts), _width(model, layer)), np.float32)
    done = int(saved["done"]) if saved else 0

    shortened = {row: model.shortened(text) for row, text in enumerate(texts) if text}
    # Only texts of one length go through the model together, so they are sorted.
    lengths = dict(zip(shortened, model.lengths(list(shortened.values())), strict=True))
    rows_by_length = sorted(lengths, key=lengths.__getitem__)
    for start in range(done, len(rows_by_length), _BATCH):
        report(Progress("Encoding words", start, len(rows_by_length)))
        rows = rows_by_length[start : start + _BATCH]
        raw[rows] = embed([shortened[row] for row in rows])
        if checkpoint and checkpoint.due:
            checkpoint.save({"raw": raw, "done": np.array(start + _BATCH)})
    return raw


def _width(model: Transformer, layer: str) -> int:
    if layer == "input":
        return int(model.model.get_input_embeddings().weight.shape[1])
    return int(model.model.config.hidden_size)


def _fit_projection(raw: Floats, dim: int) -> tuple[Floats, Floats]:
    """The mean of the rows that are not zero, and their partly whitened principal axes: (width, at most dim)."""
    nonzero = raw[raw.any(axis=1)]
    mean = nonzero.mean(axis=0)
    # Centred twice: numpy takes another route, with other rounding, for an array times its own transpose.
    scatter = (nonzero - mean).T @ (nonzero - mean)
    variances, axes = np.linalg.eigh(scatter)

    component_count = max(1, min(dim, len(nonzero) - 1))
    strongest = np.argsort(-variances)[:component_count]
    scales = np.maximum(variances[strongest], _MIN_VARIANCE) ** (_WHITENING / 2)
    return mean, axes[:, strongest] / scales


def _project(raw: Floats, mean: Floats, projection: Floats) -> Floats:
    """The components of each row, at unit length. A row of zeros stays zero."""
    vectors = (raw - mean) @ projection
    vectors[~raw.any(axis=1)] *= 0
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return np.asarray(vectors / lengths, np.float32)
